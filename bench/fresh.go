package main

import (
	"context"
	"errors"
	"flag"
	"fmt"

	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/internal/api"
)

// A freshRun is the fresh command and its flags.
type freshRun struct {
	restedTrial
	edits, changes int
	skipPeer       bool
}

// A freshPlan says which files are written to.
type freshPlan struct {
	edited  []harness.File // one at a time, in both trees
	changed []harness.File // by the checkout
}

// served leaves out the files that the daemon skips, since no answer would show them.
func (p freshPlan) served(ctx context.Context, client *harness.Client) (kept freshPlan, err error) {
	if kept.edited, err = readable(ctx, client, p.edited); err != nil || len(p.changed) == 0 {
		return kept, err
	}
	kept.changed, err = readable(ctx, client, p.changed)
	return kept, err
}

// latencies are the figures of one tree.
type latencies struct {
	status  api.Status         // before the first edit
	plan    freshPlan          // less the files that the daemon skips
	byTool  map[string]timings // from a write to the answer that shows it
	repeats int                // of queries, because the first answer did not
	peer    timings

	checkout checkoutCost // on the full tree only, like worktree
	worktree worktreeCost
}

func freshCommand(flags *flag.FlagSet) action {
	var f freshRun
	f.define(flags)
	flags.IntVar(&f.edits, "edits", 300, "how many writes are timed with each tool")
	flags.IntVar(&f.changes, "changes", 500, "how many files the checkout changes")
	flags.BoolVar(&f.skipPeer, "skip-peer", false, "do not run ripgrep")
	return func(ctx context.Context, w workbench) error {
		f.workbench = w
		return f.run(ctx)
	}
}

func (f freshRun) run(ctx context.Context) (err error) {
	if min(f.edits, f.changes) < 1 {
		return errors.New("-edits and -changes must be at least 1")
	}
	peer := "not run"
	if !f.skipPeer {
		if peer, err = ripgrepVersion(ctx); err != nil {
			return err
		}
	}
	full, err := openCorpus(ctx, f.root)
	if err != nil {
		return err
	}
	tenth := corpus{full.root, spread(full.files, (len(full.files)+9)/10)}
	plan := freshPlan{edited: spread(tenth.typical(), f.edits), changed: spread(full.typical(), f.changes)}
	if len(plan.edited) == 0 || len(plan.changed) < f.changes {
		return fmt.Errorf("%s has too few Go files: choose a larger -root, or fewer -changes", full.root)
	}

	small, err := f.measure(ctx, "tenth", tenth, freshPlan{edited: plan.edited})
	if err != nil {
		return err
	}
	large, err := f.measure(ctx, "full", full, plan)
	if err != nil {
		return err
	}
	return f.describe(full, peer, large, small)
}

// measure serves a new copy of a corpus. The peer runs once the daemon has stopped, so that it has the cores to itself.
func (f freshRun) measure(ctx context.Context, name string, source corpus, plan freshPlan) (m latencies, err error) {
	f.progress.Printf("%s tree: copying and indexing %d files", name, len(source.files))
	tree, setup := f.place(name)
	if err := source.repository(ctx, tree, plan.changed); err != nil {
		return m, err
	}
	d, err := setup.Start()
	if err != nil {
		return m, err
	}
	defer d.Kill()
	if m.status, err = f.rest(ctx, d); err != nil {
		return m, err
	}
	client, err := d.Connect(ctx)
	if err != nil {
		return m, err
	}
	defer client.Close()

	if m.plan, err = plan.served(ctx, client); err != nil {
		return m, err
	}
	f.progress.Printf("%s tree: editing", name)
	e := &editor{from: source.root, tree: tree, files: m.plan.edited, edits: f.edits}
	if m.byTool, m.repeats, err = e.timeTools(ctx, client); err != nil {
		return m, err
	}
	if len(plan.changed) > 0 {
		f.progress.Printf("%s tree: switching branch, then adding a worktree", name)
		s := servedTree{f, tree, setup, d, client, m.plan.changed}
		if m.checkout, err = s.checkOut(ctx); err != nil {
			return m, err
		}
		if m.worktree, err = s.addWorktree(ctx); err != nil {
			return m, err
		}
	}
	if err := d.Stop(ctx); err != nil || f.skipPeer {
		return m, err
	}
	f.progress.Printf("%s tree: editing for ripgrep", name)
	m.peer, err = e.time(func(written marker, _ string) error { return ripgrep(ctx, tree, string(written)) })
	return m, err
}
