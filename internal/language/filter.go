package language

import (
	"fmt"
	"strings"
)

// Filter returns the languages that a user means by name: a full name, an alias
// or a file extension, in any case. TypeScript includes TSX. A blank name means
// no filter, and gives nil.
func Filter(name string) ([]ID, error) {
	word := strings.ToLower(strings.TrimSpace(name))
	if word == "" {
		return nil, nil
	}
	word = strings.TrimLeft(word, "*.")
	if id, ok := added.Load().named(word); ok {
		return []ID{id}, nil
	}
	id, known := byUserName[word]
	switch {
	case id == TypeScript:
		return []ID{TypeScript, TSX}, nil
	case word == "h":
		return []ID{C, CPP}, nil
	case known:
		return []ID{id}, nil
	case word == string(Unknown):
		return []ID{Unknown}, nil
	}
	var names []string
	for _, id := range All() {
		names = append(names, string(id))
	}
	return nil, fmt.Errorf("unknown language %.40q: give a file extension, or one of %s", name, strings.Join(names, ", "))
}
