package search

import (
	"slices"
	"sync"

	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/topk"
)

// Keyword scores are BM25F: a term in a name or a header counts as so many more in the body.
const (
	saturation   = 1.2 // BM25's k1
	lengthEffect = 0.6 // BM25's b
	headerCount  = 1.5
	nameCount    = 3
	// shortestLength, as a share of the mean, stops a scrap of code from winning for having little else in it.
	shortestLength = 0.7

	// A term in the path adds this share of its weight to each of the file's chunks that match.
	folderShare   = 0.5
	fileNameShare = 1.0
)

// keywordScores holds the score of every chunk of a scope.
type keywordScores struct {
	buffer *[]float32
	byPart map[*part][]float32
}

var scoreBuffers = sync.Pool{New: func() any { return new([]float32) }}

// scoreKeywords returns scores that the caller must release.
func (s *Scope) scoreKeywords(terms []term) keywordScores {
	size := 0
	for _, p := range s.parts {
		size += p.ChunkCount()
	}
	buffer, _ := scoreBuffers.Get().(*[]float32)
	*buffer = slices.Grow((*buffer)[:0], size)[:size]
	clear(*buffer)

	scores, rest := keywordScores{buffer, map[*part][]float32{}}, *buffer
	meanLength := float32(s.totals.Terms+1) / float32(s.totals.Chunks+1)
	for _, p := range s.parts {
		scores.byPart[p], rest = rest[:p.ChunkCount()], rest[p.ChunkCount():]
		p.scoreText(scores.byPart[p], terms, meanLength)
		p.scorePaths(scores.byPart[p], terms)
	}
	return scores
}

func (k keywordScores) release() { scoreBuffers.Put(k.buffer) }

func (k keywordScores) of(c chunkRef) float32 { return k.byPart[c.part][c.n] }

func (p *part) scoreText(scores []float32, terms []term, meanLength float32) {
	for _, t := range terms {
		for chunk, o := range p.Term(t.text) {
			length := max(float32(p.Length(chunk))/meanLength, shortestLength)
			count := float32(o.Count()) / (1 - lengthEffect + lengthEffect*length)
			if o&index.InHeader != 0 {
				count += headerCount
			}
			if o&index.InName != 0 {
				count += nameCount
			}
			scores[chunk] += t.weight * count * (saturation + 1) / (count + saturation)
		}
	}
}

// scorePaths lets a file's first chunk stand for it even if no chunk matches.
func (p *part) scorePaths(scores []float32, terms []term) {
	for _, t := range terms {
		for file, o := range p.PathTerm(t.text) {
			bonus := t.weight * folderShare
			if o&index.InName != 0 {
				bonus = t.weight * fileNameShare
			}
			first, end := p.Chunks(file)
			for chunk := first; chunk < end; chunk++ {
				if scores[chunk] > 0 || chunk == first {
					scores[chunk] += bonus
				}
			}
		}
	}
}

// bestByKeywords returns the k chunks of the scope that score best once the priors are applied.
func (s *Scope) bestByKeywords(scores keywordScores, priors *priors, k int) []topk.Scored[chunkRef] {
	best := topk.New(k, compareChunks)
	for _, p := range s.parts {
		partScores := scores.byPart[p]
		for file := range p.admitted.All() {
			prior := priors[p.File(file).Role]
			for chunk, end := p.Chunks(file); chunk < end; chunk++ {
				if score := partScores[chunk]; score > 0 {
					best.Offer(chunkRef{p, chunk}, score*prior)
				}
			}
		}
	}
	return best.Sorted()
}
