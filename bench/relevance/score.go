package relevance

import (
	"maps"
	"math"
	"slices"
	"strings"
)

// Depth is how many hits are scored.
const Depth = 10

// SameFile reports whether two paths are equal, but for leading folders that one of them lacks.
func SameFile(a, b string) bool {
	return a == b || strings.HasSuffix(a, "/"+b) || strings.HasSuffix(b, "/"+a)
}

// Matches reports whether a hit is in the target's file and, if the target has lines, overlaps them.
func Matches(hit, target Place) bool {
	return SameFile(hit.Path, target.Path) && (target.Last == 0 || hit.First <= target.Last && target.First <= hit.Last)
}

// Ranks returns, in order, each rank from 1 to Depth at which a target is first matched.
// A hit that matches two targets counts once, so that no score passes 1.
func (q Query) Ranks(hits []Place) []int {
	var ranks []int
	for _, target := range q.Targets() {
		if i := slices.IndexFunc(hits[:min(len(hits), Depth)], func(hit Place) bool { return Matches(hit, target) }); i >= 0 {
			ranks = append(ranks, i+1)
		}
	}
	slices.Sort(ranks)
	return slices.Compact(ranks)
}

// NDCG returns the normalised discounted cumulative gain of the first Depth hits, from 0 to 1. Each target gains 1.
func (q Query) NDCG(hits []Place) float64 {
	var gain, best float64
	for _, rank := range q.Ranks(hits) {
		gain += discount(rank)
	}
	for i := range min(len(q.Targets()), Depth) {
		best += discount(i + 1)
	}
	return gain / best
}

func discount(rank int) float64 { return 1 / math.Log2(float64(rank+1)) }

// Scores holds those of each repository's queries, by its name.
type Scores map[string][]float64

// Add records a query's score.
func (s Scores) Add(repo string, score float64) { s[repo] = append(s[repo], score) }

// Mean averages within each repository, and then across them. It is NaN if there are no scores.
func (s Scores) Mean() float64 {
	var means []float64
	for _, repo := range slices.Sorted(maps.Keys(s)) {
		means = append(means, mean(s[repo]))
	}
	return mean(means)
}

func mean(values []float64) float64 {
	var sum float64
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}
