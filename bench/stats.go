package main

import (
	"slices"
	"time"
)

// timings are repeated measurements of one operation.
type timings []time.Duration

func (t timings) median() time.Duration { return t.percentile(50) }

// percentile returns the least timing that p percent of them do not exceed, or 0 if there are none.
func (t timings) percentile(p int) time.Duration {
	if len(t) == 0 {
		return 0
	}
	rank := (p*len(t) + 99) / 100
	return slices.Sorted(slices.Values(t))[max(rank, 1)-1]
}

// repeat times an operation on each input, for some rounds.
func repeat[T any](rounds int, inputs []T, timed func(T) (time.Duration, error)) (timings, error) {
	var t timings
	for _, input := range slices.Repeat(inputs, rounds) {
		took, err := timed(input)
		if err != nil {
			return t, err
		}
		t = append(t, took)
	}
	return t, nil
}
