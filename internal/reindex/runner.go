// Package reindex runs the checks and rebuilds that users ask for, in the background, and remembers how the last one ended.
package reindex

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/codenavi/codenavi/internal/api"
	"github.com/codenavi/codenavi/internal/codebase"
	"github.com/codenavi/codenavi/store"
)

// lastRun names the record of the latest run: an api.ReindexRun, as JSON.
const lastRun = "reindex"

var (
	// ErrRebuilding refuses a rebuild while another is under way.
	ErrRebuilding = errors.New("a full reindex is already running")

	errCancelled = errors.New("cancelled")
	errStopping  = errors.New("the daemon is stopping")
)

// A Runner runs at most one check and one rebuild at a time. Its methods are safe for concurrent use.
type Runner struct {
	state store.Table
	log   *slog.Logger
	jobs  sync.WaitGroup

	mu             sync.Mutex
	check, rebuild *job // nil unless running
	last           api.ReindexRun
	rebuiltAt      map[string]time.Time // when each codebase's latest rebuild began
}

// NewRunner returns a runner that keeps its record in state. It must be closed.
func NewRunner(state store.Table, logger *slog.Logger) *Runner {
	r := &Runner{state: state, log: logger, last: api.ReindexRun{State: api.RunNone}, rebuiltAt: map[string]time.Time{}}
	record, err := state.Get(lastRun)
	if err == nil {
		err = json.Unmarshal(record, &r.last)
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		logger.Warn("cannot read how the last reindex ended", "error", err)
	}
	if r.last.State == api.RunRunning {
		r.last.State, r.last.Phase = api.RunInterrupted, ""
	}
	return r
}

// Check begins to compare codebases with the disk. It takes the place, and the codebases, of any check that is running.
func (r *Runner) Check(codebases []*codebase.Codebase) api.ReindexRun {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.check != nil {
		r.check.cancel(errCancelled)
		for _, c := range r.check.codebases {
			if !slices.Contains(codebases, c) {
				codebases = append(slices.Clip(codebases), c)
			}
		}
	}
	return r.start(&r.check, codebases, false)
}

// Rebuild begins to index codebases from scratch.
func (r *Runner) Rebuild(codebases []*codebase.Codebase) (api.ReindexRun, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.rebuild != nil {
		return r.rebuild.report(), ErrRebuilding
	}
	for _, c := range codebases {
		r.rebuiltAt[c.Name] = time.Now()
	}
	return r.start(&r.rebuild, codebases, true), nil
}

// RebuiltAt returns when a rebuild of any of the codebases last began, or the zero time. One that was cancelled does not count.
func (r *Runner) RebuiltAt(codebases []*codebase.Codebase) (latest time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range codebases {
		if at := r.rebuiltAt[c.Name]; at.After(latest) {
			latest = at
		}
	}
	return latest
}

// start puts a new job in a slot, which it leaves when it ends. The caller holds mu.
func (r *Runner) start(slot **job, codebases []*codebase.Codebase, full bool) api.ReindexRun {
	ctx, cancel := context.WithCancelCause(context.Background())
	j := newJob(codebases, full, cancel)
	*slot = j
	r.save()
	r.jobs.Go(func() {
		defer close(j.ended)
		defer cancel(nil)
		j.work(ctx)
		r.mu.Lock()
		defer r.mu.Unlock()
		if *slot == j {
			*slot, r.last = nil, j.report()
			if full && r.last.State == api.RunCancelled {
				for _, c := range codebases {
					delete(r.rebuiltAt, c.Name)
				}
			}
			r.save()
			r.log.Info("reindex ended", "state", r.last.State, "full", full, "changed", r.last.Changed, "removed", r.last.Removed)
		}
	})
	return j.report()
}

func (r *Runner) save() {
	record, err := json.Marshal(r.current())
	if err == nil {
		err = r.state.Write(store.Record{Name: lastRun, Value: record})
	}
	if err != nil {
		r.log.Warn("cannot record the state of the reindex", "error", err)
	}
}

// Status returns the run that is under way, a rebuild before a check, or else the last that ended.
func (r *Runner) Status() api.ReindexRun {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.current()
}

func (r *Runner) current() api.ReindexRun {
	if jobs := r.running(); len(jobs) > 0 {
		return jobs[0].report()
	}
	return r.last
}

func (r *Runner) running() []*job {
	return slices.DeleteFunc([]*job{r.rebuild, r.check}, func(j *job) bool { return j == nil })
}

// Cancel stops what is running, and waits for that until ctx ends. It returns how the run ended, and whether there was one.
// A run that was all but done may still complete.
func (r *Runner) Cancel(ctx context.Context) (api.ReindexRun, bool) {
	jobs := r.stop(errCancelled)
	if len(jobs) == 0 {
		return r.Status(), false
	}
	for _, j := range jobs {
		select {
		case <-j.ended:
		case <-ctx.Done():
		}
	}
	return jobs[0].report(), true
}

func (r *Runner) stop(cause error) []*job {
	r.mu.Lock()
	defer r.mu.Unlock()
	jobs := r.running()
	for _, j := range jobs {
		j.cancel(cause)
	}
	return jobs
}

// Close interrupts what is running, and waits for it.
func (r *Runner) Close() {
	r.stop(errStopping)
	r.jobs.Wait()
}
