package notebook

import (
	"bytes"
	"errors"
	"io"
)

const (
	// keptDepth counts the notebook, its cells, a cell and its source. Each output, attachment and widget lies deeper.
	keptDepth = 4
	// keptBase64 is how much is kept of a data URL, which is how Colab saves an image pasted into a cell.
	keptBase64 = 64
)

// strip reads a notebook's JSON, and returns it with all lines in place but without its bulk.
// A JSON decoder would hold each image in memory, if only to skip it.
func strip(r io.Reader, limit int64) ([]byte, error) {
	var s stripper
	block := make([]byte, 32<<10)
	for {
		n, err := r.Read(block)
		for _, c := range block[:n] {
			if s.inString {
				s.stringByte(c)
			} else {
				s.structureByte(c)
			}
		}
		switch {
		case int64(len(s.kept)) > limit:
			return nil, ErrTooLarge
		case errors.Is(err, io.EOF):
			return s.kept, nil
		case err != nil:
			return nil, err
		}
	}
}

// A stripper empties the arrays and objects below keptDepth, and shortens data URLs.
type stripper struct {
	kept              []byte
	depth             int
	inString, escaped bool
	base64            int // the place of the next byte in a data URL's content, from 1; 0 outside one
}

func (s *stripper) structureByte(c byte) {
	if c == '}' || c == ']' {
		s.depth--
	}
	// The mark of a merge conflict stays for the decoder to refuse, since the brackets after it cannot be trusted.
	if s.depth <= keptDepth || c == '\n' || c == '\r' || c == '<' {
		s.kept = append(s.kept, c)
	}
	if c == '{' || c == '[' {
		s.depth++
	}
	s.inString = c == '"'
}

func (s *stripper) stringByte(c byte) {
	s.inString = s.escaped || c != '"'
	s.escaped = !s.escaped && c == '\\'
	switch {
	case s.depth > keptDepth && c != '\n':
	case s.base64 > 0 && isBase64(c):
		if s.base64 <= keptBase64 {
			s.kept = append(s.kept, c)
		} else if s.base64 == keptBase64+1 {
			s.kept = append(s.kept, "…"...)
		}
		s.base64++
	default:
		s.kept, s.base64 = append(s.kept, c), 0
		if c == ',' && bytes.HasSuffix(s.kept, []byte(";base64,")) {
			s.base64 = 1
		}
	}
}

func isBase64(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '+' || c == '/' || c == '='
}
