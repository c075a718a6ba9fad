package facts

// A Dialect is how one language's facts are to be resolved. It is the "resolution" of the language's table.
type Dialect struct {
	// Family is shared by languages that call each other's symbols.
	Family string `json:"family"`
	Layout Layout `json:"layout"`

	// Constructor is the name of the method that calling a type runs. "*" stands for the type's own name.
	Constructor string `json:"constructor"`
	// Factory is the name of a type's member that calling the type runs, where an instance is otherwise made with new.
	Factory string `json:"factory"`
	// Callable is the name of the method that calling an instance runs.
	Callable string `json:"callable"`
	// Conversions is set if calling a type converts a value, and runs nothing.
	Conversions bool `json:"conversions"`
	// Subscripts is set if what reads as a call of a variable takes an element of it.
	Subscripts bool `json:"subscripts"`
	// BareCalls is set if naming a function that has no parameters runs it.
	BareCalls bool `json:"bareCalls"`
	// Caseless is set if the case of a name's letters means nothing. Symbols and facts then have it in lower case.
	Caseless bool `json:"caseless"`
	// ImplicitSelf is set if a method names the members of its type with nothing before them.
	ImplicitSelf bool `json:"implicitSelf"`
	// Overloads is set if functions of one name are told apart by their arguments.
	Overloads bool `json:"overloads"`
	// Labels is set if the labels of their arguments do so too.
	Labels bool `json:"labels"`
	// Structural is set if a type implements every interface whose methods it has.
	Structural bool `json:"structural"`
	// Reopens is set if declarations of one qualified name, in any files, are parts of one type or module.
	Reopens bool `json:"reopens"`
	// Extensions is set if the codebase can add methods to types that it does not declare.
	Extensions bool `json:"extensions"`
	// Mixins is set if super leads to all of a type's bases, and not only to the first.
	Mixins bool `json:"mixins"`
	// Dynamic is set if a value may have members that its type does not declare.
	Dynamic bool `json:"dynamic"`

	// Standard is the namespace of the language's library, where a macro may open any other, so that what is in it is not known.
	Standard string `json:"standard"`

	// Iterator and Indexer are the methods that a loop and a subscript run.
	Iterator string `json:"iterator"`
	Indexer  string `json:"indexer"`

	// Library tells what the language's own functions, methods and types do, by their names. That of a method starts with a dot.
	Library map[Effect][]string `json:"library"`
	// Returns lists, for a built-in type, others of the library's methods and fields that give it. That serves to choose among overloads.
	Returns map[string][]string `json:"returns"`
	// Widens lists, for a built-in type that has no subtypes, all the others that accept its values, the likeliest first.
	Widens map[string][]string `json:"widens"`
}

// A Layout is a way in which imports lead to files.
type Layout string

// The layouts.
const (
	// Namespaces are declared by the files in them. What is in none is seen everywhere, and an import of a path is an include.
	Namespaces Layout = "namespaces"
	// GoPackages are folders under a go.mod.
	GoPackages Layout = "go"
	// PythonModules are files and folders, named with dots.
	PythonModules Layout = "python"
	// NodeModules are files, found by relative path, tsconfig.json or package.json.
	NodeModules Layout = "node"
	// CargoModules are files and blocks, in a tree under each crate's root.
	CargoModules Layout = "cargo"
	// PathModules are files, named by the ends of their paths, with slashes or dots.
	PathModules Layout = "paths"
)

// An Effect is what something of a language's own library gives.
type Effect string

// The effects. A method's subject is its receiver, and a function's its first argument.
const (
	GivesSubject Effect = "subject"  // a container like its subject
	GivesFirst   Effect = "first"    // a value of its subject's first type argument
	GivesLast    Effect = "last"     // a value of its subject's last type argument
	GivesValues  Effect = "values"   // a container of the latter
	GivesEntries Effect = "entries"  // a container of pairs of the two
	GivesMapped  Effect = "mapped"   // a container of what its first argument, a function, returns
	GivesWrapped Effect = "wrapped"  // a container of its first argument
	GivesItself  Effect = "argument" // its first argument
	GivesCounted Effect = "counted"  // a container of pairs of a number and an element of its subject
	// Visits is a method that calls a function with its subject's type arguments, as any of the above is also taken to.
	Visits Effect = "visits"
	// Transparent is a type with the members of its first argument, as a smart pointer is.
	Transparent Effect = "transparent"
	// Untyped is a type, or a function's result, that may be anything.
	Untyped Effect = "untyped"
)
