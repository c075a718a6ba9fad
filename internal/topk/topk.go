// Package topk keeps the best few of many scored items.
package topk

import (
	"cmp"
	"math"
	"slices"
)

// Scored is an item and its score. Higher is better.
type Scored[T any] struct {
	Item  T
	Score float32
}

// Best holds the k best items offered so far.
type Best[T any] struct {
	k     int
	order func(a, b Scored[T]) int
	items []Scored[T] // cut back to the k best whenever there are 2k
	floor float32     // no lower score is among the k best
}

// New returns a Best for k items, where k is positive. Equal scores are ordered
// by tie, so the result does not depend on the order of the offers.
func New[T any](k int, tie func(a, b T) int) *Best[T] {
	order := func(a, b Scored[T]) int {
		if c := cmp.Compare(b.Score, a.Score); c != 0 {
			return c
		}
		return tie(a.Item, b.Item)
	}
	return &Best[T]{k: k, order: order, floor: float32(math.Inf(-1))}
}

// Offer considers an item.
func (b *Best[T]) Offer(item T, score float32) {
	if score >= b.floor {
		b.add(item, score)
	}
}

func (b *Best[T]) add(item T, score float32) {
	b.items = append(b.items, Scored[T]{item, score})
	if len(b.items) == 2*b.k {
		b.floor = b.Sorted()[b.k-1].Score
	}
}

// Sorted returns the best items, best first. The slice is valid until the next offer.
func (b *Best[T]) Sorted() []Scored[T] {
	slices.SortFunc(b.items, b.order)
	b.items = b.items[:min(b.k, len(b.items))]
	return b.items
}
