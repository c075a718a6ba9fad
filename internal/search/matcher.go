package search

import (
	"bytes"
	"context"
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"github.com/codenavi/codenavi/internal/index"
)

// A matcher runs a pattern on one text at a time, reusing its buffers.
type matcher struct {
	*Pattern
	text, folded []byte
}

// A line is a matching line. Its text is valid until the visitor returns.
type line struct {
	number int
	offset int // in the file
	text   []byte
	column int // where a multi-line match starts; it says nothing of other matches
}

// match visits the matching lines in some blocks of a text, until visit returns false or ctx ends.
func (m *matcher) match(ctx context.Context, text *index.Text, blocks []int, visit func(line) bool) {
	if m.multiline {
		m.text = text.Append(m.text[:0])
		visitLines(m.text, line{number: 1}, m.starts(ctx), visit)
		return
	}
	for _, block := range blocks {
		m.text = text.AppendBlock(m.text[:0], block)
		offset, number := text.BlockStart(block)
		more := visitLines(m.text, line{number: number, offset: offset}, m.suspects(), func(l line) bool {
			return !matches(ctx, m.re, l.text) || visit(l)
		})
		if !more || ctx.Err() != nil {
			return
		}
	}
}

// starts returns where the matches of a multi-line pattern start in m.text. It is FindAllIndex, but for heeding ctx:
// a pattern such as (?s)a.*z|b reads to the end of the text for every match.
func (m *matcher) starts(ctx context.Context) []int {
	first := find(ctx, m.re, m.text)
	if first == nil {
		return nil
	}
	starts, end := []int{first[0]}, first[1]
	for empty := first[0] == end; end < len(m.text) && ctx.Err() == nil; {
		from := end
		if !empty {
			_, size := utf8.DecodeLastRune(m.text[:end])
			from -= size
		}
		match := find(ctx, m.resume, m.text[from:])
		if match == nil {
			break
		}
		if from+match[3] > end { // an empty match at the end of the last one does not count
			starts = append(starts, from+match[2])
		}
		end, empty = from+match[3], match[2] == match[3]
	}
	return starts
}

// suspects returns rising offsets in m.text, with one at least in every line that may match.
func (m *matcher) suspects() []int {
	var offsets []int
	if m.needles == nil {
		at := 0
		for l := range bytes.Lines(m.text) {
			offsets, at = append(offsets, at), at+len(l)
		}
		return offsets
	}
	m.folded = append(m.folded[:0], m.text...)
	lowerASCII(m.folded)
	for _, needle := range m.needles {
		for from := 0; from < len(m.folded); {
			at := bytes.Index(m.folded[from:], needle)
			if at < 0 {
				break
			}
			offsets = append(offsets, from+at)
			from = endOfLine(m.folded, from+at) + 1
		}
	}
	slices.Sort(offsets)
	return offsets
}

// visitLines visits, once each, the lines of text that hold some rising offsets. The text begins at start.
func visitLines(text []byte, start line, offsets []int, visit func(line) bool) (more bool) {
	number, next := start.number, 0 // the first line that has not been passed, and where it begins
	for _, offset := range offsets {
		if offset < next || offset >= len(text) {
			continue
		}
		begin, end := next+bytes.LastIndexByte(text[next:offset], '\n')+1, endOfLine(text, offset)
		number += bytes.Count(text[next:begin], []byte{'\n'})
		if !visit(line{number, start.offset + begin, text[begin:end], offset - begin}) {
			return false
		}
		number, next = number+1, end+1
	}
	return true
}

func endOfLine(text []byte, offset int) int {
	if i := bytes.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i
	}
	return len(text)
}

// lowerASCII puts the ASCII letters of text in lower case, eight bytes at a time.
func lowerASCII(text []byte) {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		low := word &^ highBits
		// Adding to seven bits sets the eighth exactly when they are at least 'A', or above 'Z'.
		upper := (low + (0x80-'A')*ones) &^ (low + (0x7f-'Z')*ones) &^ word & highBits
		binary.LittleEndian.PutUint64(text, word|upper>>2)
	}
	for i, c := range text {
		if 'A' <= c && c <= 'Z' {
			text[i] += 'a' - 'A'
		}
	}
}
