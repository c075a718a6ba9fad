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
	blanks      = setOf(" \t")
	quotes      = setOf("\"'`")
	nameEnd     = setOf("\"'`]\\")
	restOfLine  = setWithout("\n")
	xmlText     = setWithout("\n<")
	shellWord   = setWithout("\n \t\"'`")
	listItem    = setWithout("\n \t\"'`;\\")
	flowItem    = setWithout("\n,}\"'")
	escapedText = setWithout("\n\"\\")
)

const escapedQuote = `\"`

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
	wordStart, wordEnd = s.valueField(wordStart, wordEnd)
	operator, next := s.operator(wordEnd)
	if operator == "" {
		return s.nextArgument(wordStart, wordEnd)
	}
	start = s.span(next, blanks)
	if strings.IndexByte("bru@", s.byteAt(start)) >= 0 && quotes[s.byteAt(start+1)] { // a raw or byte string
		start++
	}
	tight := next == wordEnd+1 && start == next
	switch {
	case operator == ">":
		start, end = s.bareValue(start, xmlText)
		return start, end, s.hasAt(s.valueEnd, "</")
	case quotes[s.byteAt(start)]:
		end, ok = s.closingQuote(start)
		return start + 1, end, ok
	case s.hasAt(start, escapedQuote): // code or JSON inside a string
		start += len(escapedQuote)
		end = s.span(start, escapedText)
		return start, end, s.hasAt(end, escapedQuote)
	case tight && operator == "=" && s.byteAt(wordStart-1) == ';': // in a connection string
		start, end = s.bareValue(start, listItem)
	case tight && operator == "=" && !s.config:
		return s.pairValue(wordEnd, start)
	case !s.config, s.byteAt(start) == '{', s.byteAt(start) == '[':
		return 0, 0, false
	case tight && operator == ":" && s.byteAt(wordStart-1) == ':': // one field of a longer name, such as an ARN
		return 0, 0, false
	case tight:
		start, end = s.bareValue(start, shellWord)
	case s.startsLine(wordStart) && !quotes[s.byteAt(wordEnd)]:
		start, end = s.bareValue(start, restOfLine)
	default: // one of several pairs on a line, or prose
		start, end = s.bareValue(start, flowItem)
		return start, end, !bytes.ContainsAny(s.text[start:end], " \t")
	}
	return start, end, true
}

// bareValue returns the value without quotes that is made of bytes from set, less any comment or separator after it.
func (s *scanner) bareValue(from int, set *byteSet) (start, end int) {
	s.valueEnd = s.span(from, set)
	text, _, _ := bytes.Cut(s.text[from:s.valueEnd], []byte(" #"))
	return from, from + len(bytes.TrimRight(text, " \t,;\\"))
}

// startsLine reports whether the name that holds text[at] is the first word of its line, after any list or comment mark.
func (s *scanner) startsLine(at int) bool {
	return !bytes.ContainsAny(bytes.TrimLeft(s.lineBefore(at), " \t-#;"), " \t{\"'")
}

// lineBefore returns what comes before text[at] on its line, or as much of that as could matter.
func (s *scanner) lineBefore(at int) []byte {
	const longest = 256
	before := s.text[max(0, at-longest):at]
	return before[bytes.LastIndexByte(before, '\n')+1:]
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
