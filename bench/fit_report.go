package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/bench/fit"
	"github.com/codenavi/codenavi/bench/relevance"
	"github.com/codenavi/codenavi/internal/api"
)

// vectorWord is in the name of every signal that depends on vectors.
const vectorWord = "meaning"

func (r *fitRun) render(study *fit.Study, status api.Status) string {
	return strings.Join([]string{r.weightTable(study), r.scoreTable(study), r.ablationTable(study)}, "\n") + footnotes([]string{
		describeDaemon(status),
		fmt.Sprintf("Fitted to the %d queries that have a target among their first %d hits, with an L2 of %v", study.Queries, candidates, r.l2),
		fmt.Sprintf("Cross-validated by repository, in %d folds. The guard's queries are never fitted to", study.Folds()),
		"Only the hits that the current weights found are ordered again: after a large change, fit once more",
		"The first two rows of scores agree if the signals explain the daemon's order",
	})
}

// signalsByName returns the indexes of the sample's signals, in the order of their names.
func (r *fitRun) signalsByName() []int {
	indexes := make([]int, len(r.sample.Signals))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortFunc(indexes, func(a, b int) int { return cmp.Compare(r.sample.Signals[a].Name, r.sample.Signals[b].Name) })
	return indexes
}

func (r *fitRun) vectorSignals() []int {
	return slices.DeleteFunc(r.signalsByName(), func(i int) bool { return !strings.Contains(r.sample.Signals[i].Name, vectorWord) })
}

func (r *fitRun) sets() []string {
	return slices.DeleteFunc(slices.Clone(querySets), func(set string) bool { return r.served[set] == nil })
}

func (r *fitRun) weightTable(study *fit.Study) string {
	table := newGrid("Signal", "Current weight", "Fitted weight")
	for _, i := range r.signalsByName() {
		signal, fitted := r.sample.Signals[i], fmt.Sprintf("%.3g", study.Weights[i])
		if signal.Fixed {
			fitted += " (fixed)"
		}
		table.add(signal.Name, fmt.Sprintf("%.3g", signal.Weight), fitted)
	}
	return table.String()
}

func (r *fitRun) scoreTable(study *fit.Study) string {
	table := newGrid(append([]string{"NDCG@10"}, r.sets()...)...)
	add := func(title string, scores map[string]relevance.Scores) {
		cells := []string{title}
		for _, set := range r.sets() {
			cells = append(cells, fmt.Sprintf("%.3f", scores[set].Mean()))
		}
		table.add(cells...)
	}
	current, validated := r.sample.Current().Everywhere(), study.CrossValidated()
	add("as the daemon answered", r.served)
	add("current weights", r.sample.Score(current))
	add("fitted to everything", r.sample.Score(study.Weights.Everywhere()))
	add("cross-validated", r.sample.Score(validated))
	if vectors := r.vectorSignals(); len(vectors) > 0 {
		add("current weights, vector signals at 0", r.sample.Score(current.Without(vectors...)))
		add("cross-validated, vector signals at 0", r.sample.Score(validated.Without(vectors...)))
	}
	return table.String()
}

func (r *fitRun) ablationTable(study *fit.Study) string {
	table := newGrid(append([]string{"Fitted again and cross-validated, without"}, r.sets()...)...)
	whole := r.sample.Score(study.CrossValidated())
	add := func(title string, dropped ...int) {
		cells, scores := []string{title}, r.sample.Score(study.CrossValidated(dropped...))
		for _, set := range r.sets() {
			cells = append(cells, fmt.Sprintf("%.3f (%+.3f)", scores[set].Mean(), scores[set].Mean()-whole[set].Mean()))
		}
		table.add(cells...)
	}
	for _, i := range r.signalsByName() {
		add(r.sample.Signals[i].Name, i)
	}
	if vectors := r.vectorSignals(); len(vectors) > 1 {
		add("all vector signals", vectors...)
	}
	return table.String()
}
