package topk_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/codenavi/codenavi/internal/topk"
)

func TestBestAgreesWithSortingEverything(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		k := 1 + random.IntN(8)
		best := topk.New(k, cmp.Compare[int])
		var all []topk.Scored[int]
		for _, item := range random.Perm(random.IntN(60)) {
			score := float32(random.IntN(6) - 3) // few values, so that many tie
			best.Offer(item, score)
			all = append(all, topk.Scored[int]{Item: item, Score: score})
		}
		slices.SortFunc(all, func(a, b topk.Scored[int]) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Item-b.Item) })
		if got, want := best.Sorted(), all[:min(k, len(all))]; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
