"""python.py ROOT prints what jedi says of each call, as a line of JSON for each file."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import jedi
from jedi.api.classes import Name
from jedi.inference.gradual import typeshed
from parso.tree import BaseNode, Leaf

ROOT = Path(sys.argv[1])


def inside(path: Path | None) -> bool:
    return path is not None and path.is_relative_to(ROOT) and not any(part.startswith(".") for part in path.relative_to(ROOT).parts)


def callees(node: BaseNode) -> Iterator[Leaf]:
    """Yields the names that are called, or that decorate."""
    children = getattr(node, "children", [])
    for i, child in enumerate(children):
        last = None
        if child.type == "trailer" and child.children[0] == "(":
            last = children[i - 1].get_last_leaf()
        elif child.type == "decorator":
            last = child.children[1].get_last_leaf()
        if last is not None and last.type == "name":
            yield last
        yield from callees(child)


def overloads(definition: BaseNode) -> list[BaseNode]:
    """Returns a function, and its namesakes in the same scope if they are its overload signatures."""
    scope = definition.search_ancestor("classdef", "funcdef", "file_input")
    namesakes = [f for f in scope.iter_funcdefs() if f.name.value == definition.name.value]
    decorators = (d.children[1].get_last_leaf().value for f in namesakes for d in f.get_decorators())
    return namesakes if "overload" in decorators else [definition]


def methods(name: Name, method: str) -> Iterator[tuple[Path, int]]:
    """Yields the method that a class or an instance has or inherits. Jedi's public API does not give base classes."""
    for value in name._name.infer():
        cls = value if value.is_class() else value.py__class__()
        for ancestor in cls.py__mro__() if cls.is_class() else []:
            found = [f for f in ancestor.tree_node.iter_funcdefs() if f.name.value == method] if ancestor.tree_node else []
            if found:
                yield from ((ancestor.get_root_context().py__file__(), f.name.line) for f in found)
                break


def places(name: Name) -> Iterator[tuple[Path, int]]:
    """Yields the places that count as one declaration."""
    if name.type == "instance":
        yield from methods(name, "__call__")
        return
    yield name.module_path, name.line
    leaf = name._name.tree_name
    if name.type == "class":
        yield from methods(name, "__init__")
        yield from methods(name, "__new__")
    elif leaf is not None and leaf.parent.type == "funcdef":
        yield from ((name.module_path, f.name.line) for f in overloads(leaf.parent))


def is_function(name: Name) -> bool:
    leaf = name._name.tree_name
    if leaf is None or leaf.parent.type not in ("funcdef", "classdef"):
        return False
    return not any(word in d.get_code(False) for d in leaf.parent.get_decorators() for word in ("property", ".setter", ".deleter"))


def answer(script: jedi.Script, leaf: Leaf) -> dict[str, object]:
    # Jedi gives up on a scope that it has inferred 300 times, which is meant to bound one question.
    script._inference_state.inferred_element_counts.clear()
    names = [n for n in script.goto(*leaf.start_pos, follow_imports=True) if n.type != "module"]
    own = [n for n in names if inside(n.module_path)]
    if not own:
        return {"callee": "outside" if names else "unresolved"}
    callee = "function" if any(map(is_function, own)) else "indirect"
    found = {(n.module_path, n.line) for n in own}
    for name in filter(is_function, own) if callee == "function" else script.infer(*leaf.start_pos):
        found.update(places(name))
    declarations = sorted((str(path.relative_to(ROOT)), line) for path, line in found if inside(path) and line)
    return {"callee": callee, "declarations": [{"file": file, "line": line} for file, line in declarations]}


def main() -> None:
    # Jedi ships old stubs of popular packages, and would believe them over the packages' own source.
    bundled = typeshed._get_typeshed_directories
    typeshed._get_typeshed_directories = lambda version: (d for d in bundled(version) if not d.is_third_party)
    project = jedi.Project(ROOT, sys_path=[str(ROOT / "src"), str(ROOT), *sys.path[1:]])
    environment = jedi.InterpreterEnvironment()
    for path in sorted(p for p in ROOT.rglob("*.py") if inside(p)):
        script = jedi.Script(path=path, project=project, environment=environment)
        calls = []
        for leaf in callees(script._module_node):
            try:
                said = answer(script, leaf)
            except Exception:  # jedi fails in many ways on code that it cannot follow
                said = {"callee": "unresolved"}
            calls.append({"line": leaf.line, "name": leaf.value, **said})
        print(json.dumps({"path": str(path.relative_to(ROOT)), "calls": calls}))


main()
