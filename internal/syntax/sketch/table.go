package sketch

import (
	"github.com/codenavi/codenavi/internal/language"
	"github.com/codenavi/codenavi/internal/outline"
)

// Literals that several languages have.
var (
	slashes     = literal{open: "//", comment: true}
	dashes      = literal{open: "--", comment: true}
	hash        = literal{open: "#", comment: true}
	stars       = literal{open: "/*", close: "*/", comment: true, long: true}
	nestedStars = literal{open: "/*", close: "*/", comment: true, long: true, nests: true}
	double      = literal{open: `"`, close: `"`, escapes: true}
	single      = literal{open: `'`, close: `'`, escapes: true}
	longDouble  = literal{open: `"`, close: `"`, escapes: true, long: true}
	triple      = literal{open: `"""`, close: `"""`, long: true}
	tripleTicks = literal{open: `'''`, close: `'''`, long: true}
	character   = literal{open: `'`, close: `'`, escapes: true, char: true}
)

// Parts of patterns.
const (
	name      = `(?P<name>[\pL_][\pL\w]*)`
	dotted    = `(?P<name>[\pL_][\pL\w.]*)`
	owned     = `(?:(?P<owner>[\w.]+)[.:])?` + name
	annotated = `(?:@[\w.]+(?:\([^)]*\))? +)*`
	// typeName is a type as the C family writes it before a name.
	typeName = `(?:[\w.:]+(?:<[^=;{]*>)?|\([^=;{]*\))[\w.?*\[\],]* +`

	csharpLead = `(?:\[[^\]]*\] *)*(?:(?:public|private|protected|internal|static|abstract|sealed|partial|readonly|unsafe|new|file|ref|` +
		`virtual|override|async|extern|volatile|required|event|implicit|explicit) +)*`
	swiftLead = annotated + `(?:(?:public|private|fileprivate|internal|package|open|static|class|final|override|mutating|nonmutating|` +
		`required|convenience|indirect|lazy|weak|unowned|dynamic|optional|nonisolated|distributed|prefix|postfix|consuming|borrowing)(?:\(\w+\))? +)*`
	scalaLead = annotated + `(?:(?:private|protected|final|sealed|abstract|implicit|override|lazy|case|inline|opaque|open|transparent|infix|package)` +
		`(?:\[\w+\])? +)*`
	scalaName   = `(?P<name>[\pL_][\pL\w]*(?:_[-+*/<>=!&|^%~?]+)?|[-+*/<>=!&|^%~?:#\\]+)`
	haskellName = `(?P<name>[a-z_][\w']*)`
	haskellHead = `(?:forall [^.]*\. *)?(?:[^=]*=> *)?`
	zigLead     = `(?:(?:pub|export|extern|inline|noinline|threadlocal|"+) +)*`
	groovyLead  = annotated + `(?:(?:public|private|protected|static|final|abstract|synchronized) +)*`
	sqlCreate   = `create +(?:or +(?:replace|alter) +)?(?:(?:temp|temporary|unlogged|materialized|virtual) +)?`
	sqlName     = ` +(?:if +not +exists +)?(?:["\x60\[]?(?P<owner>\w+)["\x60\]]?\.)?["\x60\[]?` + name
)

var access = map[string]outline.Visibility{
	"public": outline.Public, "open": outline.Public, "pub": outline.Public, "export": outline.Public,
	"internal": outline.InCrate, "protected": outline.InModule,
	"private": outline.Private, "fileprivate": outline.Private, "private[this]": outline.Private,
}

var dialects = map[language.ID]*dialect{
	"csharp": {
		literals: []literal{
			slashes, stars, {open: `@"`, close: `"`, long: true, doubles: true},
			{open: `@$"`, close: `"`, long: true, doubles: true}, triple, double, character,
		},
		directives: list("#"), attributes: list("["), joiners: list("where"), bodies: list("="),
		reserved: list("if for foreach while switch catch using lock base"), statements: list("else return throw await yield var using where"),
		visibility: outline.Private, modifiers: access,
		rules: []rule{
			{hints: list("namespace"), pattern: starting(`namespace +` + dotted + ` *;`), kind: outline.Module, place: atTop, endless: true},
			{hints: list("namespace"), pattern: starting(`namespace +` + dotted), kind: outline.Module},
			{
				hints: list("class struct interface enum record"), kind: outline.Class,
				pattern: starting(csharpLead + `(?:record +)?(?P<kind>class|struct|interface|enum|record) +` + name),
			},
			{hints: list("delegate"), pattern: starting(csharpLead + `delegate +` + typeName + name), kind: outline.TypeAlias, place: notLocal},
			{hints: list("operator"), pattern: starting(csharpLead + `(?:` + typeName + `)?operator *(?P<name>[^ (]+) *\(`), place: inType},
			{hints: list("("), pattern: starting(csharpLead + `(?:` + typeName + `)?(?:[\w.<>, ]+\.)?` + name + `(?:<[\w, ]*>)? *\(`), place: inType},
			{
				pattern: starting(csharpLead + `(?:(?P<kind>const) +)?` + typeName + `(?:[\w.<>, ]+\.)?` + name + ` *(?:[={;\[]|$)`),
				kind:    outline.Field, place: inType,
			},
		},
	},
	"dart": {
		literals:   []literal{slashes, nestedStars, triple, tripleTicks, double, single},
		attributes: list("@"), bodies: list("="),
		reserved: list("if for while switch assert super Function on"), statements: list("return import export part library typedef"),
		rules: []rule{
			{
				hints: list("class mixin enum extension"), kind: outline.Class, place: atTop,
				pattern: starting(`(?:(?:abstract|base|final|sealed|interface|mixin) +)*(?P<kind>class|mixin|enum|extension type|extension) +` + name),
			},
			{
				hints: list("get"), place: notLocal,
				pattern: starting(annotated + `(?:(?:static|external) +)*(?:` + typeName + `)?get +` + name),
			},
			{
				hints: list("("), place: notLocal,
				pattern: starting(annotated + `(?:(?:static|external|const|factory) +)*(?:` + typeName + `)?(?:set +|\w+\.)?` + name + `(?:<[^(]*>)?\(`),
			},
		},
	},
	"elixir": {
		literals: []literal{
			{open: "#", comment: true, notIn: "?"}, triple, tripleTicks, {open: `"`, close: `"`, escapes: true, hole: "#{"}, single,
		},
		attributes: list("@spec @impl @deprecated @dialyzer @doc"), docs: list("@doc @typedoc"), innerDocs: list("@moduledoc"),
		closers: list("end"), joiners: list("rescue catch after else do"), bodies: list("do"), wrappers: list(":: | %"),
		reserved: list("unquote"), clauses: true,
		modifiers: map[string]outline.Visibility{
			"defp": outline.Private, "defmacrop": outline.Private, "defguardp": outline.Private, "@typep": outline.Private,
		},
		rules: []rule{
			{hints: list("defmodule defprotocol defimpl"), pattern: starting(`(?P<kind>defmodule|defprotocol|defimpl) +` + dotted), kind: outline.Module},
			{hints: list("def"), pattern: starting(`(?P<kind>def(?:macro|guard|n)?p?|defdelegate) +(?P<name>[a-z_]\w*[?!]?)(?: *[(,]| +do| +when|$)`)},
			{hints: list("callback"), pattern: starting(`@(?:macro)?callback +(?P<name>\w+[?!]?)`)},
			{hints: list("@type @opaque"), pattern: starting(`@(?:typep?|opaque) +` + name), kind: outline.TypeAlias},
		},
	},
	"erlang": {
		literals:   []literal{{open: `$\`, alone: true}, {open: "$", alone: true}, {open: "%", comment: true}, triple, double, single},
		attributes: list("-spec"), docs: list("-doc"), bodies: list("->"), clauses: true,
		rules: []rule{
			{hints: list("("), pattern: starting(`(?P<name>[a-z]\w*) *\(`), place: atTop},
			{hints: list("-record"), pattern: starting(`-record *\( *` + name), kind: outline.Struct},
			{hints: list("-define"), pattern: starting(`-define *\( *` + name), kind: outline.Macro},
			{hints: list("-type -opaque"), pattern: starting(`-(?:type|opaque) +` + name), kind: outline.TypeAlias},
		},
	},
	"fortran": {
		literals:   []literal{{open: "!", comment: true}, {open: "C ", comment: true, margin: true}, {open: "c ", comment: true, margin: true}, {open: "*", comment: true, margin: true}, double, single},
		directives: list("#"), foldsCase: true, statements: list("end"), joiners: list("contains"),
		closers: list("end endmodule endsubroutine endfunction endtype"),
		rules: []rule{
			{hints: list("subroutine function"), pattern: starting(`(?:[\w*]+(?: *\([^)]*\))? +)*(?:subroutine|function) +` + name)},
			{hints: list("module program"), pattern: starting(`(?:module|program) +` + name + `$`), kind: outline.Module},
			{hints: list("type"), pattern: starting(`type(?: *(?:,[^:]*)?:: *| +)` + name + `$`), kind: outline.Struct},
		},
	},
	"groovy": {
		literals:   []literal{slashes, stars, triple, tripleTicks, double, single},
		attributes: list("@"), reserved: list("if for while switch catch"), statements: list("else return new throw assert"),
		modifiers: access,
		rules: []rule{
			{hints: list("class interface trait enum"), pattern: starting(groovyLead + `(?P<kind>class|interface|trait|enum) +` + name), kind: outline.Class},
			{hints: list("("), pattern: starting(groovyLead + typeName + name + `\(`), place: inType},
			{hints: list("("), pattern: starting(groovyLead + `(?:def|void|boolean|int|[A-Z][\w<>, ]*) +` + name + ` *\(.*\{$`), place: atTop},
		},
	},
	"haskell": {
		literals: []literal{
			{open: "{-", close: "-}", comment: true, long: true, nests: true}, {open: "--", comment: true, notIn: "<|"}, double, character,
		},
		directives: list("# {-#"), bodies: list("= | where"), wrappers: list(":: -> =>"), clauses: true,
		reserved: list("import module where deriving infix infixl infixr foreign default let in if then else case of do pattern family instance role"),
		rules: []rule{
			{hints: list("data newtype type"), kind: outline.Struct, place: atTop, pattern: starting(
				`(?P<kind>data|newtype|type) +(?:family +)?(?P<name>[A-Z][\w']*)`)},
			{hints: list("class"), pattern: starting(`class\s+` + haskellHead + `(?P<name>[A-Z][\w']*)`), kind: outline.Trait, place: atTop},
			{hints: list("instance"), kind: outline.Class, place: atTop, pattern: starting(
				`instance[\s\v]+` + haskellHead + `(?P<name>[A-Z][^=]*?)(?: +where\b.*)?$`)},
			{hints: list("::"), pattern: starting(`\((?P<name>[-!#$%&*+./<=>?@\\^|~:]+)\)\s*::`), place: notLocal, wraps: true},
			{hints: list(":: = |"), place: notLocal, wraps: true, pattern: starting(
				haskellName + `(?:(?:, *[\w']+)*\s*::|(?: +[!~]?[\w(\["][^=\n\x60]*)?\s+[=|]\s)`)},
		},
	},
	"julia": {
		literals: []literal{{open: "#=", close: "=#", comment: true, long: true, nests: true}, hash, triple, double, character},
		docs:     list(`"`), closers: list("end"), bodies: list("="),
		rules: []rule{
			{hints: list("function macro"), pattern: starting(annotated + `(?P<kind>function|macro) +(?:(?P<owner>[\w.]+)\.)?(?P<name>[\pL_][\pL\w!]*)(?:[({ ]|$)`)},
			{hints: list("struct type"), pattern: starting(annotated + `(?:mutable +|abstract +|primitive +)?(?P<kind>struct|type) +` + name)},
			{hints: list("module"), pattern: starting(`(?:bare)?module +` + name), kind: outline.Module},
			{hints: list("="), place: notLocal, pattern: starting(
				`(?:(?P<owner>[\w.]+)\.)?(?P<name>[\pL_][\pL\w!]*)\((?:[^()]|\([^()]*\))*\)(?: +where [^=]*)? *=(?: |$)`)},
		},
	},
	"lua": {
		literals: []literal{
			{open: "--[[", close: "]]", comment: true, long: true}, {open: "--[=[", close: "]=]", comment: true, long: true},
			{open: "--[==[", close: "]==]", comment: true, long: true}, dashes, {open: "[[", close: "]]", long: true},
			{open: "[=[", close: "]=]", long: true}, {open: "[==[", close: "]==]", long: true}, double, single,
		},
		closers: list("end"), modifiers: map[string]outline.Visibility{"local": outline.Private},
		rules: []rule{
			{hints: list("function"), pattern: starting(`(?:local +)?function +` + owned + ` *\(`)},
			{hints: list("function"), pattern: starting(`(?:local +)?` + owned + ` *= *function *\(`), place: notLocal},
			{hints: list("function"), pattern: starting(`(?P<owner>[\w.]+)\.` + name + ` *= *function *\(`)},
			{hints: list("{"), pattern: starting(`(?:local +)?` + owned + ` *= *\{$`), kind: outline.Variable, place: atTop},
			{hints: list("function"), pattern: starting(name + ` *= *function *\(`), kind: outline.Method, place: inValue},
		},
	},
	"ocaml": {
		literals: []literal{{open: "(*", close: "*)", comment: true, long: true, nests: true}, {open: "{|", close: "|}", long: true}, longDouble, character},
		closers:  list("end ;;"), joiners: list("| struct sig"), bodies: list("="), reserved: list("_ open module exception"),
		rules: []rule{
			{hints: list("let val external"), pattern: starting(`(?:let(?: +rec)?|val|external) +` + haskellName), place: notLocal},
			{hints: list("type"), pattern: starting(`type +(?:nonrec +)?(?:'\w+ +|\([^)]*\) +)?` + haskellName), kind: outline.TypeAlias, place: notLocal},
			{hints: list("module"), pattern: starting(`module +(?:type +|rec +)?(?P<name>[A-Z]\w*)`), kind: outline.Module, place: notLocal},
		},
	},
	"perl": {
		literals: []literal{
			{open: "=head", close: "\n=cut", comment: true, long: true, margin: true}, {open: "=pod", close: "\n=cut", comment: true, long: true, margin: true},
			{open: "=item", close: "\n=cut", comment: true, long: true, margin: true}, {open: "#", comment: true, notIn: "$"}, double, single,
		},
		heredoc: starting(`<<~?["']?([A-Za-z_]\w*)`),
		rules: []rule{
			{hints: list("sub"), pattern: starting(`sub +(?:(?P<owner>[\w:]+)::)?` + name)},
			{hints: list("package"), pattern: starting(`package +(?P<name>[\w:]+)[^{]*;`), kind: outline.Module, endless: true},
			{hints: list("package"), pattern: starting(`package +(?P<name>[\w:]+)`), kind: outline.Module},
		},
	},
	"powershell": {
		literals: []literal{
			{open: "<#", close: "#>", comment: true, long: true}, hash, {open: `@"`, close: "\n\"@", long: true}, {open: "@'", close: "\n'@", long: true},
			{open: `"`, close: `"`}, {open: "'", close: "'"},
		},
		foldsCase: true,
		rules: []rule{
			{hints: list("function filter"), pattern: starting(`(?:function|filter) +(?:\w+:)?(?P<name>\w[\w.-]*) *(?:[({]|$)`)},
			{hints: list("class enum"), pattern: starting(`(?P<kind>class|enum) +` + name + ` *(?:[:{]|$)`), kind: outline.Class},
			{hints: list("("), pattern: starting(`(?:(?:static|hidden) +)*(?:\[[^ ]*\] *)?` + name + ` *\(`), place: inType},
		},
	},
	"protobuf": {
		literals: []literal{slashes, stars, double, single},
		rules: []rule{
			{hints: list("message enum service"), pattern: starting(`(?P<kind>message|enum|service) +` + name + ` *(?:\{|$)`), kind: outline.Struct},
			{hints: list("rpc"), pattern: starting(`rpc +` + name), place: inType},
		},
	},
	"r": {
		literals: []literal{hash, longDouble, single},
		rules:    []rule{{hints: list("function"), pattern: starting(`(?P<name>[\pL.][\w.]*) *(?:<-|=) *function *\(`), place: atTop}},
	},
	"scala": {
		literals:   []literal{slashes, nestedStars, triple, double, character},
		attributes: list("@"), closers: list("end"), joiners: list("extends with"), bodies: list("="), wrappers: list("=>"), modifiers: access,
		rules: []rule{
			{hints: list("def"), pattern: starting(scalaLead + `def +` + scalaName)},
			{hints: list("class trait object enum"), pattern: starting(scalaLead + `(?P<kind>class|trait|object|enum) +` + scalaName), kind: outline.Class},
			{hints: list("type"), pattern: starting(scalaLead + `type +` + scalaName), kind: outline.TypeAlias, place: notLocal},
			{hints: list("val var given"), pattern: starting(scalaLead + `(?:val|var|given) +` + name + ` *[:=]`), kind: outline.Variable, place: notLocal},
		},
	},
	"shell": {
		literals: []literal{
			{open: `\`, alone: true}, {open: "#", comment: true, ownWord: true}, {open: `$'`, close: `'`, long: true, escapes: true},
			{open: `"`, close: `"`, long: true, escapes: true, hole: "$("}, {open: "'", close: "'", long: true},
		},
		heredoc:    starting(`<<-? *["'\\]?([A-Z_][\w-]*|[a-z]\w\w+)(?:["']|\s|$)`),
		directives: list("#!"), closers: list("end"), joiners: list("("),
		rules: []rule{
			{hints: list("function"), pattern: starting(`function +(?P<name>[\w.:+@/-]+)(?: |\(|\{|$)`)},
			{hints: list("()"), pattern: starting(`(?P<name>[\w.:+@/-]+) *\(\) *(?:[{(]|$)`)},
		},
	},
	"sql": {
		literals:  []literal{dashes, stars, {open: "'", close: "'"}, {open: "$$", close: "$$", long: true}},
		foldsCase: true, closers: list("end"), bodies: list("as"), joiners: list(`( " as begin declare returns language select from where before after instead on for`),
		rules: []rule{
			{hints: list("create"), pattern: starting(sqlCreate + `(?:function|procedure|trigger)` + sqlName)},
			{hints: list("create"), pattern: starting(sqlCreate + `(?P<kind>table|view|type)` + sqlName), kind: outline.Struct},
		},
	},
	"swift": {
		literals:   []literal{slashes, nestedStars, triple, {open: `#"""`, close: `"""#`, long: true}, {open: `#"`, close: `"#`}, {open: `"`, close: `"`, escapes: true, hole: `\(`}},
		directives: list("#if #else #elseif #endif"), attributes: list("@"), joiners: list("where"), bodies: list("="),
		visibility: outline.InCrate, modifiers: access,
		rules: []rule{
			{hints: list("func"), pattern: starting(swiftLead + `func +\x60?(?P<name>[^ (<\x60]+|<[^ (]*)`)},
			{hints: list("init"), pattern: starting(swiftLead + `(?P<name>init|deinit)[?!]? *[(<{]`), place: inType},
			{hints: list("subscript"), pattern: starting(swiftLead + `(?P<name>subscript) *[(<]`), place: inType},
			{hints: list("var let"), pattern: starting(swiftLead + `(?:var|let) +\x60?` + name), kind: outline.Variable, place: notLocal},
			{hints: list("case"), pattern: starting(`(?:indirect +)?case +\x60?` + name), kind: outline.Constant, place: inType},
			{
				hints: list("class struct enum protocol actor extension type"), kind: outline.Class,
				pattern: starting(swiftLead + `(?P<kind>class|struct|enum|protocol|actor|extension|typealias|associatedtype) +` + owned),
			},
		},
	},
	"zig": {
		literals: []literal{slashes, {open: `\\`}, double, character},
		bodies:   list("="), wrappers: list("error"), visibility: outline.Private, modifiers: access,
		rules: []rule{
			{hints: list("fn"), pattern: starting(zigLead + `fn +` + name)},
			{
				hints: list("struct enum union opaque error"), kind: outline.Struct,
				pattern: starting(zigLead + `const +` + name + ` *= *(?:extern +|packed +)?(?P<kind>struct|enum|union|opaque|error) *[({]`),
			},
			{
				hints: list("const var"), kind: outline.Variable, place: notLocal,
				pattern: starting(zigLead + `(?P<kind>const|var) +` + name + `(?: *:| *= *(?:[^@a-zA-Z ]|[\w.]+[({]|$))`),
			},
		},
	},
}
