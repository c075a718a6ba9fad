// Package grammar holds what is particular to each parsed language: a folder
// with a table, language.json, a tree-sitter query, symbols.scm, and the rules
// of package extract, references.scm. Its parser is linked in, or is a shared
// library on a Path.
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
//	@signature              in place of @body, the last node of its signature
//	@doc                    its docstring; without one, that is the comment above it. Alone in a pattern,
//	                        it documents the next declaration.
//	@end                    a node with whose end it ends, where that is past its own
//	@clause                 a declaration that is one symbol with those of its name and @arity right before it
//	@arity                  a node with a child for each parameter
//	@enter                  a node whose children may be declarations
//	@prefix                 text that is part of the declaration right after it, as a decorator is
//	@local                  a node whose variables are no symbols, as those of a function are not
//	@members                a node that is no symbol, but whose declarations belong to @owner
//	@public, @private       a declaration, or a node of them, with that visibility unless another is named
//	@exported               a name that makes the declaration of that name public, at the top level or in the symbol around both
//	@label                  a modifier that sets the visibility of the declarations after it
//
// Captures that begin with an underscore are for predicates.
package grammar

import (
	"errors"
	"io/fs"
	"unsafe"
)

// A Grammar is a parser with the rules for reading its trees.
type Grammar struct {
	Table
	// Tables is the source of Table: each language.json that it is made from.
	Tables string
	// Symbols is the source of the query that finds declarations.
	Symbols string
	// References is the source of the rules that find facts. It is empty if the language has no call graph.
	References string
	// Library is the path of the parser's shared library, unless it is linked in.
	Library string
	linked  func() unsafe.Pointer
}

// read adds a language's folder to g, on top of the one that it extends.
func (g *Grammar) read(p Path, folder string, depth int) error {
	table, err := p.readFile(folder, tableFile)
	if err != nil {
		return err
	}
	var own Table
	if err := own.decode(table); err != nil {
		return err
	}
	if own.Extends != "" {
		const deepest = 8
		if depth == deepest {
			return errors.New(`language.json: "extends" leads in a circle`)
		}
		if err := g.read(p, own.Extends, depth+1); err != nil {
			return err
		}
	}
	for name, source := range map[string]*string{symbolsFile: &g.Symbols, referencesFile: &g.References} {
		text, err := p.readFile(folder, name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if text != "" {
			*source = text + "\n" + *source // first, so that its patterns win
		}
	}
	g.Tables += table
	g.Extensions = nil // they are not inherited
	return g.decode(table)
}
