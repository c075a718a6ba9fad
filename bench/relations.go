package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"time"

	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/internal/api"
)

// A relationsRun is the relations command and its flags.
type relationsRun struct {
	restedTrial
	names    int
	seed     uint64
	skipPeer bool
}

// relationTimes are the figures of one run.
type relationTimes struct {
	status api.Status // before the first query
	// known are those of the sample whose declarations the daemon has.
	sample, known []subject
	// settled and edited are by tool.
	settled, edited map[string]timings
	refused, stale  int
	peer            timings
}

func relationsCommand(flags *flag.FlagSet) action {
	var r relationsRun
	r.define(flags)
	flags.IntVar(&r.names, "names", 300, "how many functions and methods are asked about, at most one from each file")
	flags.Uint64Var(&r.seed, "seed", 1, "decides which they are")
	flags.BoolVar(&r.skipPeer, "skip-peer", false, "do not run ripgrep")
	return func(ctx context.Context, w workbench) error {
		r.workbench = w
		return r.run(ctx)
	}
}

func (r relationsRun) run(ctx context.Context) (err error) {
	if r.names < 1 {
		return errors.New("-names must be at least 1")
	}
	peer := "not run"
	if !r.skipPeer {
		if peer, err = ripgrepVersion(ctx); err != nil {
			return err
		}
		peer += ". It searches the Go files for each bare name as a word"
	}
	source, err := openCorpus(ctx, r.root)
	if err != nil {
		return err
	}
	sample, err := source.functions(r.names, r.seed)
	if err != nil {
		return err
	}
	m, err := r.measure(ctx, source, sample)
	if err != nil {
		return err
	}
	if err := r.describe(source, peer, m); err != nil || m.stale == 0 {
		return err
	}
	return fmt.Errorf("%d answers were stale", m.stale)
}

// measure serves a new copy of a corpus. The peer runs once the daemon has stopped, so that it has the cores to itself.
func (r relationsRun) measure(ctx context.Context, source corpus, sample []subject) (m relationTimes, err error) {
	r.progress.Printf("copying and indexing %d files", len(source.files))
	tree, setup := r.place("tree")
	if err := source.repository(ctx, tree, nil); err != nil {
		return m, err
	}
	d, err := setup.Start()
	if err != nil {
		return m, err
	}
	defer d.Kill()
	if m.status, err = r.rest(ctx, d); err != nil {
		return m, err
	}
	client, err := d.Connect(ctx)
	if err != nil {
		return m, err
	}
	defer client.Close()

	r.progress.Printf("asking about %d names", len(sample))
	m.sample = sample
	if err := timeSettled(ctx, client, sample, &m); err != nil {
		return m, err
	}
	if m.known, err = r.located(ctx, client, sample); err != nil {
		return m, err
	}
	r.progress.Print("editing")
	if err := r.timeEdited(ctx, client, tree, &m); err != nil {
		return m, err
	}
	if err := d.Stop(ctx); err != nil || r.skipPeer {
		return m, err
	}
	r.progress.Print("searching with ripgrep")
	m.peer, err = repeat(1, m.known, func(s subject) (time.Duration, error) {
		start := time.Now()
		err := ripgrep(ctx, tree, s.name, "--word-regexp", "--fixed-strings", "--type", "go")
		return time.Since(start), err
	})
	return m, err
}

// timeSettled asks each tool once about each name, so that no cache of answers could help.
func timeSettled(ctx context.Context, client *harness.Client, sample []subject, m *relationTimes) error {
	m.settled = map[string]timings{}
	for _, l := range relations {
		for _, s := range sample {
			answer, err := l.ask(ctx, client, s.query())
			if refusal := new(harness.ToolError); errors.As(err, &refusal) {
				m.refused++
			} else if err != nil {
				return err
			} else {
				m.settled[l.tool] = append(m.settled[l.tool], answer.took)
			}
		}
		if len(m.settled[l.tool]) == 0 {
			return fmt.Errorf("%s refuses all of the %d names that were picked: choose another -root", l.tool, len(sample))
		}
	}
	return nil
}

// located returns those of a sample whose declarations the daemon has, each with its count of calls.
func (r relationsRun) located(ctx context.Context, client *harness.Client, sample []subject) (known []subject, err error) {
	for _, s := range sample {
		if found, err := s.locate(ctx, client); err != nil {
			return nil, err
		} else if found {
			known = append(known, s)
		} else {
			r.progress.Printf("the daemon does not know %s at %s:%d", s.qualified(), s.path, s.line)
		}
	}
	if len(known) == 0 {
		return nil, fmt.Errorf("the daemon knows none of the %d declarations that were picked: choose another -root", len(sample))
	}
	return known, nil
}

// timeEdited adds a caller to each subject's own file, and asks at once. No query is repeated.
func (r relationsRun) timeEdited(ctx context.Context, client *harness.Client, tree harness.Tree, m *relationTimes) error {
	m.edited = map[string]timings{}
	subjects, serial := slices.Clone(m.known), 0
	for _, l := range relations {
		for i := range subjects {
			s := &subjects[i]
			serial++
			caller := newMarker(serial)
			if err := tree.Copy(tree, s.calledBy(caller), harness.File{Path: s.path}); err != nil {
				return err
			}
			answer, err := l.ask(ctx, client, s.query())
			if err != nil {
				return fmt.Errorf("after a write to %s: %w", s.path, err)
			}
			m.edited[l.tool] = append(m.edited[l.tool], answer.took)
			if s.calls++; !answer.shows(caller, *s) {
				m.stale++
				r.progress.Printf("%s of %s lacks the call that was just added to %s", l.tool, s.query(), s.path)
			}
		}
	}
	return nil
}
