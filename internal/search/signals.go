package search

import (
	"slices"

	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/vector"
	"github.com/codenavi/codenavi/internal/words"
)

// Each function here sets one or two of the Signals of every candidate. Candidates are in the order of their files.

func noteKeywords(candidates []candidate, scores keywordScores) {
	for i := range candidates {
		candidates[i].Signals.Keywords = scores.of(candidates[i].ref)
	}
	scaleToBest(candidates, func(s *Signals) *float32 { return &s.Keywords })
}

// noteMeaning gives a chunk that has no vector yet the mean of the chunks that keywords found,
// so that it neither gains nor loses by its place in the queue.
func noteMeaning(candidates []candidate, query vector.Vector) {
	var (
		sum, count float32
		waiting    []*candidate
	)
	for i := range candidates {
		c := &candidates[i]
		cosine, ok := c.ref.cosine(query)
		if !ok {
			waiting = append(waiting, c)
			continue
		}
		if c.Signals.Meaning = max(cosine-unrelated, 0); c.Signals.Keywords > 0 {
			sum, count = sum+c.Signals.Meaning, count+1
		}
	}
	for _, c := range waiting {
		c.Signals.Meaning = sum / max(count, 1)
	}
	scaleToBest(candidates, func(s *Signals) *float32 { return &s.Meaning })
}

func noteNames(candidates []candidate, r *reading) {
	weights, total := map[string]float32{}, float32(0)
	for _, t := range r.terms {
		if t.word {
			weights[t.text] = t.weight
			total += t.weight
		}
	}
	for i := range candidates {
		c := &candidates[i]
		for s, end := c.Outline.DeclaredIn(c.Chunk); s < end; s++ {
			symbol := &c.Outline.Symbols[s]
			worth := kindWorth(symbol.Kind) * substance(symbol)
			if total > 0 {
				c.Signals.Name = max(c.Signals.Name, worth*agreement(symbol.Name, weights, total))
			}
			if len(r.names) > 0 {
				c.Signals.Definition = max(c.Signals.Definition, worth*defines(&c.Outline, symbol, r))
			}
		}
	}
}

// kindWorth is how likely a symbol of some kind is to be what was meant by its name.
func kindWorth(kind outline.Kind) float32 {
	switch {
	case kind.IsCallable() || kind.IsType():
		return 1
	case kind == outline.Field:
		return 0.4
	}
	return 0.7
}

// substance marks down a declaration of one line, such as a prototype or a member of an interface: the work is done elsewhere.
func substance(symbol *outline.Symbol) float32 {
	if symbol.Lines.First == symbol.Lines.Last {
		return 0.5
	}
	return 1
}

// agreement multiplies the share of the query that a name covers by the share of the name that the query covers.
func agreement(name string, weights map[string]float32, total float32) float32 {
	split := words.Split(name)
	var covered, matched float32
	for _, word := range split {
		if weight, ok := weights[words.Stem(word)]; ok {
			covered, matched = covered+weight, matched+1
		}
	}
	return min(covered/total, 1) * matched / float32(max(len(split), 1))
}

// defines says how surely a symbol is one that the query names. In a qualified name, the last part is the one wanted.
func defines(o *outline.Outline, symbol *outline.Symbol, r *reading) float32 {
	name := index.FoldName(symbol.Name)
	switch last := len(r.names) - 1; {
	case !slices.Contains(r.names, name):
		return 0
	case !r.isName || last == 0:
		return 1
	case name != r.names[last]:
		return 0.3
	case index.FoldName(ownerOf(o, symbol)) == r.names[last-1]:
		return 1
	}
	return 0.7
}

// ownerOf returns the name of the type or module that a symbol belongs to, if any.
func ownerOf(o *outline.Outline, symbol *outline.Symbol) string {
	if symbol.Owner == "" && symbol.Parent != outline.None {
		return o.Symbols[symbol.Parent].Name
	}
	return symbol.Owner
}

// furtherChunks are the shares that a file's best chunks add to its evidence.
var furtherChunks = []float32{1, 0.5, 0.25, 0.125}

func noteFiles(candidates []candidate, weights Signals) {
	for start, end := 0, 0; start < len(candidates); start = end {
		var scores []float32
		for ; end < len(candidates) && candidates[end].File == candidates[start].File; end++ {
			scores = append(scores, candidates[end].Signals.dot(weights))
		}
		slices.Sort(scores)
		slices.Reverse(scores)
		var evidence float32
		for i, score := range scores[:min(len(scores), len(furtherChunks))] {
			evidence += score * furtherChunks[i]
		}
		for i := start; i < end; i++ {
			candidates[i].Signals.File = evidence
		}
	}
	scaleToBest(candidates, func(s *Signals) *float32 { return &s.File })
}

func scaleToBest(candidates []candidate, signal func(*Signals) *float32) {
	var best float32
	for i := range candidates {
		best = max(best, *signal(&candidates[i].Signals))
	}
	if best == 0 {
		return
	}
	for i := range candidates {
		*signal(&candidates[i].Signals) /= best
	}
}
