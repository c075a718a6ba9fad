package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/internal/api"
)

// A killsRun is the kills command and its flags.
type killsRun struct {
	trial
	kills, files int
	seed         uint64
}

// A toll is what the rounds came to.
type toll struct {
	byMoment map[string]int
	empty    int      // rounds that began with no data
	failures []string // each with the folder that keeps it
	// problems has, by name, each problem that status listed after a restart.
	problems map[string][]api.Problem
}

const (
	// roundTimeout makes a failure of a daemon that hangs.
	roundTimeout = 2 * time.Minute
	// One round in emptyOdds begins with no data, whatever its moment.
	emptyOdds = 8
)

func killsCommand(flags *flag.FlagSet) action {
	var k killsRun
	k.define(flags)
	flags.IntVar(&k.kills, "kills", 200, "how often the daemon is killed")
	flags.IntVar(&k.files, "files", 300, "how many files are copied")
	flags.Uint64Var(&k.seed, "seed", 1, "decides the edits, and the moments of the kills")
	return func(ctx context.Context, w workbench) error {
		k.workbench = w
		return k.run(ctx)
	}
}

func (k killsRun) run(ctx context.Context) error {
	if min(k.kills, k.files) < 1 {
		return errors.New("-kills and -files must be at least 1")
	}
	source, err := openCorpus(ctx, k.root)
	if err != nil {
		return err
	}
	a := &arena{source: source.sample(k.files)}
	a.tree, a.setup = k.place("tree")
	if err := a.source.repository(ctx, a.tree, spread(a.source.files, (len(a.source.files)+2)/3)); err != nil {
		return err
	}
	status, err := a.calibrate(ctx)
	if err != nil {
		return err
	}

	start := time.Now()
	t := toll{byMoment: map[string]int{}, problems: map[string][]api.Problem{}}
	for round := range k.kills {
		if err := k.play(ctx, a, round, &t); err != nil {
			return err
		}
	}
	if err := k.describe(status, t, time.Since(start)); err != nil || len(t.failures) == 0 {
		return err
	}
	return fmt.Errorf("%d of %d rounds failed", len(t.failures), k.kills)
}

// play adds a round to the toll. A round that fails is not an error.
func (k killsRun) play(ctx context.Context, a *arena, round int, t *toll) error {
	a.random = rand.New(rand.NewPCG(k.seed, uint64(round)))
	m := moments[round%len(moments)]
	t.byMoment[m.name]++
	if m.empty || a.random.IntN(emptyOdds) == 0 {
		t.empty++
		if err := os.RemoveAll(a.setup.DataDir()); err != nil {
			return err
		}
	}

	limited, cancel := context.WithTimeout(ctx, roundTimeout)
	defer cancel()
	var problems []api.Problem
	failure := a.kill(limited, m)
	if failure == nil {
		problems, failure = a.restart(limited)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	title := fmt.Sprintf("Round %d (%s)", round+1, m.name)
	for _, p := range problems {
		t.problems[p.Name] = append(t.problems[p.Name], p)
		k.progress.Printf("%s: status lists %s: %s", title, p.Name, p.Message)
	}
	if failure == nil {
		k.progress.Print(title, " passed")
		return nil
	}
	k.progress.Print(title, " failed: ", failure)
	kept, err := a.keep(failure)
	t.failures = append(t.failures, title+" failed. Its cause, data folder, log and tree are in "+kept)
	return err
}

// keep moves the daemon's data and log out of the scratch folder, with a copy of the tree, and returns where.
func (a *arena) keep(failure error) (string, error) {
	kept, err := os.MkdirTemp("", "codenavi-failure-")
	if err != nil {
		return "", err
	}
	return kept, errors.Join(
		harness.Tree(kept).Write("cause", fmt.Appendln(nil, failure)),
		os.Rename(a.setup.Home, filepath.Join(kept, "daemon")),
		os.CopyFS(filepath.Join(kept, "tree"), os.DirFS(string(a.tree))),
	)
}

func (k killsRun) describe(status api.Status, t toll, took time.Duration) error {
	table := newScorecard()
	passed := k.kills - len(t.failures)
	table.judge("Kills followed by a clean start and a passing `verify`", passed, fmt.Sprint("all ", k.kills), passed == k.kills)
	for _, m := range moments {
		table.show("Kills aimed at "+m.name, t.byMoment[m.name])
	}
	table.show("Rounds that began with an empty data folder", t.empty)

	notes := []string{
		fmt.Sprintf("Tree: %s. The seed was %d, and the rounds took %s", describeTree(status), k.seed, seconds(took)),
		"Each SIGKILL comes after a random delay, within the time that its work usually takes. Some may miss that work",
	}
	listed := 0
	for _, name := range slices.Sorted(maps.Keys(t.problems)) {
		listed += len(t.problems[name])
		notes = append(notes, fmt.Sprintf("Problem `%s`, %d times. The first said: %q", name, len(t.problems[name]), t.problems[name][0].Message))
	}
	table.show("Problems that `status` listed after a restart", listed)
	return k.publish(table, status, append(notes, t.failures...)...)
}
