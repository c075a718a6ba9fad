package tokenizer

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A splitter yields the words of text until yield returns false, and reports whether it reached the end.
type splitter func(text string, yield func(word string) bool) bool

// splitterSpec has the fields of every supported pre-tokenizer in tokenizer.json.
type splitterSpec struct {
	Type           string `json:"type"`
	AddPrefixSpace *bool  `json:"add_prefix_space"`
	UseRegex       *bool  `json:"use_regex"`
}

// orTrue reads an option that is on unless it is turned off.
func orTrue(option *bool) bool { return option == nil || *option }

// byteLevel reports whether the model's vocabulary spells bytes rather than characters.
func (s *splitterSpec) byteLevel() bool { return s.Type == "ByteLevel" }

func (s *splitterSpec) build() (splitter, error) {
	if s == nil {
		return nil, unsupported("pre-tokenizer", "null")
	}
	switch s.Type {
	case "BertPreTokenizer":
		return splitBert, nil
	case "ByteLevel":
		if !orTrue(s.UseRegex) {
			return nil, unsupported("pre-tokenizer", "ByteLevel without use_regex")
		}
		return s.splitByteLevel, nil
	default:
		return nil, unsupported("pre-tokenizer", s.Type)
	}
}

// splitBert drops white space and makes each punctuation mark a word.
func splitBert(text string, yield func(string) bool) bool {
	start := 0
	for i, r := range text {
		space := unicode.IsSpace(r)
		if !space && !isPunctuation(r) {
			continue
		}
		end := i + utf8.RuneLen(r)
		if start < i && !yield(text[start:i]) || !space && !yield(text[i:end]) {
			return false
		}
		start = end
	}
	return start == len(text) || yield(text[start:])
}

func isPunctuation(r rune) bool {
	if r < utf8.RuneSelf {
		return '!' <= r && r <= '~' && !isASCIILetter(byte(r)) && (r < '0' || r > '9')
	}
	return unicode.IsPunct(r)
}

func (s *splitterSpec) splitByteLevel(text string, yield func(string) bool) bool {
	if orTrue(s.AddPrefixSpace) && !strings.HasPrefix(text, " ") {
		text = " " + text
	}
	for text != "" {
		n := gpt2Word(text)
		if !yield(text[:n]) {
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
