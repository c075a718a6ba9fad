package passage

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/codenavi/codenavi/internal/words"
)

// A counter finds the telling words of the chunks of one file.
type counter struct {
	byIdentifier map[string][]string
	counts       map[string]int
}

func newCounter() *counter {
	return &counter{byIdentifier: map[string][]string{}, counts: map[string]int{}}
}

// telling returns the distinct words of text that may say what it is about, the most telling first.
// With no statistics of the codebase to go by, those are the ones that are repeated, and long.
func (c *counter) telling(text []byte) []string {
	clear(c.counts)
	var found []string
	for _, identifier := range words.Identifiers(text) {
		for _, word := range c.wordsOf(identifier) {
			if c.counts[word]++; c.counts[word] == 1 {
				found = append(found, word)
			}
		}
	}
	type weighed struct {
		word   string
		weight int
	}
	ranked := make([]weighed, len(found))
	for i, word := range found {
		ranked[i] = weighed{word, (1 + min(c.counts[word], 4)) * min(len(word), 8)}
	}
	slices.SortStableFunc(ranked, func(a, b weighed) int { return cmp.Compare(b.weight, a.weight) })
	for i, r := range ranked {
		found[i] = r.word
	}
	return found
}

func (c *counter) wordsOf(identifier []byte) []string {
	list, ok := c.byIdentifier[string(identifier)]
	if !ok {
		list = slices.DeleteFunc(words.Split(string(identifier)), saysLittle)
		c.byIdentifier[string(identifier)] = list
	}
	return list
}

func saysLittle(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return len(word) < 3 || len(word) > 24 || unicode.IsDigit(first) || words.IsFiller(word) || words.IsKeyword(word)
}
