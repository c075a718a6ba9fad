package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/bench/fit"
	"github.com/codenavi/codenavi/internal/api"
)

// A signalGroup is signals that can stand in for each other, so that their worth shows only when all are dropped.
type signalGroup struct {
	title string
	has   func(name string) bool
}

func prefixed(prefix string) func(string) bool {
	return func(name string) bool { return strings.HasPrefix(name, prefix) }
}

var (
	vectorGroup  = signalGroup{"all vector signals", func(name string) bool { return strings.Contains(name, "meaning") }}
	signalGroups = []signalGroup{
		{"all title_ signals", prefixed("title_")},
		{"all folder signals", prefixed("folder")},
		{"all file_ signals", prefixed("file_")},
		{"all is_ signals of a file's role", func(name string) bool { return strings.HasPrefix(name, "is_") && name != "is_function" }},
		{"all graph_ signals", prefixed("graph_")},
		vectorGroup,
	}
)

func (r *fitRun) render(study *fit.Study, status api.Status) string {
	return strings.Join([]string{r.weightTable(study), r.scoreTable(study), r.ablationTable(study)}, "\n") + footnotes([]string{
		describeDaemon(status),
		"Each set's figure is NDCG@10",
		rightFunctionNote + ". Past the first row, that hit is the best of a search confined to the file",
		fmt.Sprintf("Fitted to the %d queries that have a target among their first %d hits, and the %d that have a changed line among a file's, with an L2 of %v",
			study.Queries, candidates, study.Located, r.l2),
		fmt.Sprintf("Cross-validated by repository, in %d folds. The guard's queries are never fitted to", study.Folds()),
		"Only the hits that the current weights found are ordered again: after a large change, fit once more",
		"The first two rows agree in NDCG@10 if the signals explain the daemon's order",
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

func (r *fitRun) signalsOf(group signalGroup) []int {
	return slices.DeleteFunc(r.signalsByName(), func(i int) bool { return !group.has(r.sample.Signals[i].Name) })
}

// figures returns the titles of the columns for which there are queries, and what a result has in each.
func (r *fitRun) figures(result fit.Result) (titles []string, values []float64) {
	for _, set := range querySets {
		if r.served.NDCG[set] != nil {
			titles, values = append(titles, set), append(values, result.NDCG[set].Mean())
		}
	}
	if r.served.Function.Reached > 0 {
		titles, values = append(titles, "right function"), append(values, result.Function.Share())
	}
	return titles, values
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
	columns, _ := r.figures(r.served)
	table := newGrid(append([]string{"Order"}, columns...)...)
	add := func(title string, result fit.Result) {
		cells := []string{title}
		_, values := r.figures(result)
		for _, value := range values {
			cells = append(cells, fmt.Sprintf("%.3f", value))
		}
		table.add(cells...)
	}
	current, validated := r.sample.Current().Everywhere(), study.CrossValidated()
	add("as the daemon answered", r.served)
	add("current weights", r.sample.Score(current))
	add("fitted to everything", r.sample.Score(study.Weights.Everywhere()))
	add("cross-validated", r.sample.Score(validated))
	if vectors := r.signalsOf(vectorGroup); len(vectors) > 0 {
		add("current weights, vector signals at 0", r.sample.Score(current.Without(vectors...)))
		add("cross-validated, vector signals at 0", r.sample.Score(validated.Without(vectors...)))
	}
	return table.String()
}

func (r *fitRun) ablationTable(study *fit.Study) string {
	columns, whole := r.figures(r.sample.Score(study.CrossValidated()))
	table := newGrid(append([]string{"Fitted again and cross-validated, without"}, columns...)...)
	add := func(title string, dropped ...int) {
		cells := []string{title}
		_, values := r.figures(r.sample.Score(study.CrossValidated(dropped...)))
		for i, value := range values {
			cells = append(cells, fmt.Sprintf("%.3f (%+.3f)", value, value-whole[i]))
		}
		table.add(cells...)
	}
	for _, i := range r.signalsByName() {
		add(r.sample.Signals[i].Name, i)
	}
	for _, group := range signalGroups {
		if members := r.signalsOf(group); len(members) > 1 {
			add(group.title, members...)
		}
	}
	return table.String()
}
