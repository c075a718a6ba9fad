package index_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/codenavi/codenavi/internal/outline"
)

func TestTextAgreesWithAPlainString(t *testing.T) {
	const block = 32 << 10
	piece := rapid.SampledFrom([]string{
		"\n", "word", "é\n", strings.Repeat("x", block-1), strings.Repeat("y", block), strings.Repeat("a line of 32 bytes, end and all\n", block/32),
	})
	rapid.Check(t, func(t *rapid.T) {
		plain := strings.Join(rapid.SliceOfN(piece, 0, 8).Draw(t, "pieces"), "")
		text := fileOf(t, "a.txt", plain).Text
		var lines []string
		for line := range strings.Lines(plain) {
			lines = append(lines, strings.TrimSuffix(line, "\n"))
		}
		if text.Size() != len(plain) || text.Lines() != len(lines) || string(text.Append([]byte(">"))) != ">"+plain {
			t.Fatalf("got %d bytes in %d lines, want %d in %d and the same text", text.Size(), text.Lines(), len(plain), len(lines))
		}

		// Faults would be at the edges of blocks.
		var offsets, numbers []int
		for i := range text.Blocks() + 1 {
			offset, line := text.BlockStart(i)
			if i < text.Blocks() && line != strings.Count(plain[:offset], "\n")+1 {
				t.Fatalf("block %d starts at byte %d, which is not line %d", i, offset, line)
			}
			offsets = append(offsets, max(offset-1, 0), offset, min(offset+1, len(plain)))
			numbers = append(numbers, line-1, line, line+1)
		}
		for range 5 {
			a, b := rapid.SampledFrom(offsets).Draw(t, "a"), rapid.SampledFrom(offsets).Draw(t, "b")
			if start, end := min(a, b), max(a, b); text.Slice(outline.Span{Start: uint32(start), End: uint32(end)}) != plain[start:end] {
				t.Fatalf("bytes %d to %d differ", start, end)
			}
			first, last := rapid.SampledFrom(numbers).Draw(t, "first"), rapid.SampledFrom(numbers).Draw(t, "last")
			end := min(last, len(lines))
			if !slices.Equal(text.LineRange(first, last), lines[min(max(first-1, 0), end):end]) {
				t.Fatalf("lines %d to %d differ", first, last)
			}
		}
	})
}
