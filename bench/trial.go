package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/internal/api"
)

// A trial is what the commands that change a served tree have in common.
type trial struct {
	workbench
	root, model string
}

func (t *trial) define(flags *flag.FlagSet) {
	flags.StringVar(&t.root, "root", "", "the `folder` whose files are copied (default Go's own source tree)")
	flags.StringVar(&t.model, "model", "", "the embedding model's `name`, or none (default the daemon's)")
}

// place returns a tree that is yet to be made, and how to serve it.
func (t trial) place(name string) (harness.Tree, harness.Setup) {
	tree := harness.Tree(filepath.Join(t.scratch, name))
	setup := harness.Setup{Bin: t.bin, Home: filepath.Join(t.scratch, name+"-daemon"), Args: []string{string(tree)}}
	if t.model != "" {
		setup.Args = append(setup.Args, "--embedding-model", t.model)
	}
	return tree, setup
}

// awaitService returns once a daemon is searchable and, unless it has no model, can embed a query.
func awaitService(ctx context.Context, d *harness.Daemon) (api.Status, error) {
	if _, err := d.WaitSearchable(ctx); err != nil {
		return api.Status{}, err
	}
	status, err := d.Status(ctx)
	if err != nil || status.Model.State == api.ModelOff {
		return status, err
	}
	if err := d.WaitModel(ctx); err != nil {
		return status, err
	}
	return d.Status(ctx)
}

// A restedTrial lets the daemon come to rest before it is measured.
type restedTrial struct {
	trial
	settle      time.Duration
	waitVectors bool
}

func (t *restedTrial) define(flags *flag.FlagSet) {
	t.trial.define(flags)
	flags.DurationVar(&t.settle, "settle", 15*time.Second, "the pause before the daemon counts as settled")
	flags.BoolVar(&t.waitVectors, "wait-vectors", false, "wait for all vectors before each measurement")
}

// rest waits until a daemon has caught up, and has had time for its chores.
func (t restedTrial) rest(ctx context.Context, d *harness.Daemon) (api.Status, error) {
	if _, err := awaitService(ctx, d); err != nil {
		return api.Status{}, err
	}
	if err := d.WaitSurvey(ctx); err != nil {
		return api.Status{}, err
	}
	if t.waitVectors {
		if _, err := d.WaitVectors(ctx); err != nil {
			return api.Status{}, err
		}
	}
	if err := harness.Pause(ctx, t.settle); err != nil {
		return api.Status{}, err
	}
	return d.Status(ctx)
}

// publish prints a table, then the hardware and the model, then more notes.
func (t trial) publish(table *scorecard, status api.Status, notes ...string) error {
	hardware, err := harness.Hardware()
	if err != nil {
		return err
	}
	about := []string{"Hardware: " + hardware, describeDaemon(status)}
	_, err = io.WriteString(t.report, table.String()+footnotes(append(about, notes...)))
	return err
}

// describeDaemon gives a daemon's version and model.
func describeDaemon(status api.Status) string {
	model := "no embedding model"
	if status.Model.State != api.ModelOff {
		model = status.Model.Name + " on " + status.Model.Device
	}
	return fmt.Sprintf("CodeNavi: version %s, with %s", status.Version, model)
}

// describeTree gives the size of a daemon's first codebase.
func describeTree(status api.Status) string {
	c := status.Codebases[0]
	return fmt.Sprintf("%d indexed files (%s)", c.Files, megabytes(int64(c.Bytes)))
}
