package main

import (
	"fmt"
	"slices"

	"github.com/codenavi/codenavi/internal/api"
)

func (f freshRun) describe(source corpus, peer string, large, small latencies) error {
	table := newScorecard()
	statistics := []struct {
		name       string
		percentile int
		limit      float64 // in milliseconds
	}{{"median", 50, 20}, {"p99", 99, 50}}
	for _, l := range searches {
		for _, s := range statistics {
			measure := fmt.Sprintf("Write to `%s`, %s", l.tool, s.name)
			full, tenth := milliseconds(large.byTool[l.tool].percentile(s.percentile)), milliseconds(small.byTool[l.tool].percentile(s.percentile))
			table.under(measure, full, s.limit)
			ratio := quotient(full.value, tenth.value)
			table.judge(measure+", full tree ÷ tenth", fmt.Sprintf("%s (÷ %s)", ratio, tenth), "at most 2 ×", ratio.value <= 2)
		}
	}
	for _, s := range statistics {
		measure, theirs := "Write to ripgrep, "+s.name, milliseconds(large.peer.percentile(s.percentile))
		table.show(measure, theirs)
		table.show(measure+", on the tenth", milliseconds(small.peer.percentile(s.percentile)))
		table.show(measure+" ÷ `grep_search`", quotient(theirs.value, milliseconds(large.byTool[grepLookup.tool].percentile(s.percentile)).value))
	}
	table.none("Queries that had to be repeated after a write", large.repeats+small.repeats)
	table.under(fmt.Sprintf("Checkout of %d files to a full answer", f.changes), seconds(large.checkout.total), 3)
	table.show("Of that, git's own time", seconds(large.checkout.git))
	w := large.worktree
	table.under("New worktree, first query to a full answer", seconds(w.ready), 2)
	addGrowth(table, "New worktree, growth of resident memory", w.before.memory, w.after.memory)
	addGrowth(table, "New worktree, growth of data on disk", w.before.disk, w.after.disk)

	sizes := slices.SortedFunc(slices.Values(large.plan.edited), bySize)
	return f.publish(table, large.status, f.describeVectors(large), "Peer: "+peer,
		fmt.Sprintf("Trees: git copies of %s, with %s, and of every tenth file, with %s", source.root, describeTree(large.status), describeTree(small.status)),
		fmt.Sprintf("Writes: %d for each tool, with no pause, to the same %d Go files in both trees (%s to %s, median %s). "+
			"Each adds a function, and is timed from before the write until an answer over HTTP shows it",
			f.edits, len(sizes), kilobytes(sizes[0].Size), kilobytes(sizes[len(sizes)-1].Size), kilobytes(sizes[len(sizes)/2].Size)),
		fmt.Sprintf("The checkout is timed from before git starts, and brings new texts to %d indexed files. A full answer has no freshness note", len(large.plan.changed)),
		fmt.Sprintf("Memory is summed over child processes. It and the disk are measured after a pause of %s, before and after", f.settle))
}

func (f freshRun) describeVectors(m latencies) string {
	switch c := m.status.Codebases[0]; {
	case m.status.Model.State == api.ModelOff:
		return "Vectors: none were made"
	case f.waitVectors:
		return "Vectors: all were awaited before each measurement"
	default:
		return fmt.Sprintf("Vectors: not awaited. The full tree had %d of %d at the first write, and the %d made meanwhile count in the worktree's growth",
			c.Vectors, c.Chunks, m.worktree.after.vectors-m.worktree.before.vectors)
	}
}

func addGrowth(table *scorecard, measure string, before, after int64) {
	percent := 100 * float64(after-before) / float64(before)
	table.judge(measure, fmt.Sprintf("%+.1f%% (%s to %s)", percent, megabytes(before), megabytes(after)), "under 10%", percent < 10)
}
