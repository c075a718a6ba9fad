package index

import (
	"context"
	"sync/atomic"

	"github.com/codenavi/codenavi/internal/bitset"
	"github.com/codenavi/codenavi/internal/vector"
)

// vectors has a row for each of a segment's chunks.
type vectors struct {
	matrix *vector.Matrix
	graph  atomic.Pointer[triedGraph]
}

type triedGraph struct {
	graph *vector.Graph // nil if the trial ruled it out
	trial vector.Trial
	files bitset.Set // whose chunks are in it
}

// Embedded reports whether a file's chunks have their vectors.
func (s *Segment) Embedded(file int) bool {
	return s.embedded[file].Load() || s.firstChunk[file] == s.firstChunk[file+1]
}

// Matrix returns the vectors, by chunk. Only the rows of files that are Embedded may be read; it is nil while there are none.
func (s *Segment) Matrix() *vector.Matrix {
	if v := s.vectors.Load(); v != nil {
		return v.matrix
	}
	return nil
}

// SetVectors gives a file the vector of each of its chunks, unless it has them. Others may read the segment meanwhile.
func (s *Segment) SetVectors(file int, rows []vector.Vector) {
	s.filling.Lock()
	defer s.filling.Unlock()
	if s.Embedded(file) {
		return
	}
	for i, row := range rows {
		if s.vectors.Load() == nil {
			s.vectors.Store(&vectors{matrix: vector.NewMatrix(s.ChunkCount(), len(row))})
		}
		s.Matrix().Set(int(s.firstChunk[file])+i, row)
	}
	s.embedded[file].Store(true)
}

// InheritVectors gives each of the segment's files the vectors that the same file has in a snapshot.
func (s *Segment) InheritVectors(from *Snapshot) {
	for n, f := range s.files {
		part, file, ok := from.locate(f.Path)
		if !ok || part.files[file].Content != f.Content || !part.Embedded(file) {
			continue
		}
		var rows []vector.Vector
		for chunk, end := part.Chunks(file); chunk < end; chunk++ {
			rows = append(rows, part.Matrix().Row(chunk))
		}
		s.SetVectors(n, rows)
	}
}

// Graph returns the segment's HNSW graph, which is nil unless it has been built and kept,
// and the graph's trial, which is zero if none has been built.
func (s *Segment) Graph() (*vector.Graph, vector.Trial) {
	if v := s.vectors.Load(); v != nil {
		if tried := v.graph.Load(); tried != nil {
			return tried.graph, tried.trial
		}
	}
	return nil, vector.Trial{}
}

// InGraph reports whether the segment's graph, which it must have, holds a file's chunks.
// It may not, if another snapshot shares the segment and built the graph.
func (s *Segment) InGraph(file int) bool { return s.vectors.Load().graph.Load().files.Has(file) }

// BuildGraph builds a graph over the live chunks, which must be some and must all have their vectors.
// It is kept if it passes its trial or force is set.
func (p Part) BuildGraph(ctx context.Context, force bool) error {
	var rows []int
	for file := range p.Live.All() {
		for chunk, end := p.Chunks(file); chunk < end; chunk++ {
			rows = append(rows, chunk)
		}
	}
	graph, trial, err := vector.BuildGraph(ctx, p.Matrix(), rows, force)
	if err == nil {
		p.vectors.Load().graph.Store(&triedGraph{graph, trial, p.Live})
	}
	return err
}

// Vectors returns the number of live chunks that have a vector.
func (p Part) Vectors() int {
	n := 0
	for file := range p.Live.All() {
		if p.Embedded(file) {
			first, end := p.Chunks(file)
			n += end - first
		}
	}
	return n
}

// Vectors returns the number of chunks that have a vector.
func (s *Snapshot) Vectors() int {
	n := 0
	for _, p := range s.parts {
		n += p.Vectors()
	}
	return n
}
