// Package prose outlines documents: headings become sections, and sections chunks.
package prose

import (
	"slices"
	"strings"

	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/syntax/chunk"
	"github.com/codenavi/codenavi/internal/syntax/lines"
)

// longestTitle is the size in bytes above which a line is a paragraph, whatever marks it has.
const longestTitle = 300

// Markdown outlines a Markdown document.
func Markdown(text *lines.Text) outline.Outline {
	headings, paragraphs := scanMarkdown(text)
	symbols := sections(text, headings)
	return outline.Outline{Symbols: symbols, Chunks: chunk.Document(text, symbols, slices.Values(paragraphs))}
}

// Underlined outlines reStructuredText, and plain text, where titles are underlined alike.
func Underlined(text *lines.Text) outline.Outline {
	symbols := sections(text, scanUnderlined(text))
	return outline.Outline{Symbols: symbols, Chunks: chunk.Document(text, symbols, nil)}
}

type heading struct {
	level int          // lower is outer
	span  outline.Span // with its marks
	title outline.Span
}

// sections gives each heading the text up to the next one that is not below it.
func sections(text *lines.Text, headings []heading) []outline.Symbol {
	var symbols []outline.Symbol
	open := outline.None
	closeDownTo := func(level int, end uint32) {
		for ; open != outline.None && headings[open].level >= level; open = symbols[open].Parent {
			s := &symbols[open]
			s.Span = text.Trim(outline.Span{Start: s.Signature.Start, End: end})
			s.Lines = text.Range(s.Span)
		}
	}
	for i, h := range headings {
		closeDownTo(h.level, h.span.Start)
		symbols = append(symbols, outline.Symbol{
			Name:      strings.Join(strings.Fields(string(h.title.Of(text.Bytes))), " "),
			Parent:    open,
			Kind:      outline.Section,
			NameStart: h.title.Start,
			Signature: h.span,
		})
		open = int32(i)
	}
	closeDownTo(0, text.All().End)
	return symbols
}

// trimmedLines returns lines first to last without the white space around them.
func trimmedLines(text *lines.Text, first, last int) outline.Span {
	return text.Trim(outline.Span{Start: text.Start(first), End: text.Start(last + 1)})
}

// leadingRun counts how often line repeats its first byte.
func leadingRun(line []byte) int {
	n := 0
	for n < len(line) && line[n] == line[0] {
		n++
	}
	return n
}
