// Package syntax turns a text into an outline: its chunks and its symbols.
//
// Source code is parsed by tree-sitter, which is C and can crash, hang or
// exhaust memory on an odd file. It therefore runs in worker processes, copies
// of the running program that a Pool starts and watches. A file that defeats its
// worker is cut as plain text, and harms nothing else.
//
// Texts are UTF-8, with LF line ends and no byte order mark.
package syntax

import (
	"path"

	"github.com/codenavi/codenavi/internal/language"
	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/syntax/chunk"
	"github.com/codenavi/codenavi/internal/syntax/lines"
	"github.com/codenavi/codenavi/internal/syntax/mixed"
	"github.com/codenavi/codenavi/internal/syntax/prose"
	"github.com/codenavi/codenavi/internal/syntax/sketch"
	"github.com/codenavi/codenavi/internal/syntax/template"
)

// Version keys stored outlines. Raise it with any change that alters the outline of some text.
const Version = 8

// A Result is the analysis of one text.
type Result struct {
	Outline outline.Outline
	// Fallback says why source code was not parsed, so that it has no calls, and no symbols but those that its lines show. It is normally empty.
	Fallback string
}

// TitleOf returns the name by which other files know a file as a whole, as they do a template, or else "".
// It is all that a path adds to an outline.
func TitleOf(lang language.ID, filePath string) string {
	if !lang.IsTemplate() {
		return ""
	}
	return path.Base(filePath)
}

// Entitle adds to the analysis of a text the symbol of its title, if it has one.
func (r *Result) Entitle(text []byte, title string) {
	if title != "" {
		template.Entitle(&r.Outline, lines.Index(text), title)
	}
}

// withoutParser outlines a text by its headings or declarations, blank lines and indentation.
func withoutParser(lang language.ID, source []byte) outline.Outline {
	if mixed.Is(lang) {
		o, _ := mixed.Outline(lang, source, nil) // only a parser can fail
		return o
	}
	text := lines.Index(source)
	switch {
	case lang == language.Markdown:
		return prose.Markdown(text)
	case lang.IsDoc():
		return prose.Underlined(text)
	case lang.IsTemplate():
		return template.Outline(text)
	case sketch.Knows(lang):
		return sketch.Outline(lang, text)
	default:
		return outline.Outline{Chunks: chunk.Plain(text)}
	}
}
