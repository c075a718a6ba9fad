package tokenizer

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// wordPiece cuts a word into the longest known pieces, from the left. A word that cannot be cut is one unknown token.
type wordPiece struct {
	first        map[string]int32
	later        map[string]int32 // the pieces that continue a word, without their mark
	longest      int              // bytes in the longest piece
	unknown      int32
	maxWordRunes int
}

func newWordPiece(s *modelSpec) (model, error) {
	vocabulary, err := parseVocabulary[map[string]int32](s)
	if err != nil {
		return nil, err
	}
	unknown, ok := vocabulary[s.Unknown]
	if !ok {
		return nil, fmt.Errorf("the tokenizer's vocabulary lacks its unknown token %q", s.Unknown)
	}
	w := &wordPiece{first: vocabulary, later: make(map[string]int32), unknown: unknown, maxWordRunes: s.MaxWordRunes}
	for piece, id := range vocabulary {
		w.longest = max(w.longest, len(piece))
		if rest, ok := strings.CutPrefix(piece, s.Continuation); ok {
			w.later[rest] = id
		}
	}
	return w, nil
}

func (w *wordPiece) appendWord(ids []int32, word string) []int32 {
	if len(word) > w.maxWordRunes && utf8.RuneCountInString(word) > w.maxWordRunes {
		return append(ids, w.unknown)
	}
	start := len(ids)
	for pieces := w.first; word != ""; pieces = w.later {
		id, n := longestPiece(pieces, word[:min(len(word), w.longest)])
		if n == 0 {
			return append(ids[:start], w.unknown)
		}
		ids, word = append(ids, id), word[n:]
	}
	return ids
}

// longestPiece need not mind where characters end: every piece is valid UTF-8, so none matches part of one.
func longestPiece(pieces map[string]int32, text string) (id int32, n int) {
	for n = len(text); n > 0; n-- {
		if id, ok := pieces[text[:n]]; ok {
			return id, n
		}
	}
	return 0, 0
}
