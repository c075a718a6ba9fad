// Package chunk cuts a text into the pieces that search ranks and returns.
//
// Symbols decide where chunks begin and end. What is still too large is cut
// into near-even parts, at the lines where a cut does the least harm.
package chunk

import (
	"iter"

	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/syntax/lines"
)

// Sizes in bytes.
const (
	// Limit is the size above which a declaration or section is cut into parts.
	Limit = 2000
	// Largest is what a chunk may reach with the crumbs attached to it.
	Largest = Limit + 2*crumbSize
	// LongestWholeLine is the size up to which a line is never cut.
	LongestWholeLine = packLimit
	// DeepestIndent is the size from which a chunk leaves out its first line's indentation.
	DeepestIndent = packLimit / 4
	// packLimit bounds a chunk that is about no one thing, where size only blurs the ranking.
	packLimit = 1500
	// crumbSize is the size below which text says too little to be a chunk.
	crumbSize = 100
)

// Starts yields the offsets where statements or paragraphs begin, in any order.
// It is run at most once, and only if something must be cut.
type Starts = iter.Seq[uint32]

// Plain cuts a text of unknown structure at blank lines and indentation.
func Plain(text *lines.Text) []outline.Chunk {
	c := cutter{text: text}
	c.cut(text.All(), outline.None, packLimit)
	return c.chunks
}

// Document cuts prose at its headings, and long sections at paragraphs. A
// heading that has no text of its own goes with the section that follows.
// With nil paragraphs, they are told by blank lines and indentation.
func Document(text *lines.Text, sections []outline.Symbol, paragraphs Starts) []outline.Chunk {
	c := cutter{text: text, starts: paragraphs}
	var pending outline.Span
	symbol := outline.None
	for i := range sections {
		pending.End = text.Start(text.At(sections[i].Span.Start))
		bare := symbol != outline.None && text.Trim(pending).End == sections[symbol].Signature.End
		if !bare || sections[i].Parent != symbol {
			c.cut(pending, symbol, Limit)
			pending.Start = pending.End
		}
		symbol = int32(i)
	}
	pending.End = text.All().End
	c.cut(pending, symbol, Limit)
	return c.chunks
}
