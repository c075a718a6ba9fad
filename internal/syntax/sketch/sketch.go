// Package sketch outlines source code from its lines alone, in languages that have no grammar built in.
//
// A pattern tells a declaration's first line, and indentation tells where it ends. Comments and strings
// are masked first. Where a line leaves doubt, a declaration is missed rather than invented.
package sketch

import (
	"github.com/codenavi/codenavi/internal/language"
	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/syntax/chunk"
	"github.com/codenavi/codenavi/internal/syntax/lines"
)

// Knows reports whether Outline finds declarations in a language.
func Knows(id language.ID) bool { return dialects[id] != nil }

// Outline returns the symbols and chunks of a text, whose language it must know.
func Outline(id language.ID, text *lines.Text) outline.Outline {
	symbols := scan(dialects[id], text)
	if len(symbols) == 0 {
		return outline.Outline{Chunks: chunk.Plain(text)}
	}
	return outline.Outline{Symbols: symbols, Chunks: chunk.Code(text, symbols, nil)}
}
