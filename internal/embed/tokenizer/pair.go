package tokenizer

import (
	"cmp"
	"slices"
)

// A pairTemplate lays out two texts and their special tokens. It is empty if the tokenizer has no such layout.
type pairTemplate []pairPart

// A pairPart is one of the two texts, or else special tokens.
type pairPart struct {
	text      string // "A" or "B", as in tokenizer.json
	special   []int32
	tokenType int32
}

// buildPair does not fail, because a model that reads single texts is sound without a layout for pairs.
func (s *templateSpec) buildPair() pairTemplate {
	if s == nil {
		return nil
	}
	start, end := []int32{s.Start.number}, []int32{s.End.number}
	switch s.Type {
	case "BertProcessing":
		return pairTemplate{{special: start}, {text: "A"}, {special: end}, {text: "B", tokenType: 1}, {special: end, tokenType: 1}}
	case "RobertaProcessing":
		return pairTemplate{{special: start}, {text: "A"}, {special: end}, {special: end}, {text: "B"}, {special: end}}
	case "TemplateProcessing":
		return s.statedPair()
	case "Sequence":
		adding := slices.DeleteFunc(slices.Clone(s.Processors), func(p *templateSpec) bool { return p == nil || p.Type == "ByteLevel" })
		if len(adding) == 1 {
			return adding[0].buildPair()
		}
	}
	return nil
}

func (s *templateSpec) statedPair() pairTemplate {
	var t pairTemplate
	var texts []string
	for _, item := range s.Pair {
		part := cmp.Or(item.Sequence, item.SpecialToken)
		if part == nil {
			return nil
		}
		if part == item.Sequence {
			t, texts = append(t, pairPart{text: part.Name, tokenType: part.TypeID}), append(texts, part.Name)
		} else if special, ok := s.SpecialTokens[part.Name]; ok {
			t = append(t, pairPart{special: special.IDs, tokenType: part.TypeID})
		} else {
			return nil
		}
	}
	if slices.Sort(texts); !slices.Equal(texts, []string{"A", "B"}) {
		return nil
	}
	return t
}

// EncodesPairs reports whether the tokenizer has a layout for two texts, which [Tokenizer.EncodePair] needs.
func (t *Tokenizer) EncodesPairs() bool { return len(t.pairs) > 0 }

// EncodePair returns the ids of two texts with their special tokens, at most limit in all, and the type of each token.
// The longer text loses its end first; neither is cut to less than half of the room.
func (t *Tokenizer) EncodePair(first, second string, limit int) (ids, types []int32) {
	room := limit
	for _, part := range t.pairs {
		room -= len(part.special)
	}
	a, b := t.longestFirst(first, second, max(room, 0))
	for _, part := range t.pairs {
		switch part.text {
		case "A":
			ids = append(ids, a...)
		case "B":
			ids = append(ids, b...)
		default:
			ids = append(ids, part.special...)
		}
		for len(types) < len(ids) {
			types = append(types, part.tokenType)
		}
	}
	return ids, types
}

// longestFirst returns the tokens of two texts, at most room in all.
func (t *Tokenizer) longestFirst(first, second string, room int) (a, b []int32) {
	// An odd token goes to the longer text, so both are read until the shorter one ends.
	for n := room + 1; ; n *= 4 {
		if a, b = t.tokens(first, n), t.tokens(second, n); min(len(a), len(b)) < n {
			break
		}
	}
	short := min(len(a), len(b), room/2)
	if len(a) > len(b) {
		return a[:min(len(a), room-short)], b[:short]
	}
	return a[:short], b[:min(len(b), room-short)]
}
