package chunk

import (
	"bytes"
	"math"
	"unicode/utf8"

	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/syntax/lines"
)

// What a cut before a line costs, in columns of indentation.
const (
	costNoBlankLine  = 4
	costAfterComment = 16 // it would part a comment from what it describes
	costMidStatement = 24
	costBracket      = 48 // the line only opens or closes a block
)

// A cutter turns spans, given in text order, into chunks.
type cutter struct {
	text    *lines.Text
	starts  Starts // nil if nothing is known of the text's structure
	isStart []bool // by line; made from starts when first needed
	chunks  []outline.Chunk
}

// cut adds span as one chunk or, if it is over limit, as several of near-even size.
func (c *cutter) cut(span outline.Span, symbol int32, limit int) {
	for span = c.tidy(span); span.Len() > limit; span = c.tidy(span) {
		at := c.bestCut(span, limit)
		c.add(c.tidy(outline.Span{Start: span.Start, End: at}), symbol)
		span.Start = at
	}
	c.add(span, symbol)
}

func (c *cutter) add(span outline.Span, symbol int32) {
	if span.Len() > 0 {
		c.chunks = append(c.chunks, outline.Chunk{Span: span, Lines: c.text.Range(span), Symbol: symbol})
	}
}

// tidy drops the white space around span, but for the indentation of its first line.
func (c *cutter) tidy(span outline.Span) outline.Span {
	trimmed := c.text.Trim(span)
	if trimmed.Len() == 0 {
		return trimmed
	}
	if start := c.text.Start(c.text.At(trimmed.Start)); start >= span.Start && trimmed.Start-start < DeepestIndent {
		trimmed.Start = start
	}
	return trimmed
}

// bestCut returns where the first part of span should end.
func (c *cutter) bestCut(span outline.Span, limit int) uint32 {
	parts := span.Len()/(limit*7/8) + 1 // aiming below the limit leaves a choice on both sides
	even := span.Start + uint32(span.Len()/parts)
	last := min(span.Start+uint32(limit), span.End-crumbSize)

	best, bestCost := uint32(0), math.MaxInt
	for n := c.text.At(span.Start+crumbSize) + 1; c.text.Start(n) <= last; n++ {
		if lines.IsBlank(c.text.Line(n)) {
			continue
		}
		distance := (int(c.text.Start(n)) - int(even)) * 8
		if cost := c.cost(n) + distance*distance/(limit*limit); cost < bestCost {
			best, bestCost = c.text.Start(n), cost
		}
	}
	if best == 0 {
		return c.forcedCut(span, even)
	}
	return best
}

// forcedCut cuts at or around offset, where long lines leave no good choice.
func (c *cutter) forcedCut(span outline.Span, offset uint32) uint32 {
	n := c.text.At(offset)
	switch end := min(c.text.Start(n+1), span.End); {
	case len(c.text.Line(n)) > LongestWholeLine:
		return cutInLine(c.text.Bytes, offset)
	case end-span.Start <= Limit:
		return end
	default:
		return c.text.Start(n)
	}
}

// cost returns the harm of a cut before line n.
func (c *cutter) cost(n int) int {
	cost, line := lines.Indent(c.text.Line(n))
	if _, above := lines.Indent(c.text.Line(n - 1)); len(above) > 0 {
		cost += costNoBlankLine
		if isCommentOrAnnotation(above) {
			cost += costAfterComment
		}
	}
	if isCloser(line) || string(line) == "{" {
		cost += costBracket
	}
	if c.starts != nil && !c.startsStatement(n) {
		cost += costMidStatement
	}
	return cost
}

func (c *cutter) startsStatement(n int) bool {
	if c.isStart == nil {
		c.isStart = make([]bool, c.text.Count()+1)
		for offset := range c.starts {
			first := offset
			for first > 0 && (c.text.Bytes[first-1] == ' ' || c.text.Bytes[first-1] == '\t') {
				first--
			}
			if first == 0 || c.text.Bytes[first-1] == '\n' {
				c.isStart[c.text.At(offset)] = true
			}
		}
	}
	return c.isStart[n]
}

// cutInLine returns an offset at or shortly before near that splits no
// character and, if it can be helped, no word.
func cutInLine(text []byte, near uint32) uint32 {
	const longestWord = 80
	if i := bytes.LastIndexAny(text[near-longestWord:near], " \t\n,;"); i >= 0 {
		return near - longestWord + uint32(i) + 1
	}
	for back := 1; back < utf8.UTFMax && !utf8.RuneStart(text[near]); back++ {
		near--
	}
	return near
}

// isCommentOrAnnotation judges a line, without its indentation, by the marks of common languages.
func isCommentOrAnnotation(line []byte) bool {
	switch line[0] {
	case '/', '*', '@':
		return true
	case '#':
		return len(line) == 1 || line[1] < 'a' // not a preprocessor directive
	}
	return bytes.HasPrefix(line, []byte("--"))
}

// isCloser reports whether a line, without its indentation, ends a block.
func isCloser(line []byte) bool {
	if len(line) == 0 {
		return false
	}
	switch line[0] {
	case '}', ')', ']':
		return true
	}
	return string(line) == "end" || bytes.HasPrefix(line, []byte("#endif")) || bytes.HasPrefix(line, []byte("</"))
}
