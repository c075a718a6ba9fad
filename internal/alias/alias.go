// Package alias finds the other names that a user's settings give to the words of a query.
package alias

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codenavi/codenavi/internal/words"
)

// A Table holds words and phrases with their other names. The zero Table is empty.
type Table struct{ entries []entry }

type entry struct {
	phrase string // folded
	names  []string
}

// NewTable returns the table of some phrases, none of which may be blank.
func NewTable(aliases map[string][]string) Table {
	var t Table
	for _, phrase := range slices.Sorted(maps.Keys(aliases)) {
		t.entries = append(t.entries, entry{fold(phrase), aliases[phrase]})
	}
	return t
}

// An Expansion is what a table makes of a query.
type Expansion struct {
	// Phrases are those of the table's that the query has, in lower case.
	Phrases []string
	// Names are their other names, each once.
	Names []string
}

// Expand looks for the table's phrases in a query, as whole words in any case. The names that it finds are not expanded in turn.
func (t Table) Expand(query string) (x Expansion) {
	if len(t.entries) == 0 {
		return x
	}
	query = fold(query)
	for _, e := range t.entries {
		if hasWhole(query, e.phrase) {
			x.Phrases, x.Names = append(x.Phrases, e.phrase), append(x.Names, e.names...)
		}
	}
	slices.Sort(x.Phrases)
	slices.Sort(x.Names)
	return Expansion{slices.Compact(x.Phrases), slices.Compact(x.Names)}
}

// NamesIn returns the names that some code has, however it joins or inflects their words: "log in" is in onLogIn and log_ins.
func (x Expansion) NamesIn(code string) (names []string) {
	text := stems(code)
	for _, name := range x.Names {
		if wanted := stems(name); strings.TrimSpace(wanted) != "" && strings.Contains(text, wanted) {
			names = append(names, name)
		}
	}
	return names
}

// stems returns the stem of each word of a text, between spaces.
func stems(text string) string {
	all := words.Of(text)
	for i, word := range all {
		all[i] = words.Stem(word)
	}
	return " " + strings.Join(all, " ") + " "
}

func fold(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }

func hasWhole(text, phrase string) bool {
	for from := 0; ; from++ {
		at := strings.Index(text[from:], phrase)
		if at < 0 {
			return false
		}
		if from += at; !insideWord(text, from) && !insideWord(text, from+len(phrase)) {
			return true
		}
	}
}

// insideWord reports whether an offset would cut a word in two. In a script without spaces, a word may end anywhere.
func insideWord(text string, offset int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:offset])
	after, _ := utf8.DecodeRuneInString(text[offset:])
	return words.InIdentifier(before) && words.InIdentifier(after) && !words.IsUnspaced(before) && !words.IsUnspaced(after)
}
