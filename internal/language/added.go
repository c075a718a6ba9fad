package language

import (
	"maps"
	"slices"
	"strings"
	"sync/atomic"
)

// additions are the languages and extensions that the user's grammars bring.
type additions struct {
	ids         []ID
	byExtension map[string]ID
}

var added atomic.Pointer[additions]

func init() { added.Store(&additions{}) }

// Extend adds languages to the table, each with its file extensions, in place of those that an earlier call added.
// They win over the table's own extensions. A program calls it as it starts, before it detects any language.
func Extend(extensions map[ID][]string) {
	a := &additions{ids: slices.Sorted(maps.Keys(extensions)), byExtension: map[string]ID{}}
	for _, id := range a.ids {
		for _, extension := range extensions[id] {
			a.byExtension[strings.ToLower(strings.TrimLeft(strings.TrimSpace(extension), "*."))] = id
		}
	}
	delete(a.byExtension, "")
	added.Store(a)
}

// InTable reports whether the language is known without Extend.
func (id ID) InTable() bool { return byID[id].id != "" }

// named returns the added language that has a word as its name or extension.
func (a *additions) named(word string) (ID, bool) {
	if slices.Contains(a.ids, ID(word)) {
		return ID(word), true
	}
	id, ok := a.byExtension[word]
	return id, ok && !ID(word).InTable()
}
