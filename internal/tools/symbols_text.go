package tools

import (
	"bytes"
	"sort"
	"strings"

	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/search"
)

// unpacked keeps the blocks of text that one answer has decompressed. A block holds whole lines,
// so in a minified file it may be megabytes long, and hold every symbol of the answer.
type unpacked map[blockRef][]byte

type blockRef struct {
	file  search.File
	block int
}

// slice returns the bytes from start to end of a file's text, as far as it goes.
func (u unpacked) slice(f search.File, start, end int) []byte {
	var text []byte
	first := sort.Search(f.Text.Blocks(), func(i int) bool { next, _ := f.Text.BlockStart(i + 1); return next > start })
	for i := first; i < f.Text.Blocks(); i++ {
		base, _ := f.Text.BlockStart(i)
		if base >= end {
			break
		}
		block := u.block(f, i)
		text = append(text, block[max(start-base, 0):min(end-base, len(block))]...)
	}
	return text
}

func (u unpacked) block(f search.File, i int) []byte {
	ref := blockRef{f, i}
	if u[ref] == nil {
		u[ref] = f.Text.AppendBlock(nil, i)
	}
	return u[ref]
}

// start returns at most the first size bytes of a span.
func (u unpacked) start(f search.File, span outline.Span, size int) string {
	if span.Len() == 0 {
		return ""
	}
	return strings.ToValidUTF8(string(u.slice(f, int(span.Start), int(span.Start)+min(span.Len(), size))), "")
}

// wholeLines returns a span with the rest of its first and last lines, unless it shares a long line with other code.
func (u unpacked) wholeLines(f search.File, span outline.Span) string {
	from := max(int(span.Start)-lineWidth-1, 0)
	text := u.slice(f, from, int(span.End)+lineWidth+1)
	start, end := int(span.Start)-from, int(span.End)-from
	own := bytes.TrimSuffix(text[start:end], []byte("\n"))
	rest, _, _ := bytes.Cut(text[start+len(own):], []byte("\n"))
	if lines := text[bytes.LastIndexByte(text[:start], '\n')+1 : start+len(own)+len(rest)]; len(lines) <= len(own)+lineWidth {
		return string(lines)
	}
	return string(own)
}
