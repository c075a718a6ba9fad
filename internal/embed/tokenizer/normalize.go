package tokenizer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type normalizer func(text string) string

// normalizerSpec has the fields of every supported normalizer in tokenizer.json.
type normalizerSpec struct {
	Type        string            `json:"type"`
	Normalizers []*normalizerSpec `json:"normalizers"`

	CleanText    bool  `json:"clean_text"`
	Chinese      bool  `json:"handle_chinese_chars"`
	StripAccents *bool `json:"strip_accents"` // if absent, as Lowercase
	Lowercase    bool  `json:"lowercase"`

	Charmap    []byte      `json:"precompiled_charsmap"`
	Pattern    patternSpec `json:"pattern"`
	Content    string      `json:"content"`
	Prepend    string      `json:"prepend"`
	StripLeft  bool        `json:"strip_left"`
	StripRight bool        `json:"strip_right"`
}

func (s *normalizerSpec) build() (normalizer, error) {
	if s == nil {
		return func(text string) string { return text }, nil
	}
	switch s.Type {
	case "BertNormalizer":
		return s.bert, nil
	case "Lowercase":
		return lower, nil
	case "NFC":
		return norm.NFC.String, nil
	case "NFD":
		return norm.NFD.String, nil
	case "NFKC":
		return norm.NFKC.String, nil
	case "NFKD":
		return norm.NFKD.String, nil
	case "StripAccents":
		return func(text string) string { return strings.Map(dropMark, text) }, nil
	case "Strip":
		return s.strip, nil
	case "Prepend":
		return s.prepend, nil
	case "Replace":
		p, err := s.Pattern.compile()
		return func(text string) string { return p.replace(text, s.Content) }, err
	case "Precompiled":
		c, err := newCharmap(s.Charmap)
		return c.normalize, err
	case "Sequence":
		return s.sequence()
	default:
		return nil, unsupported("normalizer", s.Type)
	}
}

func (s *normalizerSpec) sequence() (normalizer, error) {
	steps := make([]normalizer, len(s.Normalizers))
	for i, spec := range s.Normalizers {
		var err error
		if steps[i], err = spec.build(); err != nil {
			return nil, err
		}
	}
	return func(text string) string {
		for _, step := range steps {
			text = step(text)
		}
		return text
	}, nil
}

func (s *normalizerSpec) strip(text string) string {
	if s.StripLeft {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	if s.StripRight {
		text = strings.TrimRightFunc(text, unicode.IsSpace)
	}
	return text
}

func (s *normalizerSpec) prepend(text string) string {
	if text == "" {
		return ""
	}
	return s.Prepend + text
}

func (s *normalizerSpec) bert(text string) string {
	out := make([]byte, 0, len(text))
	ascii := true
	for _, r := range text {
		switch {
		case ' ' <= r && r <= '~':
			out = append(out, byte(r))
		case s.CleanText && isControl(r):
		case s.CleanText && unicode.IsSpace(r):
			out = append(out, ' ')
		case s.Chinese && isIdeograph(r):
			out, ascii = append(utf8.AppendRune(append(out, ' '), r), ' '), false
		default:
			out, ascii = utf8.AppendRune(out, r), false
		}
	}
	text = string(out)
	stripAccents := s.Lowercase
	if s.StripAccents != nil {
		stripAccents = *s.StripAccents
	}
	if stripAccents && !ascii {
		text = strings.Map(dropAccent, norm.NFD.String(text))
	}
	if s.Lowercase {
		text = lower(text)
	}
	return text
}

// lower applies Unicode's full lower-case mapping, which differs from Go's simple one in a single letter.
func lower(text string) string { return strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307")) }

func dropAccent(r rune) rune {
	if r >= utf8.RuneSelf && unicode.Is(unicode.Mn, r) {
		return -1
	}
	return r
}

func dropMark(r rune) rune {
	if unicode.IsMark(r) {
		return -1
	}
	return r
}

func isControl(r rune) bool {
	return r != '\t' && r != '\n' && r != '\r' && (r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co))
}

// isIdeograph reports whether BERT takes r for a word of its own. These are its ranges, not Unicode's.
func isIdeograph(r rune) bool {
	return 0x4E00 <= r && r <= 0x9FFF || 0x3400 <= r && r <= 0x4DBF || 0xF900 <= r && r <= 0xFAFF ||
		0x20000 <= r && r <= 0x2A6DF || 0x2A700 <= r && r <= 0x2B81F || 0x2B920 <= r && r <= 0x2CEAF || 0x2F800 <= r && r <= 0x2FA1F
}
