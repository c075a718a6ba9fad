package tokenizer

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// splitByteLevel cuts text as GPT-2 does, and spells each word with one character for each byte.
func (s *splitterSpec) splitByteLevel(text string, yield func(string) bool) bool {
	if orTrue(s.AddPrefixSpace) && !strings.HasPrefix(text, " ") {
		text = " " + text
	}
	for text != "" {
		n := len(text)
		if orTrue(s.UseRegex) {
			n = gpt2Word(text)
		}
		if !yield(spellBytes(text[:n])) {
			return false
		}
		text = text[n:]
	}
	return true
}

// gpt2Word returns the length of text's first word by GPT-2's rule: an English contraction; or a run of letters, of
// digits or of other signs, with the one space before it; or white space, less its last character if a word follows.
func gpt2Word(text string) int {
	if text[0] == '\'' {
		for _, contraction := range []string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
			if strings.HasPrefix(text, contraction) {
				return len(contraction)
			}
		}
	}
	word := strings.TrimPrefix(text, " ")
	first, _ := utf8.DecodeRuneInString(word)
	if class := classOf(first); word != "" && class != spaceClass {
		return len(text) - len(strings.TrimLeftFunc(word, func(r rune) bool { return classOf(r) == class }))
	}
	n := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	if _, last := utf8.DecodeLastRuneInString(text[:n]); n < len(text) && last < n {
		return n - last
	}
	return n
}

type runeClass int

const (
	spaceClass runeClass = iota
	letterClass
	numberClass
	signClass
)

func classOf(r rune) runeClass {
	switch {
	case unicode.IsLetter(r):
		return letterClass
	case unicode.IsSpace(r):
		return spaceClass
	case unicode.IsNumber(r):
		return numberClass
	default:
		return signClass
	}
}

// byteSpellings holds the character that stands for each byte in a byte-level vocabulary. Visible Latin-1 characters
// stand for themselves, and the other bytes take the characters from U+0100 on.
var byteSpellings = func() (spellings [256]rune) {
	next := rune(0x100)
	for c := range rune(256) {
		if '!' <= c && c <= '~' || c >= 0xA1 && c != 0xAD {
			spellings[c] = c
		} else {
			spellings[c] = next
			next++
		}
	}
	return spellings
}()

// spellBytes writes word as a byte-level vocabulary does.
func spellBytes(word string) string {
	var out strings.Builder
	out.Grow(2 * len(word))
	for i := range len(word) {
		out.WriteRune(byteSpellings[word[i]])
	}
	return out.String()
}
