package search

import (
	"iter"

	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/topk"
	"github.com/codenavi/codenavi/internal/vector"
)

// unrelated is the cosine below which a chunk is taken to have nothing to do with a query.
const unrelated = 0.2

// A scan is the way to all of a scope's vectors: graphs, and stretches of the chunks that those leave.
type scan struct {
	graphs    map[*part]*vector.Graph
	stretches []stretch
	chunks    int // in the stretches
}

// A stretch is the chunks [first, end) of a part, all in files of one role.
type stretch struct {
	part       *part
	role       index.Role
	first, end int
}

// scan lets a segment's graph serve unless there is a filter, which could leave none of the graph's answers.
func (s *Scope) scan() *scan {
	plan := &scan{graphs: map[*part]*vector.Graph{}}
	for _, p := range s.parts {
		graph, _ := p.Graph()
		byGraph := graph != nil && !s.filtered
		if byGraph {
			plan.graphs[p] = graph
		}
		for file := range p.admitted.All() {
			if p.Embedded(file) && (!byGraph || !p.InGraph(file)) {
				plan.add(p, file)
			}
		}
	}
	return plan
}

// add takes a part's files in order.
func (s *scan) add(p *part, file int) {
	first, end := p.Chunks(file)
	if first == end {
		return
	}
	s.chunks += end - first
	role := p.File(file).Role
	if n := len(s.stretches) - 1; n >= 0 && s.stretches[n].part == p && s.stretches[n].role == role && s.stretches[n].end == first {
		s.stretches[n].end = end
	} else {
		s.stretches = append(s.stretches, stretch{p, role, first, end})
	}
}

func (s *scan) all() iter.Seq2[index.Role, chunkRef] {
	return func(yield func(index.Role, chunkRef) bool) {
		for _, st := range s.stretches {
			for chunk := st.first; chunk < st.end; chunk++ {
				if !yield(st.role, chunkRef{st.part, chunk}) {
					return
				}
			}
		}
	}
}

// nearest returns the k chunks whose vectors are nearest to query, once the priors are applied.
func (s *scan) nearest(query vector.Vector, priors *priors, k int, exact bool) []topk.Scored[chunkRef] {
	best := topk.New(k, compareChunks)
	offer := func(role index.Role, chunk chunkRef) {
		if cosine := vector.Similarity(query, chunk.part.Matrix().Row(chunk.n)); cosine > unrelated {
			best.Offer(chunk, (cosine-unrelated)*priors[role])
		}
	}
	for p, graph := range s.graphs {
		for _, chunk := range graph.Near(query) {
			if file := p.FileOf(chunk); p.admitted.Has(file) {
				offer(p.File(file).Role, chunkRef{p, chunk})
			}
		}
	}
	chunks := s.all()
	if !exact && s.chunks > SiftAbove {
		chunks = s.sifted(vector.NewSieve(query), priors, k)
	}
	for role, chunk := range chunks {
		offer(role, chunk)
	}
	return best.Sorted()
}
