package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/internal/api"
)

// A servedTree is a repository with two branches, and the daemon that serves it.
type servedTree struct {
	freshRun
	tree    harness.Tree
	setup   harness.Setup
	daemon  *harness.Daemon
	client  *harness.Client
	changed []harness.File // on otherBranch, in the order in which git writes them
}

type checkoutCost struct{ git, total time.Duration }

type worktreeCost struct {
	ready         time.Duration
	before, after footprint
}

// A footprint is what a daemon at rest holds.
type footprint struct {
	memory, disk int64 // bytes
	vectors      int   // of the main checkout
}

// checkOut undoes all edits, and then times the switch to otherBranch.
func (s servedTree) checkOut(ctx context.Context) (cost checkoutCost, err error) {
	if err := s.tree.Git(ctx, "reset", "--hard"); err != nil {
		return cost, err
	}
	if _, err := s.rest(ctx, s.daemon); err != nil {
		return cost, err
	}
	// git reads again each file that is as new as its index. That is a cost of the copy, not of a checkout.
	if err := s.tree.Git(ctx, "status"); err != nil {
		return cost, err
	}
	start := time.Now()
	if err := s.tree.Git(ctx, "checkout", otherBranch); err != nil {
		return cost, err
	}
	cost.git = time.Since(start)
	cost.total, err = s.awaitBranch(ctx, s.tree, start)
	return cost, err
}

// addWorktree measures a second checkout of otherBranch, which the first is on too.
func (s servedTree) addWorktree(ctx context.Context) (cost worktreeCost, err error) {
	if cost.before, err = s.footprint(ctx); err != nil {
		return cost, err
	}
	worktree := s.tree + "-worktree"
	if err := s.tree.Git(ctx, "worktree", "add", "--detach", string(worktree), otherBranch); err != nil {
		return cost, err
	}
	if cost.ready, err = s.awaitBranch(ctx, worktree, time.Now()); err != nil {
		return cost, err
	}
	// The main checkout would give the same answer, so the status must show that the worktree is served.
	status, err := s.daemon.Status(ctx)
	if err != nil {
		return cost, err
	}
	if !slices.ContainsFunc(status.Codebases, func(c api.CodebaseStatus) bool {
		return c.WorktreeOf != "" && c.Files == status.Codebases[0].Files
	}) {
		return cost, fmt.Errorf("no worktree is served with as many files as the main checkout: %+v", status.Codebases)
	}
	cost.after, err = s.footprint(ctx)
	return cost, err
}

// awaitBranch returns the time from start until a full answer shows the last changed file. It then checks the others.
func (s servedTree) awaitBranch(ctx context.Context, in harness.Tree, start time.Time) (time.Duration, error) {
	last := s.changed[len(s.changed)-1].Path
	args := map[string]string{"codebase": string(in), "pattern": string(branchMarker), "path_filter": last}
	if _, err := askUntil(ctx, s.client, grepLookup.tool, args, branchMarker.signature()); err != nil {
		return 0, err
	}
	took := time.Since(start)

	delete(args, "path_filter")
	reply, err := s.client.Call(ctx, grepLookup.tool, args)
	if err == nil && !strings.Contains(reply.Text, fmt.Sprintf("across %d file(s)", len(s.changed))) {
		err = fmt.Errorf("%d files of %s have %s, but the answer is: %.200s", len(s.changed), in, branchMarker, reply.Text)
	}
	return took, err
}

func (s servedTree) footprint(ctx context.Context) (footprint, error) {
	status, err := s.rest(ctx, s.daemon)
	if err != nil {
		return footprint{}, err
	}
	memory, err := s.daemon.Memory()
	if err != nil {
		return footprint{}, err
	}
	disk, err := harness.DiskUsage(s.setup.DataDir())
	return footprint{memory.Now, disk, status.Codebases[0].Vectors}, err
}
