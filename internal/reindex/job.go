package reindex

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/codenavi/codenavi/internal/api"
	"github.com/codenavi/codenavi/internal/codebase"
	"github.com/codenavi/codenavi/internal/contain"
)

// A job is one run over some codebases.
type job struct {
	codebases []*codebase.Codebase
	full      bool
	cancel    context.CancelCauseFunc
	ended     chan struct{} // closed once the runner has recorded the outcome

	mu      sync.Mutex
	run     api.ReindexRun
	skipped map[string]int // by reason
}

func newJob(codebases []*codebase.Codebase, full bool, cancel context.CancelCauseFunc) *job {
	j := &job{codebases: codebases, full: full, cancel: cancel, ended: make(chan struct{}), skipped: map[string]int{}}
	j.run = api.ReindexRun{State: api.RunRunning, Full: full, StartedAt: time.Now(), Phase: string(codebase.Structural)}
	for _, c := range codebases {
		j.run.Codebases = append(j.run.Codebases, c.Name)
	}
	return j
}

// work goes on to the other codebases when one fails.
func (j *job) work(ctx context.Context) {
	var (
		failures error
		removed  int
	)
	for _, c := range j.codebases {
		switch err := contain.Run(func() error { return j.reindex(ctx, c) }); {
		case errors.Is(err, codebase.ErrClosed):
			removed++
		case err != nil:
			failures = errors.Join(failures, fmt.Errorf("%s: %w", c.Name, err))
		}
	}

	j.mu.Lock()
	defer j.mu.Unlock()
	j.run.Phase, j.run.Progress, j.run.DurationSec = "", nil, time.Since(j.run.StartedAt).Seconds()
	// What fails because ctx has ended need not give its cause.
	switch cause := context.Cause(ctx); {
	case removed == len(j.codebases):
		j.run.State = api.RunCancelled
	case failures == nil:
		j.run.State = api.RunCompleted
	case errors.Is(cause, errCancelled):
		j.run.State = api.RunCancelled
	case errors.Is(cause, errStopping):
		j.run.State = api.RunInterrupted
	default:
		j.run.State, j.run.Error = api.RunFailed, failures.Error()
	}
}

func (j *job) reindex(ctx context.Context, c *codebase.Codebase) error {
	changes, err := c.Check(ctx, j.observe)
	if err == nil && j.full {
		err = c.Rebuild(ctx, j.observe)
	}
	if err == nil {
		j.count(c.View(), changes)
	}
	return err
}

func (j *job) observe(phase codebase.Phase, p codebase.Progress) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.run.Phase, j.run.Progress = string(phase), &api.Progress{Done: int64(p.Done), Total: int64(p.Total)}
}

func (j *job) count(view *codebase.View, changes codebase.Changes) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.run.Checked += view.Totals().Files
	j.run.Changed += changes.Changed
	j.run.Removed += changes.Removed
	for _, remark := range view.Remarks {
		if remark.Skip.Skipped() {
			j.skipped[string(remark.Skip.Reason)]++
		}
	}
}

func (j *job) report() api.ReindexRun {
	j.mu.Lock()
	defer j.mu.Unlock()
	run := j.run
	if run.State == api.RunRunning {
		run.DurationSec = time.Since(run.StartedAt).Seconds()
	}
	for _, reason := range slices.Sorted(maps.Keys(j.skipped)) {
		run.Skipped = append(run.Skipped, api.Count{Name: reason, Count: j.skipped[reason]})
	}
	return run
}
