package sketch

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/codenavi/codenavi/internal/outline"
)

// A dialect is all that this package knows of a language.
type dialect struct {
	// literals are tried in order, so a long opener goes before its prefixes.
	literals []literal
	heredoc  pattern // matches at "<<"; its group is the word that ends the document
	rules    []rule

	// These say how lines start.
	directives words // stand outside the indentation, as #if does
	attributes words // belong to the declaration below
	docs       words // document the declaration below
	innerDocs  words // document the declaration around them
	closers    words // end a block at its own indentation, as "}" does
	joiners    words // carry a block on at its own indentation, as "{" does

	bodies     words // end a signature, outside brackets
	wrappers   words // carry a signature over a line end that they stand next to
	reserved   words // are never names
	statements words // start no declaration

	visibility outline.Visibility // where no modifier gives one
	modifiers  map[string]outline.Visibility

	clauses   bool // neighbouring functions of one name are one symbol
	foldsCase bool // rules and words are matched against the text in lower case
}

// A rule tells the first line of a declaration.
type rule struct {
	// hints spare most lines the pattern: a line must hold one of them, if there are any.
	hints words
	// pattern has the group "name". It may have "owner", and "kind", a keyword that replaces kind.
	pattern pattern
	kind    outline.Kind
	place   place
	wraps   bool // the pattern sees the next line too
	endless bool // the declaration lasts until the next such, as a Perl package does
}

// A place is where a rule applies.
type place uint8

const (
	anywhere place = iota
	notLocal       // at the top, or directly in a type or module
	inType         // directly in a type
	inValue        // directly in a variable
	atTop
)

// keywords gives the kind that a rule's "kind" group stands for. Any other word leaves the rule's own.
var keywords = map[string]outline.Kind{
	"struct": outline.Struct, "union": outline.Struct, "enum": outline.Enum, "trait": outline.Trait, "mixin": outline.Trait,
	"interface": outline.Interface, "protocol": outline.Interface, "service": outline.Interface, "defprotocol": outline.Interface,
	"typealias": outline.TypeAlias, "associatedtype": outline.TypeAlias, "type": outline.TypeAlias,
	"macro": outline.Macro, "defmacro": outline.Macro, "defmacrop": outline.Macro, "const": outline.Constant,
}

// A pattern is a regular expression for the start of a text, compiled when first used.
type pattern func() *regexp.Regexp

func starting(expression string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + expression + `)`) })
}

type words [][]byte

func list(spaced string) words { return bytes.Fields([]byte(spaced)) }

// start reports whether text starts with one of the words, and not with a longer word.
func (w words) start(text []byte) bool {
	for _, word := range w {
		n := len(word)
		if len(text) >= n && text[0] == word[0] && bytes.HasPrefix(text, word) && (n == len(text) || !isWord(word[n-1]) || !isWord(text[n])) {
			return true
		}
	}
	return false
}

func (w words) end(text []byte) bool {
	for _, word := range w {
		if bytes.HasSuffix(text, word) {
			return true
		}
	}
	return false
}

func (w words) within(text []byte) bool {
	for _, word := range w {
		if bytes.Contains(text, word) {
			return true
		}
	}
	return false
}

func isWord(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || b >= 0x80
}

func isOneOf(b byte, set string) bool { return strings.IndexByte(set, b) >= 0 }
