package tokenizer

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// patternSpec is a literal or a regular expression in tokenizer.json.
type patternSpec struct{ String, Regex string }

// A pattern finds text. No match is empty, and none depends on what precedes it.
type pattern struct {
	re *regexp.Regexp
	// spaceLookahead is set if the last group of re stands for [spaceTail].
	spaceLookahead bool
}

// spaceTail ends the expressions of GPT-2's heirs. It matches white space, less its last character if a word follows.
const spaceTail = `|\s+(?!\S)|\s+`

func (s patternSpec) compile() (pattern, error) {
	source := s.Regex
	if source == "" {
		source = regexp.QuoteMeta(s.String)
	}
	expr, lookahead := strings.CutSuffix(source, spaceTail)
	if lookahead {
		expr += `|(\s+)`
	}
	expr, ok := translate(expr)
	re, err := regexp.Compile(expr)
	if !ok || err != nil || re.MatchString("") {
		return pattern{}, unsupported("pattern", source)
	}
	return pattern{re, lookahead}, nil
}

// translate rewrites an Oniguruma expression, whose classes cover all of Unicode, for Go, whose classes are ASCII.
// It fails on anchors and on the classes that it has no equal for.
func translate(expr string) (string, bool) {
	classes := map[string]string{`\s`: `\t-\r\x{85}\p{Z}`, `\d`: `\p{Nd}`}
	var out strings.Builder
	inSet := false
	for _, item := range expressionItem.FindAllString(expr, -1) {
		class, isClass := classes[item]
		switch {
		case isClass && inSet:
			item = class
		case isClass:
			item = "[" + class + "]"
		case len(item) == 2 && item[0] == '\\' && strings.ContainsAny(item, "AbBDSwWzZ"), !inSet && (item == "^" || item == "$"):
			return "", false
		case item == "[" || item == "]":
			inSet = item == "["
		}
		out.WriteString(item)
	}
	return out.String(), true
}

// expressionItem matches one character of an expression, with its backslash if it has one.
var expressionItem = regexp.MustCompile(`(?s)\\?.`)

// find returns where the first match begins and ends. With no match, both are the length of text.
func (p pattern) find(text string) (start, end int) {
	match := p.re.FindStringSubmatchIndex(text)
	if match == nil {
		return len(text), len(text)
	}
	start, end = match[0], match[1]
	if p.spaceLookahead && match[len(match)-1] >= 0 && end < len(text) {
		if _, last := utf8.DecodeLastRuneInString(text[:end]); end-last > start {
			end -= last
		}
	}
	return start, end
}

func (p pattern) replace(text, with string) string {
	var out strings.Builder
	for text != "" {
		start, end := p.find(text)
		out.WriteString(text[:start])
		if start < end {
			out.WriteString(with)
		}
		text = text[end:]
	}
	return out.String()
}
