package outline

// Kind says what a symbol declares. The values are stored, so new kinds go at the end.
type Kind uint8

// The kinds of symbol.
const (
	Function Kind = iota
	Method
	Struct
	Enum
	Trait
	Interface
	Class
	Module
	Variable
	Constant
	Field
	TypeAlias
	Macro
	Template
	Section // a heading of a document, with the text below it
)

var kindNames = [...]string{
	Function: "function", Method: "method", Struct: "struct", Enum: "enum", Trait: "trait",
	Interface: "interface", Class: "class", Module: "module", Variable: "variable", Constant: "constant",
	Field: "field", TypeAlias: "type_alias", Macro: "macro", Template: "template", Section: "section",
}

// String returns the kind's name in lower case, as in "type_alias".
func (k Kind) String() string { return kindNames[k] }

// ParseKind is the inverse of Kind.String.
func ParseKind(name string) (Kind, bool) {
	for k, known := range kindNames {
		if name == known {
			return Kind(k), true
		}
	}
	return 0, false
}

// IsCallable reports whether symbols of this kind have a body that runs.
func (k Kind) IsCallable() bool { return k == Function || k == Method || k == Macro }

// IsType reports whether symbols of this kind declare a type.
func (k Kind) IsType() bool {
	return k == Struct || k == Enum || k == Trait || k == Interface || k == Class || k == TypeAlias
}

// Visibility says who may use a symbol. The values are stored.
type Visibility uint8

// The visibilities, from widest to narrowest.
const (
	Public   Visibility = iota
	InCrate             // Rust's pub(crate), Kotlin's internal
	InModule            // the declaring package, or subclasses
	Private
)

var visibilityNames = [...]string{Public: "public", InCrate: "crate", InModule: "module", Private: "private"}

// String returns the visibility's name in lower case.
func (v Visibility) String() string { return visibilityNames[v] }
