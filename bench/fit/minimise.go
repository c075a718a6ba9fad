package fit

import (
	"math"
	"slices"
)

// A bound is the least and the most that a weight may be.
type bound struct{ least, most float64 }

// bounds holds each fixed weight where it is and each dropped one at 0. The others keep their signs, if they have one.
func (s *Sample) bounds(dropped []int) []bound {
	bounds := make([]bound, len(s.Signals))
	for i, signal := range s.Signals {
		switch {
		case slices.Contains(dropped, i):
			bounds[i] = bound{0, 0}
		case signal.Fixed:
			bounds[i] = bound{signal.Weight, signal.Weight}
		case signal.Weight > 0:
			bounds[i] = bound{0, math.Inf(1)}
		case signal.Weight < 0:
			bounds[i] = bound{math.Inf(-1), 0}
		default:
			bounds[i] = bound{math.Inf(-1), math.Inf(1)}
		}
	}
	return bounds
}

func (b bound) clamp(weight float64) float64 { return min(max(weight, b.least), b.most) }

// minimise lowers the loss by Newton's method, from weights that are within their bounds.
// It halves a step that does not help, since the loss has a crease wherever a file's best hit changes.
func minimise(lists []*list, w Weights, bounds []bound, l2 float64) Weights {
	const (
		mostSteps = 100
		settled   = 1e-5 // a gain that is not worth another pass over the lists
	)
	here := survey(lists, w, l2)
	for range mostSteps {
		next := here.lowest(w, bounds)
		for {
			if here.descent(w, next) < settled {
				return w
			}
			if there := survey(lists, next, l2); there.loss < here.loss {
				w, here = next, there
				break
			}
			for i := range next {
				next[i] = (w[i] + next[i]) / 2
			}
		}
	}
	return w
}

// descent returns how much the gradient promises that a move will lower the loss.
func (s *surface) descent(from, to Weights) (sum float64) {
	for i, slope := range s.gradient {
		sum += slope * (from[i] - to[i])
	}
	return sum
}

// lowest returns the weights, within bounds, at the bottom of the bowl that matches the surface at w.
// It moves one weight at a time, which makes bounds trivial, and costs little beside a survey.
func (s *surface) lowest(w Weights, bounds []bound) Weights {
	const sweeps = 500
	next, slopes := slices.Clone(w), slices.Clone(s.gradient)
	for range sweeps {
		for i, b := range bounds {
			moved := b.clamp(next[i] - slopes[i]/s.curvature[i][i])
			for j := range slopes {
				slopes[j] += (moved - next[i]) * s.curvature[max(i, j)][min(i, j)]
			}
			next[i] = moved
		}
	}
	return next
}
