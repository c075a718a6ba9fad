// Package fit finds the weights of the ranker's signals that best explain labelled queries.
//
// A hit's score is the sum of its signals' values times their weights, and a file's score is that of its best hit.
// A softmax over a query's files gives each a probability. The loss is the mean, over the query's target files,
// of the negative logarithm of that probability.
package fit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/codenavi/codenavi/bench/relevance"
	"github.com/codenavi/codenavi/internal/api"
)

// repeatSignal counts the better hits of the same file. It follows from the order, so it has no part in the loss.
const repeatSignal = "repeat"

// A Signal is one of the ranker's, with the weight that it has now.
type Signal struct {
	Name   string
	Weight float64
	Fixed  bool
}

// Weights has one for each of a Sample's signals, in the same order.
type Weights []float64

// A Sample is some queries, and the hits that the ranker gave them. The zero value is empty.
type Sample struct {
	// Signals are in the order in which they were first seen.
	Signals []Signal

	lists []list
}

// An Origin says where a query belongs.
type Origin struct {
	Set, Repo string
	// ScoredOnly keeps the query out of every fit.
	ScoredOnly bool
}

// A list is a query and its hits, which are grouped by file.
type list struct {
	Origin
	query   relevance.Query
	files   []file
	targets int // how many of the files are targets
}

type file struct {
	hits   []hit
	target bool
}

type hit struct {
	place    relevance.Place
	position int // in the ranker's answer
	terms    []term
}

// A term is the value of one signal, where it is not zero.
type term struct {
	signal int32
	value  float32
}

func (h *hit) score(w Weights) (sum float64) {
	for _, t := range h.terms {
		sum += w[t.signal] * float64(t.value)
	}
	return sum
}

// Add records the explained hits of a query, best first.
func (s *Sample) Add(origin Origin, query relevance.Query, rows []api.SearchRow) error {
	l := list{Origin: origin, query: query}
	for position, row := range rows {
		terms, err := s.termsOf(row.Signals)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(l.files, func(f file) bool { return f.hits[0].place.Path == row.File })
		if i < 0 {
			target := slices.ContainsFunc(query.Targets(), func(t relevance.Place) bool { return relevance.SameFile(row.File, t.Path) })
			if i, l.files = len(l.files), append(l.files, file{target: target}); target {
				l.targets++
			}
		}
		l.files[i].hits = append(l.files[i].hits, hit{relevance.PlaceOf(row.Hit), position, terms})
	}
	s.lists = append(s.lists, l)
	return nil
}

func (s *Sample) termsOf(signals []api.Signal) ([]term, error) {
	terms := make([]term, 0, len(signals))
	for _, seen := range signals {
		i := s.find(seen.Name)
		if i < 0 {
			i, s.Signals = len(s.Signals), append(s.Signals, Signal{seen.Name, seen.Weight, seen.Fixed || seen.Name == repeatSignal})
		}
		if known := s.Signals[i].Weight; known != seen.Weight {
			return nil, fmt.Errorf("the signal %q has the weights %v and %v: give each a name of its own", seen.Name, known, seen.Weight)
		}
		if seen.Name != repeatSignal {
			terms = append(terms, term{int32(i), float32(seen.Value)})
		}
	}
	return terms, nil
}

func (s *Sample) find(name string) int {
	return slices.IndexFunc(s.Signals, func(signal Signal) bool { return signal.Name == name })
}

// Current returns the weights that the ranker has now.
func (s *Sample) Current() Weights {
	w := make(Weights, len(s.Signals))
	for i, signal := range s.Signals {
		w[i] = signal.Weight
	}
	return w
}

// Without returns a copy in which the signals at some indexes count for nothing.
func (w Weights) Without(signals ...int) Weights {
	w = slices.Clone(w)
	for _, i := range signals {
		w[i] = 0
	}
	return w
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
	for _, f := range l.files {
		for i := range f.hits {
			all = append(all, scored{&f.hits[i], f.hits[i].score(w)})
		}
		ofFile := all[len(all)-len(f.hits):]
		slices.SortFunc(ofFile, bestFirst)
		for better := range ofFile {
			ofFile[better].total += repeatWeight * float64(better)
		}
	}
	slices.SortFunc(all, bestFirst)
	places := make([]relevance.Place, len(all))
	for i, h := range all {
		places[i] = h.place
	}
	return places
}
