package search

import (
	"math"

	"github.com/codenavi/codenavi/internal/index"
)

// shareAlongUses passes each file's match on to the candidates that it refers to. Where a feature's callers and tests all
// match, the file that they have in common is likely its home. A link counts for less if either end has many.
func shareAlongUses(files []*fileCandidate) {
	type place struct{ codebase, path string }
	byPlace := make(map[place]*fileCandidate, len(files))
	for _, f := range files {
		byPlace[place{f.Codebase, f.Path}], f.used = f, 0
	}
	for _, f := range files {
		// The power leaves the say to the few best matches.
		match, uses := math.Pow(float64(f.keywords+f.bestKeywords), 4), f.centrality.Uses(f.Path)
		for _, path := range uses {
			if target := byPlace[place{f.Codebase, path}]; target != nil {
				target.used += float32(match / math.Sqrt(float64(len(uses))*float64(f.centrality.File(path).Degree)))
			}
		}
	}
}

// bestDegree returns the most callers and callees of any symbol that a chunk declares or is a part of.
func (c *candidate) bestDegree() int {
	degreeOf := func(symbol int32) uint32 {
		return c.file.centrality.Symbol(index.Symbol{File: c.file.File.File, Index: symbol}).Degree
	}
	best := degreeOf(c.chunk.Symbol)
	for s, end := c.file.Outline.DeclaredIn(c.chunk); s < end; s++ {
		best = max(best, degreeOf(s))
	}
	return int(best)
}
