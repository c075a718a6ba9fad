package gpu

import (
	"cmp"
	"slices"
)

// plan groups sequences into batches and returns each batch as indexes into sequences. Sequences of like length go
// together, so that little is padding, and a batch holds at most budget tokens once padded. A sequence over the budget
// runs alone, as every sequence does when the budget is zero.
func plan(sequences []Sequence, budget int) [][]int {
	order := make([]int, len(sequences))
	for i := range order {
		order[i] = i
	}
	// Longest first: the first batch sizes the device's memory for all the rest, and the runs that finish last are short.
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(sequences[b].IDs), len(sequences[a].IDs)) })
	var batches [][]int
	for len(order) > 0 {
		n := min(max(budget/len(sequences[order[0]].IDs), 1), len(order))
		batches = append(batches, order[:n:n])
		order = order[n:]
	}
	return batches
}
