package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type class int

const (
	separator class = iota
	lower           // and letters without case
	upper
	digit
	unspaced // scripts that put no spaces between words
)

func classOf(r rune) class {
	switch {
	case r == '_':
		return separator
	case unicode.IsUpper(r):
		return upper
	case unicode.IsDigit(r):
		return digit
	case IsUnspaced(r):
		return unspaced
	}
	return lower
}

// IsUnspaced reports whether r is of a script that puts no spaces between its words.
func IsUnspaced(r rune) bool {
	return r >= utf8.RuneSelf && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai))
}

// Split returns the words of an identifier in lower case: parseHTTPHeader2 gives parse, http, header and 2.
// A number stays whole. Where a script does not mark its words, every pair of neighbouring letters counts as one.
func Split(identifier string) []string {
	runes := []rune(norm.NFC.String(identifier))
	if len(runes) == len(identifier) { // ASCII
		if len(runes) == 0 || len(runes) > maxIdentifier {
			return nil
		} else if classOf(runes[0]) == digit {
			return []string{strings.ToLower(identifier)}
		}
	}
	var split []string
	for len(runes) > 0 {
		word := runes[:wordLength(runes)]
		runes = runes[len(word):]
		switch c := classOf(word[0]); {
		case c == separator:
		case c == unspaced && len(word) > 2:
			for i := range len(word) - 1 {
				split = append(split, string(word[i:i+2]))
			}
		default:
			split = append(split, strings.ToLower(string(word)))
		}
	}
	return split
}

// wordLength returns the length of the first word.
func wordLength(runes []rune) int {
	first := classOf(runes[0])
	n := runLength(runes, first)
	if first != upper {
		return n
	}
	switch tail := runLength(runes[n:], lower); {
	case tail == 0:
		return n
	case n == 1:
		return n + tail // Header
	case tail == 1 && runes[n] == 's':
		return n + tail // URLs
	default:
		return n - 1 // HTTPHeader
	}
}

func runLength(runes []rune, c class) int {
	n := 0
	for n < len(runes) && classOf(runes[n]) == c {
		n++
	}
	return n
}
