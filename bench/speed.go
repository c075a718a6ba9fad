package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/bench/semble"
)

// A speedRun is the speed command and its flags.
type speedRun struct {
	workbench
	root, data            string
	rounds                int
	settle                time.Duration
	skipVectors, skipPeer bool
}

// speeds are the figures of one side. What was not measured is zero.
type speeds struct {
	// about describes the program and what it indexed.
	about string

	searchable, embedded             time.Duration // from a cold start
	searchableMemory, embeddedMemory harness.Memory
	search, searchFilling            timings
	grep, symbol, read               timings
	firstAnswer, restored            time.Duration // from a restart
	disk, text                       int64         // bytes
}

func speedCommand(flags *flag.FlagSet) action {
	var s speedRun
	flags.StringVar(&s.root, "root", "", "the `folder` to index (default Go's own source tree)")
	flags.StringVar(&s.data, "data", "", "a `folder` in which to keep CodeNavi's index; if it has one, the cold start is left out")
	flags.IntVar(&s.rounds, "rounds", 5, "how often each request is timed")
	flags.DurationVar(&s.settle, "settle", 15*time.Second, "the pause before memory counts as settled")
	flags.BoolVar(&s.skipVectors, "skip-vectors", false, "do not wait for CodeNavi's vectors, and leave out what needs them")
	flags.BoolVar(&s.skipPeer, "skip-peer", false, "do not run semble")
	return func(ctx context.Context, w workbench) error {
		s.workbench = w
		return s.run(ctx)
	}
}

func (s speedRun) run(ctx context.Context) (err error) {
	if s.rounds < 1 {
		return errors.New("-rounds must be at least 1")
	}
	if s.root, err = resolveRoot(ctx, s.root); err != nil {
		return fmt.Errorf("-root: %w", err)
	}
	hardware, err := harness.Hardware()
	if err != nil {
		return err
	}
	// All downloads come first, so that none is timed and none fails after a long measurement.
	var peer *semble.Peer
	if !s.skipPeer {
		s.progress.Print("semble: installing it and getting its model")
		if peer, err = semble.Prepare(ctx, filepath.Join(s.scratch, "semble")); err != nil {
			return fmt.Errorf("%w\nTo measure CodeNavi alone, pass -skip-peer", err)
		}
	}
	if err := s.fetchModel(ctx); err != nil {
		return err
	}

	ours, err := s.measureCodeNavi(ctx)
	if err != nil {
		return err
	}
	theirs := speeds{about: "not run"}
	if peer != nil {
		if theirs, err = s.measureSemble(ctx, peer); err != nil {
			theirs = speeds{about: "failed"} // our own figures took long, and still stand
		}
	}
	_, printErr := io.WriteString(s.report, s.describe(hardware, ours, theirs))
	return errors.Join(err, printErr)
}

// resolveRoot returns the real, absolute path of a folder, or of Go's source tree for "".
func resolveRoot(ctx context.Context, root string) (string, error) {
	if root == "" {
		goroot, err := harness.Output(exec.CommandContext(ctx, "go", "env", "GOROOT"))
		if err != nil {
			return "", err
		}
		root = filepath.Join(strings.TrimSpace(string(goroot)), "src")
	}
	root, err := filepath.Abs(root)
	if err != nil {
		return "", err
	}
	if _, err := os.ReadDir(root); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(root)
}
