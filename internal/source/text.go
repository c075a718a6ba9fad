package source

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	lf          = []byte("\n")
	cr          = []byte("\r")
	crlf        = []byte("\r\n")
	replacement = []byte("\uFFFD")
)

func decode(raw []byte, enc encoding.Encoding) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(enc.NewDecoder()), raw)
	return text, err
}

// isBinary allows one NUL in a thousand bytes: source code has the odd one in a string, and compressed data has four.
func isBinary(text []byte) bool {
	return bytes.Count(text, []byte{0})*1000 > len(text)
}

// normalizeLineEnds makes every line end in LF. A CR by itself ends a line only in a file where most lines end so;
// elsewhere it stays, and line numbers agree with those of git and grep.
func normalizeLineEnds(text []byte) []byte {
	returns := bytes.Count(text, cr)
	if returns == 0 {
		return text
	}
	feeds, pairs := bytes.Count(text, lf), bytes.Count(text, crlf)
	text = bytes.ReplaceAll(text, crlf, lf)
	if returns-pairs > feeds {
		return bytes.ReplaceAll(text, cr, lf)
	}
	return text
}

// isMinified reports whether text has more lines over limit than other lines of code. Blank lines and comments
// are not counted, since a minifier keeps the licence.
func isMinified(text []byte, limit int) bool {
	hasLongLine := false
	for rest := text; len(rest) > limit && !hasLongLine; {
		end := bytes.LastIndexByte(rest[:limit+1], '\n')
		hasLongLine, rest = end < 0, rest[end+1:]
	}
	if !hasLongLine {
		return false
	}
	long, short := 0, 0
	for line := range bytes.SplitSeq(text, lf) {
		if len(line) > limit {
			long++
		} else if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '/' && line[0] != '*' && !bytes.HasPrefix(line, []byte("#!")) {
			short++
		}
	}
	return long > short
}

// replaceInvalid returns text as valid UTF-8, and a warning if some of the file's bytes could not be decoded.
func (t *Tree) replaceInvalid(text []byte) (valid []byte, warning string) {
	expected := t.opts.Encoding
	if !utf8.Valid(text) {
		text, expected = bytes.ToValidUTF8(text, replacement), "UTF-8"
	} else if t.encoding == encoding.Nop {
		return text, ""
	}
	before, _, found := bytes.Cut(text, replacement)
	if !found {
		return text, ""
	}
	return text, fmt.Sprintf("not valid %s (line %d); set the codebase's `encoding` setting to the encoding of its files, such as latin1",
		expected, bytes.Count(before, lf)+1)
}
