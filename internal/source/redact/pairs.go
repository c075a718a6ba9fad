package redact

import (
	"bytes"
	"slices"
)

// These are the ways to give a name a value that are no assignment in the file's own language.

var (
	betweenFields = setOf(" \t\n\"',")
	nameByte      = setOf(alphanumeric + "_-.")
	pairByte      = setWithout(" \t\n\"'`&;,\\()[]{}<>")
)

// setters may stand before a variable's name in a script.
var setters = []string{"", "export", "set", "SET", "ENV", "ARG"}

// valueField moves on from a name to the field that holds its value, as in key="Password" value="..." or a Kubernetes env list.
// If there is none, it stays.
func (s *scanner) valueField(wordStart, wordEnd int) (start, end int) {
	const field = "value"
	if next := s.span(wordEnd, betweenFields); s.config && next > wordEnd && s.hasAt(next, field) {
		return next, next + len(field)
	}
	return wordStart, wordEnd
}

// nextArgument finds the literal that follows a variable's name in a call, as in define('DB_PASSWORD', '...').
func (s *scanner) nextArgument(wordStart, wordEnd int) (start, end int, ok bool) {
	if !quotes[s.byteAt(wordEnd)] || s.byteAt(wordEnd+1) != ',' || !isUpper(s.text[wordStart:wordEnd]) {
		return 0, 0, false
	}
	open := s.span(wordEnd+2, blanks)
	if before, _ := s.nameBefore(wordEnd); !quotes[s.byteAt(open)] || !bytes.HasSuffix(bytes.TrimRight(before, " \"'"), []byte("(")) {
		return 0, 0, false
	}
	end, ok = s.closingQuote(open)
	return open + 1, end, ok && looksMadeUp(s.text[open+1:end])
}

// pairValue finds the value of name=value in code or prose, where that is part of a URL, a connection string or a script.
func (s *scanner) pairValue(wordEnd, start int) (_, end int, ok bool) {
	end = s.span(start, pairByte)
	s.valueEnd = end
	if next := s.byteAt(end); next == '(' || next == '[' || next == ',' || !looksMadeUp(s.text[start:end]) {
		return 0, 0, false
	}
	before, name := s.nameBefore(wordEnd)
	lead := bytes.TrimSpace(before)
	if isUpper(name) && slices.Contains(setters, string(lead)) {
		return start, end, true
	} else if len(lead) == 0 {
		return 0, 0, false
	}
	last := before[len(before)-1]
	previous := lead[bytes.LastIndexAny(lead, " \t")+1:]
	followsPair := last == ' ' && nameByte[lead[len(lead)-1]] && bytes.Contains(previous, []byte("="))
	return start, end, last == '?' || last == '&' || quotes[last] || followsPair
}

// nameBefore returns the name that ends at end, and what comes before it on its line.
func (s *scanner) nameBefore(end int) (before, name []byte) {
	line := s.lineBefore(end)
	start := len(line)
	for start > 0 && nameByte[line[start-1]] {
		start--
	}
	return line[:start], line[start:]
}

func isUpper(name []byte) bool { return !bytes.ContainsAny(name, lowerLetters) }

// looksMadeUp tells a secret from a name or an expression, where its place does not.
func looksMadeUp(value []byte) bool {
	const shortest = 8
	return len(value) >= shortest && bytes.ContainsAny(value, digits) && !isUpper(value) && !bytes.Contains(value, []byte("."))
}
