package fit

import "math"

// A surface is the loss near some weights: its value, and its first and second derivatives.
type surface struct {
	loss      float64
	gradient  []float64
	curvature [][]float64 // only the entries [i][j] with j <= i are set
}

// negligible is the probability below which a group is left out of the curvature. That is most groups and most
// of the work, and the curvature steers the search without moving the minimum.
const negligible = 0.002

// survey measures the weighted mean loss of some lists, which all have a target, plus l2/2 times the squared weights.
func survey(lists []*list, w Weights, l2 float64) surface {
	s := surface{gradient: make([]float64, len(w)), curvature: make([][]float64, len(w))}
	for i, weight := range w {
		s.loss += l2 * weight * weight / 2
		s.gradient[i] = l2 * weight
		s.curvature[i] = make([]float64, i+1)
		s.curvature[i][i] = l2
	}
	var (
		total          float64
		mean, distance = make([]float64, len(w)), make([]float64, len(w))
		choices        []choice
	)
	for _, l := range lists {
		total += l.weight
	}
	for _, l := range lists {
		share := l.weight / total
		choices = choose(choices[:0], l, w)
		clear(mean)
		for i, c := range choices {
			c.addTo(mean, c.probability)
			if l.groups[i].target {
				s.loss -= share * c.logProbability / float64(l.targets)
				c.addTo(s.gradient, -share/float64(l.targets))
			}
		}
		for i, m := range mean {
			s.gradient[i] += share * m
		}
		for _, c := range choices {
			if c.probability > negligible {
				copy(distance, mean)
				c.addTo(distance, -1)
				s.bend(distance, share*c.probability)
			}
		}
	}
	return s
}

// bend adds a multiple of a vector's outer product with itself to the curvature.
func (s *surface) bend(v []float64, factor float64) {
	for i, row := range s.curvature {
		if v[i] == 0 {
			continue
		}
		scale := factor * v[i]
		for j, x := range v[:len(row)] {
			row[j] += scale * x
		}
	}
}

// A choice is a group's best hit, and how likely the softmax makes the group.
type choice struct {
	*hit
	probability, logProbability float64
}

// addTo adds a multiple of the hit's values to a vector.
func (h *hit) addTo(v []float64, factor float64) {
	for _, t := range h.terms {
		v[t.signal] += factor * float64(t.value)
	}
}

// choose appends a choice for each of a list's groups to an empty slice.
func choose(choices []choice, l *list, w Weights) []choice {
	top := math.Inf(-1)
	for _, g := range l.groups {
		best := choice{logProbability: math.Inf(-1)}
		for i := range g.hits {
			if score := g.hits[i].score(w); score > best.logProbability {
				best = choice{hit: &g.hits[i], logProbability: score}
			}
		}
		choices, top = append(choices, best), max(top, best.logProbability)
	}
	var sum float64
	for i := range choices {
		choices[i].probability = math.Exp(choices[i].logProbability - top)
		sum += choices[i].probability
	}
	logSum := top + math.Log(sum)
	for i := range choices {
		choices[i].probability /= sum
		choices[i].logProbability -= logSum
	}
	return choices
}
