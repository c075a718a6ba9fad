package relevance

import (
	"fmt"
	"slices"
)

// Changes holds, by the path of a target, the lines that a commit added, numbered as they are in the checkout.
// They tell which function of a file is right, and have no part in NDCG.
type Changes map[string][]int

func (c Changes) check(targets []Place) error {
	for path, lines := range c {
		if !slices.ContainsFunc(targets, func(t Place) bool { return t.Path == path }) {
			return fmt.Errorf(`"changed" names %q, but the targets are %v`, path, targets)
		}
		if len(lines) == 0 || slices.Min(lines) < 1 {
			return fmt.Errorf(`"changed" must list some lines of %q, counted from 1`, path)
		}
	}
	return nil
}

// FirstHit returns the first of Depth hits that is in a file with changed lines.
func (c Changes) FirstHit(hits []Place) (Place, bool) {
	for _, hit := range hits[:min(len(hits), Depth)] {
		if len(c[hit.Path]) > 0 {
			return hit, true
		}
	}
	return Place{}, false
}

// Overlap reports whether a hit holds a changed line.
func (c Changes) Overlap(hit Place) bool {
	return slices.ContainsFunc(c[hit.Path], func(line int) bool { return hit.First <= line && line <= hit.Last })
}

// A FunctionTally counts the answers that reach a changed file, and those whose first hit there is the right function.
type FunctionTally struct{ Reached, Right int }

// Add records an answer.
func (t *FunctionTally) Add(changes Changes, hits []Place) {
	if hit, ok := changes.FirstHit(hits); ok {
		t.Reached++
		if changes.Overlap(hit) {
			t.Right++
		}
	}
}

// Share is from 0 to 1, and NaN if no answer reached a changed file.
func (t FunctionTally) Share() float64 { return float64(t.Right) / float64(t.Reached) }
