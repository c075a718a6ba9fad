package fit

import (
	"errors"
	"slices"
	"sync"
)

// mostFolds is into how many groups the repositories are dealt, if there are enough of them.
const mostFolds = 5

// A Study is the weights fitted to a sample, and to each of its folds.
type Study struct {
	// Weights are fitted to all the queries that can be learned from. Queries of them choose a file, and Located a chunk.
	Weights          Weights
	Queries, Located int

	sample *Sample
	l2     float64
	folds  []fold
	foldOf map[string]int // by repository; one that is not learned from is in the first
}

// A fold is the queries of all repositories but some, and the weights fitted to them.
type fold struct {
	lists   []*list
	weights Weights
}

// Study fits the weights. It learns from the queries that have a target among their hits. l2 must be more than 0.
func (s *Sample) Study(l2 float64) (*Study, error) {
	var (
		study = &Study{sample: s, l2: l2, foldOf: map[string]int{}}
		lists []*list
		repos []string
	)
	learn := func(from ...list) (queries int) {
		for _, l := range from {
			if l.targets > 0 && l.weight > 0 {
				lists, repos, queries = append(lists, &l), append(repos, l.repo), 1
			}
		}
		return queries
	}
	for _, a := range s.answers {
		study.Queries += learn(a.files)
		study.Located += learn(a.within...)
	}
	slices.Sort(repos)
	if repos = slices.Compact(repos); len(repos) < 2 {
		return nil, errors.New("cross-validation needs at least two repositories whose queries find their targets")
	}
	if len(s.Signals) == 0 {
		return nil, errors.New("the daemon gave no signals with its hits")
	}

	study.folds = make([]fold, min(mostFolds, len(repos)))
	for i, repo := range repos {
		study.foldOf[repo] = i % len(study.folds)
	}
	// The current weights may have been fitted to every repository, so a fold does not start from them.
	bounds, start := s.bounds(nil), make(Weights, len(s.Signals))
	for i, b := range bounds {
		start[i] = b.clamp(0)
	}
	var fits sync.WaitGroup
	for i := range study.folds {
		fits.Go(func() {
			others := slices.DeleteFunc(slices.Clone(lists), func(l *list) bool { return study.foldOf[l.repo] == i })
			study.folds[i] = fold{others, minimise(others, start, bounds, l2)}
		})
	}
	study.Weights = minimise(lists, start, bounds, l2)
	fits.Wait()
	return study, nil
}

// Folds returns into how many groups the repositories were dealt.
func (s *Study) Folds() int { return len(s.folds) }

// CrossValidated returns the model whose weights for each repository are fitted without its fold,
// and without the signals at some indexes.
func (s *Study) CrossValidated(dropped ...int) Model {
	weights := make([]Weights, len(s.folds))
	var fits sync.WaitGroup
	for i, f := range s.folds {
		fits.Go(func() { weights[i] = minimise(f.lists, f.weights.Without(dropped...), s.sample.bounds(dropped), s.l2) })
	}
	fits.Wait()
	return func(repo string) Weights { return weights[s.foldOf[repo]] }
}
