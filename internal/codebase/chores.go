package codebase

import (
	"context"
	"errors"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"time"
)

const (
	// settleTime is the pause before chores, so that a burst of work is followed by one round of them.
	settleTime = time.Second
	// collectInterval is the least time between searches for garbage, which read every entry.
	collectInterval = time.Minute
	// worthFreeing is how much must have been allocated for a forced garbage collection to be worth its time.
	worthFreeing = 64 << 20
)

// A janitor checks the store, and gives back disk space and memory after work.
type janitor struct {
	*Set
	collectedAt time.Time
	// freedAt is what had been allocated when memory was last given back.
	freedAt uint64
}

// doChores runs until ctx ends. An idle daemon has none but the integrity check.
func (s *Set) doChores(ctx context.Context) {
	j := &janitor{Set: s}
	for {
		var checkDue <-chan time.Time
		if s.IntegrityInterval > 0 {
			checkDue = time.After(j.untilCheck())
		}
		select {
		case <-s.choresDue:
		case <-checkDue:
		case <-ctx.Done():
			return
		}
		select {
		case <-time.After(settleTime):
		case <-ctx.Done():
			return
		}
		if err := j.tidy(ctx); err != nil && ctx.Err() == nil {
			s.Logger.Warn("cannot tidy the store", "error", err)
		}
	}
}

// untilCheck returns the time until some codebase's integrity is next to be checked.
func (j *janitor) untilCheck() time.Duration {
	wait := j.IntegrityInterval
	for _, c := range j.Every() {
		if checked := c.Integrity().CheckedAt; !checked.IsZero() && c.Available() {
			wait = min(wait, j.IntegrityInterval-time.Since(checked))
		}
	}
	return wait
}

func (j *janitor) tidy(ctx context.Context) error {
	j.tidying.Lock()
	defer j.tidying.Unlock()
	err := j.removeGoneWorktrees()
	if slices.ContainsFunc(j.Every(), func(c *Codebase) bool { return c.progress.Load() != nil }) {
		return err // the end of that job will ask again
	}
	for _, c := range j.Every() {
		checked := c.Integrity().CheckedAt
		if c.Available() && (checked.IsZero() || j.IntegrityInterval > 0 && time.Since(checked) >= j.IntegrityInterval) {
			_, checkErr := c.CheckIntegrity(ctx)
			err = errors.Join(err, checkErr)
		}
	}
	if all := j.spaceWanted.Swap(false); all || time.Since(j.collectedAt) > collectInterval {
		err, j.collectedAt = errors.Join(err, j.collect(ctx, all)), time.Now()
	}
	err = errors.Join(err, j.Store.Trim())
	if allocated() > j.freedAt+worthFreeing {
		debug.FreeOSMemory()
		j.freedAt = allocated()
	}
	return err
}

// allocated returns all the bytes that the process has allocated so far.
func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
