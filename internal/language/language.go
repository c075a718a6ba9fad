// Package language names the languages that files are written in, and tells
// which one a file uses. It links no parser, so any program may import it.
package language

import "slices"

// An ID is a language's full name in lower case. IDs are stored and shown to users.
type ID string

// Languages that code refers to by name. The table has the rest.
const (
	Unknown ID = "unknown"

	C          ID = "c"
	CPP        ID = "cpp"
	Go         ID = "go"
	Java       ID = "java"
	JavaScript ID = "javascript"
	Kotlin     ID = "kotlin"
	PHP        ID = "php"
	Python     ID = "python"
	Ruby       ID = "ruby"
	Rust       ID = "rust"
	TSX        ID = "tsx"
	TypeScript ID = "typescript"

	Jupyter ID = "jupyter"
	Svelte  ID = "svelte"
	Vue     ID = "vue"

	Markdown         ID = "markdown"
	ReStructuredText ID = "restructuredtext"
	Text             ID = "text"
)

// IsDoc reports whether the language is prose rather than code or data.
func (id ID) IsDoc() bool { return id == Markdown || id == ReStructuredText || id == Text }

// IsData reports whether files of the language hold data, markup or build rules, as against code or prose.
// Those of no known language do.
func (id ID) IsData() bool { return id == Unknown || byID[id].data }

// IsTemplate reports whether the language is text with tags that a program fills in.
func (id ID) IsTemplate() bool { return id == "smarty" || id == "template" }

// HasSymbols reports whether a built-in grammar finds the language's declarations, or those of the cells or scripts that it holds.
func (id ID) HasSymbols() bool { return byID[id].symbols }

// Separator returns what stands between the parts of a qualified name.
func (id ID) Separator() string {
	switch {
	case id.IsDoc():
		return " > "
	case byID[id].colons:
		return "::"
	default:
		return "."
	}
}

// All returns every language but Unknown, in alphabetical order.
func All() []ID {
	ids := slices.Clone(added.Load().ids)
	for i := range table {
		ids = append(ids, table[i].id)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
