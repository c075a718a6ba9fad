// Package grammar holds what is particular to each parsed language: a folder
// with a table, language.json, a tree-sitter query, symbols.scm, and the rules
// of package extract, references.scm.
//
// The query is tried on the children of the root, and on the children of every
// node that it captures as @enter, so code where no symbol can be is never
// visited. Its captures are:
//
//	@function, @class, ...  a declaration of that outline.Kind. A function in a type or with an owner
//	                        becomes a method, and a variable in a type a field.
//	@ignore                 a declaration that is no symbol
//	@name                   its name. Of the patterns that capture one name, the first wins.
//	@owner                  the type that it belongs to
//	@body                   where its signature ends; without one, that is its first line
//	@doc                    its docstring; without one, that is the comment above it
//	@enter                  a node whose children may be declarations
//	@prefix                 text that is part of the declaration right after it, as a decorator is
//	@local                  a node whose variables are no symbols, as those of a function are not
//	@members                a node that is no symbol, but whose declarations belong to @owner
//	@public, @private       a declaration, or a node of them, with that visibility unless another is named
//	@exported               a name that makes the top-level declaration of that name public
//	@label                  a modifier that sets the visibility of the declarations after it
//
// Captures that begin with an underscore are for predicates.
package grammar

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"unsafe"

	"github.com/codenavi/codenavi/internal/language"
)

// A Grammar is a parser with the rules for reading its trees.
type Grammar struct {
	Table
	// Parser points to tree-sitter's TSLanguage.
	Parser unsafe.Pointer
	// Symbols is the source of the query that finds declarations.
	Symbols string
	// References is the source of the rules that find facts. It is empty if the language has no call graph.
	References string
}

// Load returns the grammar of a language.
func Load(id language.ID) (*Grammar, error) {
	parser, ok := builtIn[id]
	if !ok {
		return nil, fmt.Errorf("load grammar: there is none for %s", id)
	}
	g := &Grammar{Parser: parser()}
	if err := g.read(folders, string(id)); err != nil {
		return nil, fmt.Errorf("load the grammar of %s: %w", id, err)
	}
	return g, nil
}

// read adds a language's folder to g, on top of the one that it extends.
func (g *Grammar) read(files fs.FS, folder string) error {
	table, err := fs.ReadFile(files, path.Join(folder, "language.json"))
	if err != nil {
		return err
	}
	var own Table
	if err := own.decode(table); err != nil {
		return err
	}
	if own.Extends != "" {
		if err := g.read(files, own.Extends); err != nil {
			return err
		}
	}
	for name, source := range map[string]*string{"symbols.scm": &g.Symbols, "references.scm": &g.References} {
		text, err := fs.ReadFile(files, path.Join(folder, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		*source = string(text) + *source // first, so that its patterns win
	}
	return g.decode(table)
}

// decode sets the fields that a language.json names, and leaves the others.
func (t *Table) decode(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(t); err != nil {
		return fmt.Errorf("language.json: %w", err)
	}
	return nil
}
