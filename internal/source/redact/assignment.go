package redact

import (
	"bytes"
	"strings"
)

// A secretWord ends the name of something that holds a secret, as in DB_PASSWORD or clientSecret.
type secretWord struct {
	text string
	// ambiguous words also name harmless things, such as a parser's tokens. Their value must look random.
	ambiguous bool
}

var secretWords = func() []secretWord {
	words := []secretWord{
		{text: "password"}, {text: "passwd"}, {text: "passphrase"}, {text: "_pass"}, {text: "_pwd"}, {text: "secret"},
		{text: "secret_key_base"}, {text: "token", ambiguous: true},
	}
	for _, separator := range []string{"", "_", "-", "."} {
		for _, kind := range []string{"api", "secret", "access"} {
			words = append(words, secretWord{text: kind + separator + "key"})
		}
		for _, kind := range []string{"private", "account", "encryption", "signing"} {
			words = append(words, secretWord{text: kind + separator + "key", ambiguous: true})
		}
	}
	return words
}()

var (
	blanks     = setOf(" \t")
	quotes     = setOf("\"'`")
	nameEnd    = setOf("\"'`]\\")
	restOfLine = setWithout("\n")
	xmlText    = setWithout("\n<")
	shellWord  = setWithout("\n \t\"'`")
	listItem   = setWithout("\n \t\"'`;\\")
)

// stringTypes may stand between a name and its "=".
var stringTypes = []string{" string", ": string", ": String", ": str", ": &str", "[]"}

// apply redacts the literal value that is given to the name which ends in w.
func (w secretWord) apply(s *scanner, at int) {
	if at < s.valueEnd {
		return
	}
	start, end, ok := s.assignedValue(at, at+len(w.text))
	if !ok {
		return
	}
	s.valueEnd = end
	if isSecret(s.text[start:end], s.config, w.ambiguous) {
		s.redact(start, end)
	}
}

// assignedValue finds the literal after the word text[wordStart:wordEnd], without its quotes.
func (s *scanner) assignedValue(wordStart, wordEnd int) (start, end int, ok bool) {
	operator, next := s.operator(wordEnd)
	if operator == "" {
		return 0, 0, false
	}
	start = s.span(next, blanks)
	if strings.IndexByte("bru@", s.byteAt(start)) >= 0 && quotes[s.byteAt(start+1)] { // a raw or byte string
		start++
	}
	var value *byteSet
	switch tight := next == wordEnd+1 && start == next; {
	case operator == ">":
		value = xmlText
	case quotes[s.byteAt(start)]:
		end, ok = s.closingQuote(start)
		return start + 1, end, ok
	case operator == "=" && tight && s.byteAt(wordStart-1) == ';': // in a connection string
		value = listItem
	case !s.config:
		return 0, 0, false
	case tight:
		value = shellWord
	default:
		value = restOfLine
	}
	text := s.text[start:s.span(start, value)]
	s.valueEnd = start + len(text)
	if operator == ">" && !s.hasAt(s.valueEnd, "</") {
		return 0, 0, false
	}
	text, _, _ = bytes.Cut(text, []byte(" #"))
	return start, start + len(bytes.TrimRight(text, " \t,;\\")), true
}

// operator returns the assignment operator that follows the name ending at from, or "", and where it ends.
func (s *scanner) operator(from int) (operator string, end int) {
	if s.config && s.byteAt(from) == '>' {
		return ">", from + 1
	}
	for _, name := range stringTypes {
		if s.hasAt(from, name) && s.byteAt(s.span(from+len(name), blanks)) == '=' {
			from += len(name)
			break
		}
	}
	from = s.span(from, nameEnd)
	at := s.span(from, blanks)
	// In code, a colon after a space belongs to a conditional expression.
	if s.hasAt(at, "==") || s.hasAt(at, "::") || !s.config && at > from && s.hasAt(at, ": ") {
		return "", 0
	}
	for _, operator := range []string{":=", "=>", "=", ":"} {
		if s.hasAt(at, operator) {
			return operator, at + len(operator)
		}
	}
	return "", 0
}

// closingQuote finds the end, on the same line, of the string that opens at open.
func (s *scanner) closingQuote(open int) (end int, ok bool) {
	for end = open + 1; end < len(s.text) && s.text[end] != '\n'; end++ {
		if s.text[end] == s.text[open] {
			return end, true
		}
		if s.text[end] == '\\' && s.byteAt(end+1) != '\n' {
			end++
		}
	}
	return 0, false
}
