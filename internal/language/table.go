package language

import "strings"

// An entry is all that this package knows of a language. Its lists are words
// in lower case with spaces between.
type entry struct {
	id      ID
	symbols bool // a grammar is built in, for it or for the code that it holds
	colons  bool // qualified names are joined by "::"
	data    bool // data, markup or build rules

	extensions   string
	files        string // whole file names
	stems        string // file names that may take any unknown extension, as Dockerfile.dev does
	interpreters string // programs in a #! line, without their version
	aliases      string // what users call it, besides its name and extensions
}

// table is in alphabetical order.
var table = []entry{
	{id: "assembly", extensions: "s asm nasm"},
	{id: "awk", extensions: "awk", interpreters: "awk gawk mawk"},
	{id: "batch", extensions: "bat cmd"},
	{id: C, symbols: true, extensions: "c h"},
	{id: "clojure", extensions: "clj cljs cljc edn"},
	{id: "cmake", data: true, extensions: "cmake", files: "cmakelists.txt cmakecache.txt"},
	{id: CPP, symbols: true, colons: true, extensions: "cpp cc cxx c++ hpp hh hxx h++ ipp tpp tcc inl cppm ixx cu cuh ino"},
	{id: "csharp", extensions: "cs csx", aliases: "c#"},
	{id: "css", data: true, extensions: "css scss sass less"},
	{id: "csv", data: true, extensions: "csv tsv"},
	{id: "dart", extensions: "dart"},
	{id: "diff", data: true, extensions: "diff patch"},
	{id: "dockerfile", extensions: "dockerfile", stems: "dockerfile containerfile", aliases: "docker"},
	{id: "elixir", extensions: "ex exs", interpreters: "elixir"},
	{id: "erlang", extensions: "erl hrl", interpreters: "escript"},
	{id: "fortran", extensions: "f for ftn f77 f90 f95 f03 f08"},
	{id: "fsharp", extensions: "fs fsi fsx", aliases: "f#"},
	{id: Go, symbols: true, extensions: "go", aliases: "golang"},
	{id: "gomod", data: true, files: "go.mod go.sum go.work go.work.sum"},
	{id: "graphql", extensions: "graphql gql"},
	{id: "groovy", extensions: "groovy gradle", stems: "jenkinsfile", interpreters: "groovy"},
	{id: "haskell", extensions: "hs lhs", interpreters: "runghc runhaskell"},
	{id: "hcl", extensions: "hcl tf tfvars", aliases: "terraform"},
	{id: "html", data: true, extensions: "html htm xhtml"},
	{id: "ini", data: true, extensions: "ini cfg conf properties service socket timer editorconfig"},
	{id: Java, symbols: true, extensions: "java"},
	{id: JavaScript, symbols: true, extensions: "js jsx mjs cjs", interpreters: "node nodejs bun", aliases: "node"},
	{id: "json", data: true, extensions: "json jsonc json5 jsonl ndjson"},
	{id: "julia", extensions: "jl", interpreters: "julia"},
	{id: Jupyter, symbols: true, extensions: "ipynb", aliases: "notebook"},
	{id: Kotlin, symbols: true, extensions: "kt kts", interpreters: "kotlin"},
	{id: "latex", extensions: "tex sty bib"},
	{id: "lisp", extensions: "lisp el scm rkt"},
	{id: "lua", extensions: "lua", interpreters: "lua luajit"},
	{id: "makefile", data: true, extensions: "mk mak", stems: "makefile gnumakefile", interpreters: "make", aliases: "make"},
	{id: Markdown, extensions: "md markdown mdx mdown mkd"},
	{id: "nix", extensions: "nix"},
	{id: "objectivec", extensions: "m mm", aliases: "objc objective-c"},
	{id: "ocaml", extensions: "ml mli"},
	{id: "perl", extensions: "pl pm", interpreters: "perl"},
	{id: PHP, symbols: true, colons: true, extensions: "php phtml php5 php7", interpreters: "php"},
	{id: "powershell", extensions: "ps1 psm1 psd1", interpreters: "pwsh"},
	{id: "protobuf", extensions: "proto"},
	{id: Python, symbols: true, extensions: "py pyi pyw", files: "sconstruct sconscript", interpreters: "python pypy uv"},
	{id: "r", extensions: "r", interpreters: "rscript"},
	{id: "requirements", data: true, aliases: "pip"},
	{id: ReStructuredText, extensions: "rst rest"},
	{
		id: Ruby, symbols: true, colons: true, extensions: "rb rake gemspec ru", interpreters: "ruby jruby",
		files: "gemfile rakefile guardfile podfile vagrantfile brewfile fastfile capfile",
	},
	{id: Rust, symbols: true, colons: true, extensions: "rs"},
	{id: "scala", extensions: "scala sc sbt", interpreters: "scala"},
	{
		id: "shell", extensions: "sh bash zsh ksh fish bats", interpreters: "sh bash zsh ksh dash ash fish bats",
		files: ".bashrc .bash_profile .zshrc .profile pkgbuild",
	},
	{id: "smarty", extensions: "tpl"},
	{id: "sql", extensions: "sql ddl psql"},
	{id: "starlark", data: true, extensions: "bzl bazel star"},
	{id: Svelte, symbols: true, extensions: "svelte"},
	{id: "swift", extensions: "swift", interpreters: "swift"},
	{id: "template", extensions: "tmpl gotmpl gohtml j2 jinja jinja2 njk twig erb ejs hbs handlebars mustache liquid"},
	{
		id: Text, extensions: "txt text", aliases: "plaintext",
		stems: "readme license licence copying notice authors contributors contributing changelog changes news patents todo",
	},
	{id: "toml", data: true, extensions: "toml", files: "pipfile cargo.lock"},
	{id: TSX, symbols: true, extensions: "tsx"},
	{id: TypeScript, symbols: true, extensions: "ts mts cts", interpreters: "deno ts-node tsx"},
	{id: Vue, symbols: true, extensions: "vue"},
	{id: "xml", data: true, extensions: "xml xsd xsl xslt svg plist csproj"},
	{id: "yaml", data: true, extensions: "yaml yml"},
	{id: "zig", extensions: "zig zon"},
}

var (
	byID          = indexEntries()
	byExtension   = indexWords(func(e entry) string { return e.extensions })
	byFile        = indexWords(func(e entry) string { return e.files })
	byStem        = indexWords(func(e entry) string { return e.stems })
	byInterpreter = indexWords(func(e entry) string { return e.interpreters })
	byUserName    = indexWords(func(e entry) string { return string(e.id) + " " + e.aliases + " " + e.extensions })
)

func indexEntries() map[ID]entry {
	index := make(map[ID]entry, len(table))
	for _, e := range table {
		index[e.id] = e
	}
	return index
}

func indexWords(list func(entry) string) map[string]ID {
	index := make(map[string]ID)
	for _, e := range table {
		for word := range strings.FieldsSeq(list(e)) {
			index[word] = e.id
		}
	}
	return index
}
