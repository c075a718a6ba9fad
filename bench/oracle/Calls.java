import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.regex.Pattern;
import java.util.stream.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.tools.*;

/** Calls.java JARS ROOT FOLDER... prints what javac says of each call, as a line of JSON for each file. */
public class Calls {
  static Path root;
  static Trees trees;
  /** Where each class, method and constructor is written, in JSON. */
  static final Map<Element, String> places = new HashMap<>();

  public static void main(String[] args) throws IOException {
    root = Path.of(args[1]);
    var compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    files.setLocationFromPaths(StandardLocation.CLASS_PATH, find(Path.of(args[0]), ".jar"));
    var sources = new ArrayList<Path>();
    for (var folder : List.of(args).subList(2, args.length)) sources.addAll(find(root.resolve(folder), ".java"));
    sources.removeIf(p -> p.endsWith("module-info.java"));
    var options = List.of("-proc:none", "--should-stop=ifError=FLOW");
    var task = (JavacTask) compiler.getTask(null, files, problem -> {}, options, null, files.getJavaFileObjectsFromPaths(sources));
    trees = Trees.instance(task);
    var units = task.parse();
    task.analyze();
    for (var unit : units) new Declarations(unit).scan(unit, null);
    for (var unit : units) new Sites(unit).print();
  }

  static List<Path> find(Path folder, String suffix) throws IOException {
    try (var paths = Files.walk(folder)) {
      return paths.filter(p -> p.toString().endsWith(suffix)).sorted().toList();
    }
  }

  static String quote(CharSequence text) {
    return text.chars()
        .mapToObj(c -> c < ' ' || c > '~' || c == '"' || c == '\\' ? "\\u%04x".formatted(c) : Character.toString(c))
        .collect(Collectors.joining("", "\"", "\""));
  }

  abstract static class Scanner extends TreePathScanner<Void, Void> {
    final CompilationUnitTree unit;
    final String path;
    final CharSequence text;

    Scanner(CompilationUnitTree unit) throws IOException {
      this.unit = unit;
      text = unit.getSourceFile().getCharContent(true);
      path = quote(root.relativize(Path.of(unit.getSourceFile().toUri())).toString());
    }

    long start(Tree tree) {
      return trees.getSourcePositions().getStartPosition(unit, tree);
    }

    /** Returns -1 for what the compiler has added, such as a default constructor. */
    long end(Tree tree) {
      return tree == null ? -1 : trees.getSourcePositions().getEndPosition(unit, tree);
    }

    long line(long position) {
      return unit.getLineMap().getLineNumber(position);
    }

    /** Returns where a declaration's name is written, or -1. The tree API does not say, so it is looked for after what precedes it. */
    long find(Tree tree, CharSequence name, Tree modifiers, Tree type) {
      var word = Pattern.compile("(?<![\\w$])" + Pattern.quote(name.toString()) + "(?![\\w$])").matcher(text);
      return end(tree) >= 0 && !name.isEmpty() && word.find((int) Math.max(start(tree), Math.max(end(modifiers), end(type)))) ? word.start() : -1;
    }
  }

  static class Declarations extends Scanner {
    Declarations(CompilationUnitTree unit) throws IOException {
      super(unit);
    }

    void declare(Tree tree, CharSequence name, Tree modifiers, Tree type) {
      var position = find(tree, name, modifiers, type);
      if (position >= 0) places.put(trees.getElement(getCurrentPath()), "{\"file\":" + path + ",\"line\":" + line(position) + "}");
    }

    @Override
    public Void visitClass(ClassTree tree, Void unused) {
      declare(tree, tree.getSimpleName(), tree.getModifiers(), null);
      return super.visitClass(tree, null);
    }

    @Override
    public Void visitMethod(MethodTree tree, Void unused) {
      var owner = (ClassTree) getCurrentPath().getParentPath().getLeaf();
      declare(tree, tree.getReturnType() == null ? owner.getSimpleName() : tree.getName(), tree.getModifiers(), tree.getReturnType());
      return super.visitMethod(tree, null);
    }
  }

  static class Sites extends Scanner {
    final List<String> calls = new ArrayList<>();

    Sites(CompilationUnitTree unit) throws IOException {
      super(unit);
    }

    void print() {
      scan(unit, null);
      System.out.println("{\"path\":" + path + ",\"calls\":[" + String.join(",", calls) + "]}");
    }

    TreePath below(Tree tree) {
      return new TreePath(getCurrentPath(), tree);
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree tree, Void unused) {
      add(tree.getMethodSelect(), trees.getElement(getCurrentPath()), tree.getArguments());
      return super.visitMethodInvocation(tree, null);
    }

    @Override
    public Void visitNewClass(NewClassTree tree, Void unused) {
      var callee = trees.getElement(getCurrentPath());
      if (tree.getClassBody() != null && callee instanceof ExecutableElement constructor) {
        var interfaces = ((TypeElement) constructor.getEnclosingElement()).getInterfaces();
        callee = interfaces.isEmpty() ? superConstructor(constructor) : ((DeclaredType) interfaces.get(0)).asElement();
      }
      var parent = getCurrentPath().getParentPath();
      if (parent.getLeaf() instanceof VariableTree constant && trees.getElement(parent).getKind() == ElementKind.ENUM_CONSTANT) {
        var site = find(constant, constant.getName(), constant.getModifiers(), null);
        if (!tree.getArguments().isEmpty()) add(site, constant.getName(), answer(sound(tree.getArguments()) ? callee : null, "function"));
      } else {
        add(tree.getIdentifier(), callee, tree.getArguments());
      }
      return super.visitNewClass(tree, null);
    }

    @Override
    public Void visitMemberReference(MemberReferenceTree tree, Void unused) {
      var name = tree.getMode() == MemberReferenceTree.ReferenceMode.NEW ? "new" : tree.getName();
      add(end(tree) - 1, name, answer(trees.getElement(getCurrentPath()), "mention"));
      return super.visitMemberReference(tree, null);
    }

    /** Returns what the constructor of an anonymous class passes its arguments to. */
    Element superConstructor(ExecutableElement constructor) {
      var tree = trees.getTree(constructor);
      return tree != null && tree.getBody().getStatements().get(0) instanceof ExpressionStatementTree first
          ? trees.getElement(below(first.getExpression()))
          : null;
    }

    void add(Tree name, Element callee, List<? extends ExpressionTree> arguments) {
      if (name instanceof ParameterizedTypeTree generic) name = generic.getType();
      if (name instanceof AnnotatedTypeTree annotated) name = annotated.getUnderlyingType();
      if (end(name) < 0) return;
      var written = name instanceof MemberSelectTree member ? member.getIdentifier() : name.toString();
      add(end(name) - 1, written, answer(sound(arguments) ? callee : null, "function"));
    }

    void add(long position, CharSequence name, String answer) {
      calls.add("{\"line\":" + line(position) + ",\"name\":" + quote(name) + "," + answer + "}");
    }

    /** An argument of a missing type fits every overload, so that javac's choice says nothing. */
    boolean sound(List<? extends ExpressionTree> arguments) {
      return arguments.stream().map(a -> trees.getTypeMirror(below(a))).allMatch(t -> t != null && t.getKind() != TypeKind.ERROR);
    }

    static String answer(Element callee, String sort) {
      if (callee == null || callee.asType().getKind() == TypeKind.ERROR) return "\"callee\":\"unresolved\"";
      var place = places.get(callee);
      var owner = places.get(callee.getEnclosingElement());
      var constructs = callee.getKind() == ElementKind.CONSTRUCTOR;
      if (place == null && owner == null) return "\"callee\":\"outside\"";
      // What the compiler adds is declared by its class: a default constructor, an enum's values, a record's accessor.
      return "\"callee\":\"%s\",\"declarations\":[%s]%s".formatted(
          place != null || constructs || sort.equals("mention") ? sort : "indirect",
          place != null ? place : owner,
          constructs && owner != null ? ",\"class\":" + owner : "");
    }
  }
}
