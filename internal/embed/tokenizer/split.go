package tokenizer

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A splitter yields the words of text until yield returns false, and reports whether it reached the end.
// Neither text nor any word is empty.
type splitter func(text string, yield func(word string) bool) bool

// splitterSpec has the fields of every supported pre-tokenizer in tokenizer.json.
type splitterSpec struct {
	Type  string          `json:"type"`
	Steps []*splitterSpec `json:"pretokenizers"`

	AddPrefixSpace *bool `json:"add_prefix_space"`
	UseRegex       *bool `json:"use_regex"`

	Replacement   string `json:"replacement"`
	PrependScheme string `json:"prepend_scheme"`
	Split         *bool  `json:"split"`

	Pattern  patternSpec `json:"pattern"`
	Behavior string      `json:"behavior"`
	Invert   bool        `json:"invert"`

	IndividualDigits bool `json:"individual_digits"`
}

// orTrue reads an option that is on unless it is turned off.
func orTrue(option *bool) bool { return option == nil || *option }

func (s *splitterSpec) build() (splitter, error) {
	if s == nil {
		return keepWhole, nil
	}
	switch s.Type {
	case "BertPreTokenizer":
		return splitBert, nil
	case "ByteLevel":
		return s.splitByteLevel, nil
	case "WhitespaceSplit":
		return splitAtSpace, nil
	case "Metaspace":
		if s.Replacement == "" || s.PrependScheme == "first" {
			return nil, unsupported("pre-tokenizer", "Metaspace with prepend_scheme first or no replacement")
		}
		return s.splitMetaspace, nil
	case "Digits":
		digits := patternSpec{Regex: `\p{N}+`}
		if s.IndividualDigits {
			digits.Regex = `\p{N}`
		}
		return splitByPattern(digits, "Isolated", false)
	case "Split":
		return splitByPattern(s.Pattern, s.Behavior, s.Invert)
	case "Sequence":
		return s.sequence()
	default:
		return nil, unsupported("pre-tokenizer", s.Type)
	}
}

// sequence lets each step split the words of the one before.
func (s *splitterSpec) sequence() (splitter, error) {
	all := keepWhole
	for _, spec := range s.Steps {
		step, err := spec.build()
		if err != nil {
			return nil, err
		}
		earlier := all
		all = func(text string, yield func(string) bool) bool {
			return earlier(text, func(word string) bool { return step(word, yield) })
		}
	}
	return all, nil
}

func keepWhole(text string, yield func(string) bool) bool { return yield(text) }

func splitAtSpace(text string, yield func(string) bool) bool {
	for word := range strings.FieldsSeq(text) {
		if !yield(word) {
			return false
		}
	}
	return true
}

// splitMetaspace writes spaces as SentencePiece's visible mark, with which each word then begins.
func (s *splitterSpec) splitMetaspace(text string, yield func(string) bool) bool {
	mark := s.Replacement
	text = strings.ReplaceAll(text, " ", mark)
	if orTrue(s.AddPrefixSpace) && s.PrependScheme != "never" && !strings.HasPrefix(text, mark) {
		text = mark + text
	}
	for orTrue(s.Split) {
		next := strings.Index(text[1:], mark) + 1
		if next == 0 {
			break
		}
		if !yield(text[:next]) {
			return false
		}
		text = text[next:]
	}
	return yield(text)
}

// splitByPattern cuts at the pattern's matches. behavior says what becomes of them or, if inverted, of the text between them.
func splitByPattern(spec patternSpec, behavior string, invert bool) (splitter, error) {
	// words is given a text and the place of its first match, and returns the words up to the match's end.
	var words func(text string, start, end int) [2]string
	switch {
	case behavior == "Isolated":
		words = func(text string, start, end int) [2]string { return [2]string{text[:start], text[start:end]} }
	case behavior == "Removed" && invert:
		words = func(text string, start, end int) [2]string { return [2]string{text[start:end]} }
	case behavior == "Removed":
		words = func(text string, start, _ int) [2]string { return [2]string{text[:start]} }
	case behavior == "MergedWithPrevious" && !invert:
		words = func(text string, _, end int) [2]string { return [2]string{text[:end]} }
	default:
		return nil, unsupported("pre-tokenizer", "Split with behavior "+behavior)
	}
	p, err := spec.compile()
	return func(text string, yield func(string) bool) bool {
		for text != "" {
			start, end := p.find(text)
			for _, word := range words(text, start, end) {
				if word != "" && !yield(word) {
					return false
				}
			}
			text = text[end:]
		}
		return true
	}, err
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
