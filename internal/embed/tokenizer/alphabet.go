package tokenizer

import (
	"fmt"
	"slices"
)

// An alphabet gives the tokens that a word starts as, before any merge: one for each character.
type alphabet struct {
	letters     map[rune]int32
	bytes       [256]int32 // each byte's token or noToken; they spell a character that letters lacks
	unknown     int32      // for a character that cannot be spelled; noToken drops it
	fuseUnknown bool
}

func newAlphabet(s *modelSpec, vocabulary map[string]int32) (alphabet, error) {
	a := alphabet{letters: make(map[rune]int32), unknown: noToken, fuseUnknown: s.FuseUnknown}
	for token, id := range vocabulary {
		if runes := []rune(token); len(runes) == 1 {
			a.letters[runes[0]] = id
		}
	}
	for c := range a.bytes {
		id, ok := vocabulary[fmt.Sprintf("<0x%02X>", c)]
		if !ok || !s.ByteFallback {
			id = noToken
		}
		a.bytes[c] = id
	}
	if s.Unknown != "" {
		var ok bool
		if a.unknown, ok = vocabulary[s.Unknown]; !ok {
			return alphabet{}, fmt.Errorf("the tokenizer's vocabulary lacks its unknown token %q", s.Unknown)
		}
	}
	return a, nil
}

func (a *alphabet) appendWord(ids []int32, word string) []int32 {
	start := len(ids)
	for _, r := range word {
		if id, ok := a.letters[r]; ok {
			ids = append(ids, id)
			continue
		}
		spelling := []byte(string(r))
		switch {
		case !slices.ContainsFunc(spelling, func(c byte) bool { return a.bytes[c] == noToken }):
			for _, c := range spelling {
				ids = append(ids, a.bytes[c])
			}
		case a.unknown == noToken, a.fuseUnknown && len(ids) > start && ids[len(ids)-1] == a.unknown:
		default:
			ids = append(ids, a.unknown)
		}
	}
	return ids
}
