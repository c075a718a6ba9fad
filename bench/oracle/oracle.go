// Package oracle asks a language's own compiler or analyser what each call in a codebase names,
// and scores the daemon's resolved calls against its answers by the rules in docs/accuracy.md.
//
// A site is a file, a line and the callee's name as written. An edge is a site and a declaration,
// which is a file and the line of its name. Edges are a set, so an edge that a line repeats counts once.
package oracle

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A Project is a codebase, and what an oracle needs to build it.
type Project struct {
	Language string `json:"language"`
	// Build lists TypeScript's configuration files or Java's source folders, from the root.
	// Go builds the module and Python every file.
	Build []string `json:"build"`
	// Packages are the third-party code, as npm, pip or Maven name a version. Go reads go.mod.
	Packages []string `json:"packages"`
}

// A File is one that the oracle built.
type File struct {
	Path  string `json:"path"` // from the root
	Calls []Call `json:"calls"`
}

// A Call is what the oracle says of one call.
type Call struct {
	Line   int    `json:"line"` // of the callee's name
	Name   string `json:"name"` // as written
	Callee Callee `json:"callee"`
	// Declarations are the places in the codebase that an edge from the call may name.
	Declarations []Place `json:"declarations,omitempty"`
	// Class is that of a Java constructor.
	Class Place `json:"class,omitzero"`
}

// A Callee is the sort of thing that is called.
type Callee string

// The sorts of callee.
const (
	Function   Callee = "function" // a function, method, class or constructor of the codebase
	Indirect   Callee = "indirect" // a parameter, variable or field of the codebase, or a method that the compiler adds
	Mention    Callee = "mention"  // no call at all: a Go conversion to a type of the codebase, or a Java method reference
	Outside    Callee = "outside"
	Unresolved Callee = "unresolved"
)

// A Place is the line of a name.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// String returns FILE:LINE.
func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// An Oracle answers for one language.
type Oracle struct {
	Language    string
	Description string
	// Precision and Recall are the least that the daemon should reach.
	Precision, Recall float64

	// source is the oracle's own text. Answers that were saved by another are not used.
	source []byte
	// ask returns a line of JSON for each File under a root.
	ask func(ctx context.Context, root string, p Project) ([]byte, error)
}

var oracles = []Oracle{golang, typescript, python, java}

// For returns the oracle of a language.
func For(language string) (Oracle, error) {
	if i := slices.IndexFunc(oracles, func(o Oracle) bool { return o.Language == language }); i >= 0 {
		return oracles[i], nil
	}
	var known []string
	for _, o := range oracles {
		known = append(known, o.Language)
	}
	return Oracle{}, fmt.Errorf("there is no oracle for %q: choose from %s", language, strings.Join(known, ", "))
}
