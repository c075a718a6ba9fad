package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/internal/api"
)

// An arena is a repository with two branches, and the data folder that outlives each of its daemons.
type arena struct {
	source corpus
	tree   harness.Tree
	setup  harness.Setup
	random *rand.Rand // of the round
	// cold and warm are the times from a start to searchable, with no data and with all of it.
	cold, warm time.Duration
}

// A moment is some work to kill a daemon in.
type moment struct {
	name  string
	empty bool // needs an empty data folder
	// strike is given a daemon that has just been started, and kills it.
	strike func(*arena, context.Context, *harness.Daemon) error
}

// moments are used in turn.
var moments = []moment{
	{"start-up", false, (*arena).duringStart},
	{"the first index", true, (*arena).duringFirstIndex},
	{"embedding", false, (*arena).duringEmbedding},
	{"merges", false, (*arena).duringMerges},
	{"edits and branch switches", false, (*arena).duringEdits},
	{"a full reindex", false, (*arena).duringReindex},
	{"the chores that follow edits", false, (*arena).duringChores},
}

// calibrate times a cold start and a warm one. The start before them gets the model.
func (a *arena) calibrate(ctx context.Context) (status api.Status, err error) {
	start := func() (time.Duration, error) {
		d, err := a.setup.Start()
		if err != nil {
			return 0, err
		}
		defer d.Kill()
		took, err := d.WaitSearchable(ctx)
		if err != nil {
			return 0, err
		}
		if status, err = awaitService(ctx, d); err != nil {
			return 0, err
		}
		return took, d.Stop(ctx)
	}
	if _, err := start(); err != nil {
		return status, err
	}
	if err := os.RemoveAll(a.setup.DataDir()); err != nil {
		return status, err
	}
	if a.cold, err = start(); err == nil {
		a.warm, err = start()
	}
	return status, err
}

// kill starts a daemon that has some edits to catch up with, and kills it at a moment.
func (a *arena) kill(ctx context.Context, m moment) error {
	if err := a.edit(5); err != nil {
		return err
	}
	d, err := a.setup.Start()
	if err != nil {
		return err
	}
	defer d.Kill()
	if err := m.strike(a, ctx, d); err != nil {
		return fmt.Errorf("before the kill: %w", err)
	}
	return nil
}

// restart checks what a kill has left. It waits for the model, without which verify leaves out the vectors.
func (a *arena) restart(ctx context.Context) ([]api.Problem, error) {
	d, err := a.setup.Start()
	if err != nil {
		return nil, err
	}
	defer d.Kill()
	if _, err := awaitService(ctx, d); err != nil {
		return nil, err
	}
	_, verdict := d.Control(ctx, "verify")
	status, err := d.Status(ctx)
	return status.Problems, errors.Join(verdict, err, d.Stop(ctx))
}

// within returns a random time that is below a limit.
func (a *arena) within(limit time.Duration) time.Duration {
	return time.Duration(a.random.Float64() * float64(limit))
}

// killAfter fails if the daemon has ended by itself.
func killAfter(ctx context.Context, d *harness.Daemon, delay time.Duration) error {
	defer d.Kill()
	if err := harness.Pause(ctx, delay); err != nil {
		return err
	}
	return d.Ended()
}

func (a *arena) duringStart(ctx context.Context, d *harness.Daemon) error {
	return killAfter(ctx, d, a.within(a.warm))
}

func (a *arena) duringFirstIndex(ctx context.Context, d *harness.Daemon) error {
	return killAfter(ctx, d, a.within(a.cold))
}

// duringEmbedding makes new chunks, in case all the others have their vectors.
func (a *arena) duringEmbedding(ctx context.Context, d *harness.Daemon) error {
	if err := a.burst(ctx, d, 1, 50); err != nil {
		return err
	}
	return killAfter(ctx, d, a.within(300*time.Millisecond))
}

// duringMerges piles up segments, whose merging begins as soon as they are published.
func (a *arena) duringMerges(ctx context.Context, d *harness.Daemon) error {
	if err := a.burst(ctx, d, 2+a.random.IntN(8), 15); err != nil {
		return err
	}
	return killAfter(ctx, d, a.within(20*time.Millisecond))
}

// duringChores aims at the check, garbage collection and trimming that begin a second after the daemon is searchable.
func (a *arena) duringChores(ctx context.Context, d *harness.Daemon) error {
	if _, err := d.WaitSearchable(ctx); err != nil {
		return err
	}
	due := time.Now().Add(900 * time.Millisecond)
	if err := a.burst(ctx, d, 1, 120); err != nil {
		return err
	}
	return killAfter(ctx, d, time.Until(due)+a.within(200*time.Millisecond))
}

func (a *arena) duringReindex(ctx context.Context, d *harness.Daemon) error {
	if _, err := awaitService(ctx, d); err != nil {
		return err
	}
	if err := d.Admin(ctx, api.ReindexFull.Name, api.ReindexTarget{}, nil); err != nil {
		return err
	}
	return killAfter(ctx, d, a.within(2*a.cold)) // it parses, and then embeds
}

// duringEdits goes on changing the tree until the daemon is dead. A branch switch is never cut short.
func (a *arena) duringEdits(ctx context.Context, d *harness.Daemon) error {
	if _, err := d.WaitSearchable(ctx); err != nil {
		return err
	}
	var killer errgroup.Group
	delay := a.within(600 * time.Millisecond)
	killer.Go(func() error { return killAfter(ctx, d, delay) })
	var err error
	for err == nil && d.Ended() == nil {
		if a.random.IntN(20) == 0 {
			err = a.tree.Git(ctx, "checkout", "--force", []string{mainBranch, otherBranch}[a.random.IntN(2)])
		} else {
			err = errors.Join(a.edit(1), harness.Pause(ctx, a.within(5*time.Millisecond)))
		}
	}
	return errors.Join(err, killer.Wait())
}

// burst makes batches of edits, and waits for each to be indexed.
func (a *arena) burst(ctx context.Context, d *harness.Daemon, batches, size int) error {
	if _, err := awaitService(ctx, d); err != nil {
		return err
	}
	for range batches {
		if err := a.edit(size); err != nil {
			return err
		}
		if _, err := d.Status(ctx); err != nil { // it passes the barrier
			return err
		}
	}
	return nil
}

// edit gives n random files a new text, in place or by rename, or now and then deletes one.
func (a *arena) edit(n int) error {
	for range n {
		path := a.source.files[a.random.IntN(len(a.source.files))].Path
		text, err := os.ReadFile(a.source.root.Path(path))
		if err != nil {
			return err
		}
		text = append(text, newMarker(a.random.Int()).declaration()...)
		switch kind := a.random.IntN(10); {
		case kind == 0:
			err = os.RemoveAll(a.tree.Path(path))
		case kind < 5:
			err = a.tree.Save(path, text)
		default:
			err = a.tree.Write(path, text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
