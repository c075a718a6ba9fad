package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/bench/relevance"
	"github.com/codenavi/codenavi/bench/semble"
	"github.com/codenavi/codenavi/internal/api"
)

const rightFunctionNote = "Right function: of the answers with a hit in a file whose changed lines are known, those whose first such hit holds one"

// A side picks one of an outcome's rankings.
type side func(outcome) ranking

func ourSide(o outcome) ranking   { return o.ours }
func theirSide(o outcome) ranking { return o.theirs }

func (r *rankRun) render(outcomes []outcome, status api.Status) string {
	var page strings.Builder
	sets := groupBy(outcomes, func(o outcome) string { return o.suite.set })
	for _, set := range querySets {
		if len(sets[set]) > 0 {
			fmt.Fprintf(&page, "## %s\n\n%s\n%s\n%s\n", set, r.scoreTable(sets[set]), r.readingTable(sets[set], r.offTopic[set]), r.worstTable(sets[set]))
		}
	}
	notes := []string{
		describeDaemon(status),
		"NDCG@10 is averaged within each repository, and then across them",
		rightFunctionNote,
		"A token is 4 characters of the answer's text. Without a relevant hit, the whole answer counts",
		fmt.Sprintf("The off-topic queries are %d everyday questions, asked of each repository", len(everydayQuestions)),
	}
	if r.reranker != "" {
		notes = append(notes, "The daemon was given RERANKER_MODEL="+r.reranker)
	}
	if !r.skipPeer {
		notes = append(notes, "semble: version "+semble.Version+", with BM25 and its rules and no vectors (alpha=0). Its text is each hit's place and code, with no markup")
	}
	return page.String() + strings.TrimPrefix(footnotes(notes), "\n")
}

func (r *rankRun) scoreTable(outcomes []outcome) string {
	table := newGrid("NDCG@10", "Queries", "CodeNavi", "semble", "Difference")
	add := func(title string, group []outcome) {
		ours, theirs, difference := meanNDCG(group, ourSide), unmeasured, unmeasured
		if !r.skipPeer {
			peer := meanNDCG(group, theirSide)
			theirs, difference = fmt.Sprintf("%.3f", peer), fmt.Sprintf("%+.3f", ours-peer)
		}
		table.add(title, fmt.Sprint(len(group)), fmt.Sprintf("%.3f", ours), theirs, difference)
	}
	add("overall", outcomes)
	for _, key := range []func(outcome) string{
		func(o outcome) string { return "language: " + o.suite.language },
		func(o outcome) string { return "kind: " + cmp.Or(o.query.Kind, "other") },
	} {
		if groups := groupBy(outcomes, key); len(groups) > 1 {
			for _, title := range slices.Sorted(maps.Keys(groups)) {
				add(title, groups[title])
			}
		}
	}
	return table.String()
}

func (r *rankRun) readingTable(outcomes []outcome, offTopic []ranking) string {
	table := newGrid("Measure", "CodeNavi", "semble")
	ours, theirs := reading(outcomes, ourSide), [3]string{unmeasured, unmeasured, unmeasured}
	if !r.skipPeer {
		theirs = reading(outcomes, theirSide)
	}
	for i, measure := range []string{"First hit is relevant", "Tokens before the first relevant hit, mean", "Tokens before the first relevant hit, median"} {
		table.add(measure, ours[i], theirs[i])
	}
	if slices.ContainsFunc(outcomes, func(o outcome) bool { return len(o.query.Changed) > 0 }) {
		table.add("Right function", rightFunction(outcomes, ourSide), rightFunction(outcomes, theirSide))
	}
	table.add("Flagged low_signal, of answerable queries", share(outcomes, func(o outcome) bool { return o.ours.lowSignal }), unmeasured)
	table.add("Flagged low_signal, of off-topic queries", share(offTopic, func(r ranking) bool { return r.lowSignal }), unmeasured)
	table.add("No hit at all, of off-topic queries", share(offTopic, func(r ranking) bool { return len(r.Hits) == 0 }), unmeasured)
	table.add("Reranker skipped", share(outcomes, func(o outcome) bool { return o.ours.rerankSkipped }), unmeasured)
	return table.String()
}

// reading returns how often the first hit is relevant, and the mean and median tokens that come before a relevant one.
func reading(outcomes []outcome, pick side) [3]string {
	var tokens []float64
	var sum float64
	for _, o := range outcomes {
		before := pick(o).tokensBefore(o.query)
		tokens, sum = append(tokens, before), sum+before
	}
	slices.Sort(tokens)
	return [3]string{
		share(outcomes, func(o outcome) bool { return slices.Contains(o.query.Ranks(pick(o).Hits), 1) }),
		fmt.Sprintf("%.0f", sum/float64(len(tokens))), fmt.Sprintf("%.0f", tokens[(len(tokens)-1)/2]),
	}
}

func rightFunction(outcomes []outcome, pick side) string {
	var tally relevance.FunctionTally
	for _, o := range outcomes {
		tally.Add(o.query.Changed, pick(o).Hits)
	}
	if tally.Reached == 0 {
		return unmeasured
	}
	return fmt.Sprintf("%.1f%% of %d", 100*tally.Share(), tally.Reached)
}

func (r *rankRun) worstTable(outcomes []outcome) string {
	score := func(o outcome) float64 { return o.query.NDCG(o.ours.Hits) }
	worst := slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return score(o) == 1 })
	slices.SortStableFunc(worst, func(a, b outcome) int { return cmp.Compare(score(a), score(b)) })
	if len(worst) == 0 || r.worst <= 0 {
		return ""
	}
	table := newGrid("Worst queries", "Repository", "CodeNavi", "semble", "Wanted", "Came first")
	for _, o := range worst[:min(len(worst), r.worst)] {
		theirs, first := unmeasured, "nothing"
		if !r.skipPeer {
			theirs = fmt.Sprintf("%.2f", o.query.NDCG(o.theirs.Hits))
		}
		if len(o.ours.Hits) > 0 {
			first = o.ours.Hits[0].String() + " " + o.ours.firstName
		}
		wanted := strings.Trim(fmt.Sprint(o.query.Targets()), "[]")
		table.add(fmt.Sprintf("%.100s", o.query.Text), o.suite.repo, fmt.Sprintf("%.2f", score(o)), theirs, wanted, first)
	}
	return table.String()
}

func meanNDCG(outcomes []outcome, pick side) float64 {
	scores := relevance.Scores{}
	for _, o := range outcomes {
		scores.Add(o.suite.repo, o.query.NDCG(pick(o).Hits))
	}
	return scores.Mean()
}

// share returns the percentage of some items of which something holds.
func share[T any](items []T, holds func(T) bool) string {
	count := 0
	for _, item := range items {
		if holds(item) {
			count++
		}
	}
	return fmt.Sprintf("%.1f%%", 100*float64(count)/float64(len(items)))
}

func groupBy(outcomes []outcome, key func(outcome) string) map[string][]outcome {
	groups := map[string][]outcome{}
	for _, o := range outcomes {
		groups[key(o)] = append(groups[key(o)], o)
	}
	return groups
}
