// Package oracle asks a language's own compiler or analyser what each call in a codebase names,
// and scores the daemon's resolved calls against its answers.
//
// A site is a file, a line and the callee's name as written. An edge is a site and a declaration,
// which is a file and the line of its name. Edges are a set, so an edge that a line repeats counts once.
//
//   - Only the files that the oracle built are judged, and only the daemon's verdict "resolved" makes an edge.
//   - An edge is right if the oracle names that declaration at that site. For an interface's method that is the
//     interface's declaration, and for a Java method or constructor it is the one overload that javac chose.
//   - Any other edge is wrong: the oracle names something else, or something outside, or sees no call there.
//     Each wrong target counts, even beside a right one.
//   - Where one callee has several declarations, an edge to any is right, and edges to all count as one. Such are
//     overload signatures, the members of a union, and a Python or TypeScript class with its constructor.
//   - Where javac names a constructor, an edge to its class is neither right nor wrong.
//   - Precision is the right edges over the right and the wrong. Recall is the edges found over all that the oracle has
//     to a function, method, class or constructor of the codebase, so a file that the daemon skips lowers it.
//   - A call of a parameter, variable or field names no function, and neither a Go conversion nor a Java method reference
//     is a call. These are indirect: they are counted, and left out of recall. An edge from one is judged like any other.
//   - Calls that the oracle cannot resolve are counted, and left out with the daemon's edges from them.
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
	Indirect   Callee = "indirect" // anything else of the codebase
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
