package syntax

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/syntax/chunk"
	"github.com/codenavi/codenavi/internal/syntax/lines"
)

// checkInvariants returns the first promise that an outline of source breaks.
func checkInvariants(o *outline.Outline, source []byte) error {
	text := lines.Index(source)
	for i := range o.Symbols {
		if fault := symbolFault(o, int32(i), text); fault != "" {
			return fmt.Errorf("symbol %d %s: %+v", i, fault, o.Symbols[i])
		}
	}
	var end uint32
	for i, c := range o.Chunks {
		if fault := chunkFault(c, end, text); fault != "" {
			return fmt.Errorf("chunk %d %s: %+v", i, fault, c)
		}
		end = c.Span.End
	}
	if !lines.IsBlank(source[end:]) {
		return fmt.Errorf("no chunk holds the text after byte %d", end)
	}
	decoded, err := outline.Decode(o.Encode(), len(source))
	if err != nil || !slices.Equal(decoded.Symbols, o.Symbols) || !slices.Equal(decoded.Chunks, o.Chunks) {
		return fmt.Errorf("the outline changes when it is stored (error %v)", err) //nolint:errorlint // err may be nil
	}
	return nil
}

func chunkFault(c outline.Chunk, previousEnd uint32, text *lines.Text) string {
	switch {
	case c.Span.Start < previousEnd:
		return "overlaps the one before"
	case !lines.IsBlank(text.Bytes[previousEnd:c.Span.Start]):
		return "follows text that no chunk holds"
	case lines.IsBlank(c.Span.Of(text.Bytes)):
		return "is blank"
	case c.Span.Len() > chunk.Largest:
		return "is too large"
	case c.Lines != text.Range(c.Span):
		return "has the wrong lines"
	case !utf8.Valid(c.Span.Of(text.Bytes)) && utf8.Valid(text.Bytes):
		return "splits a character"
	}
	line := text.At(c.Span.Start)
	skipped := text.Bytes[text.Start(line):c.Span.Start]
	isAbsurdIndent := len(skipped) >= chunk.DeepestIndent && lines.IsBlank(skipped)
	if len(text.Line(line)) <= chunk.LongestWholeLine && len(skipped) > 0 && !isAbsurdIndent {
		return "starts inside a line"
	}
	return ""
}

func symbolFault(o *outline.Outline, i int32, text *lines.Text) string {
	s := &o.Symbols[i]
	firstWord, _, _ := strings.Cut(s.Name, " ")
	switch {
	case s.Name == "" || strings.Contains(s.Name+s.Owner, "\n"):
		return "has no name on one line"
	case !s.Span.Contains(s.NameStart) || !startsWith(text.Bytes[s.NameStart:], firstWord):
		return "is not named at NameStart"
	case s.Lines != text.Range(s.Span):
		return "has the wrong lines"
	case s.Signature.Len() == 0:
		return "has no signature"
	case s.Parent != outline.None && (s.Span.Start < o.Symbols[s.Parent].Span.Start || s.Span.End > o.Symbols[s.Parent].Span.End):
		return "reaches out of its parent"
	}
	for before := i - 1; before != s.Parent; before = o.Symbols[before].Parent {
		if before == outline.None || o.Symbols[before].Span.End > s.Span.Start {
			return "starts inside a symbol that is not its parent"
		}
	}
	return ""
}

// startsWith allows for the languages whose names are put in lower case.
func startsWith(text []byte, word string) bool {
	text = bytes.TrimSpace(text)
	return len(text) >= len(word) && bytes.EqualFold(text[:len(word)], []byte(word))
}
