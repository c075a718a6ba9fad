package search

import (
	"github.com/codenavi/codenavi/internal/topk"
	"github.com/codenavi/codenavi/internal/vector"
)

// unrelated is the cosine below which a chunk is taken to have nothing to do with a query.
const unrelated = 0.2

// nearest returns the k chunks of the scope whose vectors are nearest to query, once the priors are applied.
// A segment's graph, if it has one, serves unless there is a filter, which could leave none of the graph's answers.
func (s *Scope) nearest(query vector.Vector, priors *priors, k int) []topk.Scored[chunkRef] {
	best := topk.New(k, compareChunks)
	for _, p := range s.parts {
		offer := func(file, first, end int) {
			matrix, prior := p.Matrix(), priors[p.File(file).Role]
			for chunk := first; chunk < end; chunk++ {
				if cosine := vector.Similarity(query, matrix.Row(chunk)); cosine > unrelated {
					best.Offer(chunkRef{p, chunk}, (cosine-unrelated)*prior)
				}
			}
		}
		graph, _ := p.Graph()
		byGraph := graph != nil && !s.filtered
		if byGraph {
			for _, chunk := range graph.Near(query) {
				if file := p.FileOf(chunk); p.admitted.Has(file) {
					offer(file, chunk, chunk+1)
				}
			}
		}
		for file := range p.admitted.All() {
			if first, end := p.Chunks(file); p.Embedded(file) && (!byGraph || !p.InGraph(file)) {
				offer(file, first, end)
			}
		}
	}
	return best.Sorted()
}
