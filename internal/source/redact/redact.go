// Package redact replaces secrets in the text of a file.
//
// It has a short list of rules that rarely hit ordinary code: private keys, tokens of well-known shapes, passwords in URLs,
// and literal values given to names like "password". It is a safety net, and finds no secret that looks like anything else.
package redact

import (
	"bytes"
	"encoding/binary"
)

// Marker takes the place of each secret.
const Marker = "[REDACTED]"

// Secrets returns text with its secrets replaced by Marker, or text itself if it has none. No line is added or removed.
// The file's name tells whether it is configuration, where a literal needs no quotes. The time taken is linear in the text.
func Secrets(name string, text []byte) []byte {
	s := scanner{text: text, config: isConfig(name)}
	for at := nextCandidate(text, 0); at >= 0; at = nextCandidate(text, max(at+1, s.copied)) {
		for _, r := range filter.rules[filter.slots[slot(text[at:])]] {
			if at >= s.copied && r.startsAt(text[at:]) {
				r.apply(&s, at)
			}
		}
	}
	if s.out == nil {
		return text
	}
	return append(s.out, text[s.copied:]...)
}

// A scanner makes one pass over a text.
type scanner struct {
	text     []byte
	config   bool
	out      []byte // text[:copied], redacted
	copied   int
	valueEnd int // where the last assignment's value ended; no other assignment is sought before it
}

// redact replaces text[start:end], which lies on one line and after all that was replaced so far.
func (s *scanner) redact(start, end int) {
	s.out = append(append(s.out, s.text[s.copied:start]...), Marker...)
	s.copied = end
}

// span returns where the run of bytes from set that starts at from ends.
func (s *scanner) span(from int, set *byteSet) int {
	for from < len(s.text) && set[s.text[from]] {
		from++
	}
	return from
}

// byteAt returns 0 outside the text.
func (s *scanner) byteAt(i int) byte {
	if i < 0 || i >= len(s.text) {
		return 0
	}
	return s.text[i]
}

func (s *scanner) hasAt(i int, prefix string) bool {
	return i >= 0 && i+len(prefix) <= len(s.text) && string(s.text[i:i+len(prefix)]) == prefix
}

// A rule is applied wherever its literal occurs.
type rule struct {
	literal  string // of three bytes or more
	foldCase bool
	apply    func(s *scanner, at int)
}

func (r rule) startsAt(text []byte) bool {
	if len(text) < len(r.literal) {
		return false
	}
	text = text[:len(r.literal)]
	return string(text) == r.literal || r.foldCase && bytes.EqualFold(text, []byte(r.literal))
}

// A literalFilter finds the rules whose literal may start at a place in the text, with one look-up.
type literalFilter struct {
	slots [1 << slotBits]uint8 // indexes into rules; 0 for none
	rules [][]rule
}

const slotBits = 14

var filter = newFilter()

func newFilter() *literalFilter {
	all := []rule{
		{literal: privateKeyLabel, apply: (*scanner).privateKey},
		{literal: "://", apply: (*scanner).urlPassword},
	}
	for _, shape := range tokenShapes {
		all = append(all, rule{literal: shape.prefix, apply: shape.apply})
	}
	for _, word := range secretWords {
		all = append(all, rule{literal: word.text, foldCase: true, apply: word.apply})
	}
	f := &literalFilter{rules: [][]rule{nil}}
	for _, r := range all {
		index := &f.slots[slot([]byte(r.literal+" "))]
		if *index == 0 {
			*index, f.rules = uint8(len(f.rules)), append(f.rules, nil)
		}
		f.rules[*index] = append(f.rules[*index], r)
	}
	return f
}

// slot hashes the first three of at least four bytes, blind to case.
func slot(text []byte) uint32 {
	return (binary.LittleEndian.Uint32(text) | 0x202020) << 8 * 0x9e3779b1 >> (32 - slotBits)
}

// nextCandidate returns the first place at or after from where some rule's literal may start, or -1.
func nextCandidate(text []byte, from int) int {
	slots := &filter.slots
	for at := from; at+4 <= len(text); at++ {
		if slots[slot(text[at:at+4])] != 0 {
			return at
		}
	}
	return -1
}

type byteSet [256]bool

func setOf(members string) *byteSet {
	var set byteSet
	for i := range len(members) {
		set[members[i]] = true
	}
	return &set
}

func setWithout(others string) *byteSet {
	set := setOf(others)
	for c := range set {
		set[c] = !set[c]
	}
	return set
}

const (
	digits       = "0123456789"
	upperLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	lowerLetters = "abcdefghijklmnopqrstuvwxyz"
	alphanumeric = digits + upperLetters + lowerLetters
)
