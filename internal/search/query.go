package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/vector"
	"github.com/codenavi/codenavi/internal/words"
)

// A Query asks for chunks by meaning.
type Query struct {
	Text string
	// Vector is the text's embedding. If it is nil, keywords alone decide.
	Vector vector.Vector
}

// A term is one of a query's terms that some chunk or path may have.
type term struct {
	text string
	// weight is how rare the term is, times how directly the query asked for it.
	weight float32
	// word is set for the term of a single word, as against that of several joined.
	word bool
}

const (
	// maxTerms bounds the work for a pasted text. Its rarest terms are kept.
	maxTerms = 48
	// partWeight is for the words inside an identifier, which the asker has also given whole.
	partWeight = 0.6
	// pairWeight is for two neighbouring words, which code may have joined into one name.
	pairWeight = 0.4
)

// A reading is what the ranker understands of a query.
type reading struct {
	terms []term
	// names are the folded identifiers that the asker seems to have copied from code.
	names []string
	// isName is set if the query is nothing but such a name, perhaps qualified.
	isName bool
	priors priors
}

func (s *Scope) read(text string) *reading {
	var identifiers []string
	for _, identifier := range words.Identifiers([]byte(text)) {
		identifiers = append(identifiers, string(identifier))
	}
	r := &reading{isName: len(strings.Fields(text)) == 1 && !strings.ContainsFunc(text, words.IsUnspaced), priors: priorsFor(words.Of(text))}
	topical := slices.DeleteFunc(slices.Clone(identifiers), func(word string) bool { return words.IsFiller(strings.ToLower(word)) })
	if len(topical) > 0 && !r.isName {
		identifiers = topical
	}

	asked := map[string]term{}
	ask := func(text string, weight float32, word bool) {
		asked[text] = term{text, max(weight, asked[text].weight), word || asked[text].word}
	}
	for i, identifier := range identifiers {
		terms := words.Terms(identifier)
		for j, t := range terms {
			if whole := j == len(terms)-1; whole {
				ask(t, 1, len(terms) == 1)
			} else {
				ask(t, partWeight, true)
			}
		}
		if r.isName || len(terms) > 1 {
			r.names = append(r.names, index.FoldName(identifier))
		}
		if i > 0 {
			ask(words.Stem(index.FoldName(identifiers[i-1]+identifier)), pairWeight, false)
		}
	}
	r.terms = s.weigh(asked)
	return r
}

// weigh applies BM25's inverse document frequency, and returns the weightiest terms in a fixed order.
func (s *Scope) weigh(asked map[string]term) []term {
	var terms []term
	for _, t := range asked {
		frequency, inPath := 0, false
		for _, p := range s.parts {
			frequency += p.Frequency(t.text)
			for file := range p.PathTerm(t.text) {
				if inPath = inPath || p.Live.Has(file); inPath {
					break
				}
			}
		}
		if frequency > 0 || inPath {
			t.weight *= float32(math.Log(1 + (float64(s.totals.Chunks-frequency)+0.5)/(float64(frequency)+0.5)))
			terms = append(terms, t)
		}
	}
	slices.SortFunc(terms, func(a, b term) int { return cmp.Or(cmp.Compare(b.weight, a.weight), strings.Compare(a.text, b.text)) })
	return terms[:min(len(terms), maxTerms)]
}
