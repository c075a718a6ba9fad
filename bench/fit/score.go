package fit

import (
	"cmp"
	"slices"

	"github.com/codenavi/codenavi/bench/relevance"
)

// A Model gives the weights under which each repository's queries are scored.
type Model func(repo string) Weights

// Everywhere returns the model that has the same weights for all repositories.
func (w Weights) Everywhere() Model { return func(string) Weights { return w } }

// Without returns the model in which the signals at some indexes count for nothing, and no weight is fitted again.
func (m Model) Without(signals ...int) Model {
	return func(repo string) Weights { return m(repo).Without(signals...) }
}

// A Result is how well some answers are ordered. The zero value is empty.
type Result struct {
	NDCG     map[string]relevance.Scores // by set
	Function relevance.FunctionTally
}

// Add records the NDCG@10 of an answer.
func (r *Result) Add(origin Origin, ndcg float64) {
	if r.NDCG == nil {
		r.NDCG = map[string]relevance.Scores{}
	}
	if r.NDCG[origin.Set] == nil {
		r.NDCG[origin.Set] = relevance.Scores{}
	}
	r.NDCG[origin.Set].Add(origin.Repo, ndcg)
}

// Score orders the hits of each query again. A changed file's function is chosen from the search confined to it,
// since the whole answer has only the few chunks that the current weights favour.
func (s *Sample) Score(m Model) (r Result) {
	for _, a := range s.answers {
		w := m(a.Repo)
		hits := s.order(&a.files, w)
		r.Add(a.Origin, a.query.NDCG(hits))
		first, reached := a.query.Changed.FirstHit(hits)
		for _, chunks := range a.within {
			if reached && len(chunks.groups) > 0 && chunks.groups[0].hits[0].place.Path == first.Path {
				r.Function.Add(a.query.Changed, s.order(&chunks, w))
			}
		}
	}
	return r
}

// order returns a list's hits as the ranker would order them under some weights.
func (s *Sample) order(l *list, w Weights) []relevance.Place {
	type scored struct {
		*hit
		total float64
	}
	bestFirst := func(a, b scored) int { return cmp.Or(cmp.Compare(b.total, a.total), a.position-b.position) }
	var repeatWeight float64
	if i := s.find(repeatSignal); i >= 0 {
		repeatWeight = w[i]
	}
	var all []scored
	for _, g := range l.groups {
		for i := range g.hits {
			all = append(all, scored{&g.hits[i], g.hits[i].score(w)})
		}
		ofGroup := all[len(all)-len(g.hits):]
		slices.SortFunc(ofGroup, bestFirst)
		for better := range ofGroup {
			ofGroup[better].total += repeatWeight * float64(better)
		}
	}
	slices.SortFunc(all, bestFirst)
	places := make([]relevance.Place, len(all))
	for i, h := range all {
		places[i] = h.place
	}
	return places
}
