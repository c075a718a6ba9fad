package grammar

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/internal/facts"
	"github.com/codenavi/codenavi/internal/outline"
)

// A Table is the content of a language.json: what a query cannot say.
type Table struct {
	// Extends names a language whose table and query this one adds to.
	Extends string `json:"extends"`
	// Extensions are those of the language's files. A language that package language knows needs none.
	Extensions []string `json:"extensions"`
	// Entry is the function of a shared library that returns its grammar; tree_sitter_ and the language's ID if unset.
	Entry string `json:"entry"`
	// Depth is how far below an entered node a pattern may start; 1 if unset.
	// It suits languages that declare things inside any expression.
	Depth uint `json:"depth"`
	// Preprocess names the pass that comes before the parser: "c", "go", "typescript", "fortran" or none.
	Preprocess string `json:"preprocess"`
	// Hide matches, in each pattern's first group, text that would mislead the parser.
	// A pattern that begins with a literal costs next to nothing.
	Hide []*regexp.Regexp `json:"hide"`

	// LineComments are the marks that start a comment which ends with its line.
	LineComments []string `json:"lineComments"`
	// BlockComment holds the marks that open and close a comment, if there are such.
	BlockComment [2]string `json:"blockComment"`
	// Directives start the comment lines that document nothing.
	Directives []string `json:"directives"`
	// Annotation starts a decorator or attribute, which a signature leaves out.
	Annotation string `json:"annotation"`

	// Unwrap leads from a captured @name or @owner to the name itself. It maps a
	// kind of node to the field to follow, or to "" for the last named child.
	Unwrap map[string]string `json:"unwrap"`
	// Qualifier is the field that holds the owner, in a node being unwrapped.
	Qualifier string `json:"qualifier"`
	// NamePattern, where it matches, finds a name in its first group, without the marks around it.
	NamePattern *regexp.Regexp `json:"namePattern"`

	// TopLevel and Member give the visibility of declarations outside and inside a type.
	TopLevel Access `json:"topLevel"`
	Member   Access `json:"member"`
	// Names gives the visibility of declarations that have no modifier, by their names.
	Names []NameRule `json:"names"`

	// Resolution is how the language's facts are to be resolved.
	Resolution facts.Dialect `json:"resolution"`
}

// decode sets the fields that a language.json names, and leaves the others.
func (t *Table) decode(text string) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(t); err != nil {
		return fmt.Errorf("language.json: %w", err)
	}
	switch {
	case slices.ContainsFunc(t.Hide, func(pattern *regexp.Regexp) bool { return pattern == nil || pattern.NumSubexp() == 0 }):
		return errors.New(`language.json: each pattern of "hide" needs a group`)
	case slices.ContainsFunc(t.Names, func(rule NameRule) bool { return rule.Pattern == nil }):
		return errors.New(`language.json: each rule of "names" needs a "pattern"`)
	}
	return nil
}

// Access says how declarations state their visibility.
type Access struct {
	Default   Visibility            `json:"default"`
	Modifiers map[string]Visibility `json:"modifiers"`
}

// A NameRule gives a visibility to the names that match a pattern.
type NameRule struct {
	Pattern    *regexp.Regexp `json:"pattern"`
	Visibility Visibility     `json:"visibility"`
}

// Visibility is an outline.Visibility that JSON spells by its name.
type Visibility outline.Visibility

// UnmarshalText implements encoding.TextUnmarshaler.
func (v *Visibility) UnmarshalText(name []byte) error {
	for known := outline.Public; known <= outline.Private; known++ {
		if known.String() == string(name) {
			*v = Visibility(known)
			return nil
		}
	}
	return fmt.Errorf("unknown visibility %q: use public, crate, module or private", name)
}
