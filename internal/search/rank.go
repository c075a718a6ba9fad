package search

import (
	"cmp"
	"slices"

	"github.com/codenavi/codenavi/internal/outline"
)

// A Hit is a chunk that answers a query.
type Hit struct {
	File
	Chunk outline.Chunk
	// Score is from 0 to 1, and comparable only with the other hits of the same search.
	Score   float32
	Signals Signals
}

// Signals are the evidence for a hit. Each is from 0 to 1.
type Signals struct {
	Keywords   float32 // BM25F, against the best candidate's
	Meaning    float32 // the cosine, against the best candidate's
	Name       float32 // how much a name that the chunk declares and the query say the same
	Definition float32 // 1 if the chunk defines a name that the query gives
	File       float32 // the evidence in the whole file, against the best file's
}

func (s Signals) dot(w Signals) float32 {
	return s.Keywords*w.Keywords + s.Meaning*w.Meaning + s.Name*w.Name + s.Definition*w.Definition + s.File*w.File
}

// The worth of each signal. Each set sums to 1.
var (
	proseWeights = Signals{Keywords: 0.40, Meaning: 0.22, Name: 0.10, Definition: 0.12, File: 0.16}
	nameWeights  = Signals{Keywords: 0.30, Meaning: 0.05, Name: 0.10, Definition: 0.45, File: 0.10}
)

const (
	// The least candidates that each kind of retrieval puts forward.
	keywordCandidates = 120
	vectorCandidates  = 60
	// repeatShare scales a hit's score for each better hit in its file, so that a few hits show several places.
	repeatShare = 0.8
)

// A candidate is a hit that is still being scored.
type candidate struct {
	Hit
	ref chunkRef
}

// Rank returns at most limit chunks that answer a query, the best first.
func (s *Scope) Rank(q Query, limit int) []Hit {
	r := s.read(q.Text)
	keywords := s.scoreKeywords(r.terms)
	defer keywords.release()

	found := s.bestByKeywords(keywords, &r.priors, max(keywordCandidates, 3*limit))
	if q.Vector != nil {
		found = append(found, s.nearest(q.Vector, &r.priors, max(vectorCandidates, limit))...)
	}
	refs := make([]chunkRef, len(found))
	for i, f := range found {
		refs[i] = f.Item
	}
	slices.SortFunc(refs, compareChunks)
	var candidates []candidate
	for _, ref := range slices.Compact(refs) {
		f := ref.file()
		candidates = append(candidates, candidate{Hit{File: f, Chunk: f.Outline.Chunks[ref.inFile()]}, ref})
	}

	weights := proseWeights
	if r.isName {
		weights = nameWeights
	}
	noteKeywords(candidates, keywords)
	noteMeaning(candidates, q.Vector)
	noteNames(candidates, r)
	noteFiles(candidates, weights)

	hits := make([]Hit, len(candidates))
	for i, c := range candidates {
		c.Score = c.Signals.dot(weights) * r.priors[c.Role] / slices.Max(r.priors[:])
		hits[i] = c.Hit
	}
	spread(hits)
	return hits[:min(limit, len(hits))]
}

// spread sorts hits by score, after marking down those that repeat a file. Equal hits keep their order.
func spread(hits []Hit) {
	byScore := func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) }
	slices.SortStableFunc(hits, byScore)
	shares := map[File]float32{}
	for i := range hits {
		share := cmp.Or(shares[hits[i].File], 1)
		hits[i].Score *= share
		shares[hits[i].File] = share * repeatShare
	}
	slices.SortStableFunc(hits, byScore)
}
