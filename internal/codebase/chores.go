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
	collectInterval = 5 * time.Minute
	// worthFreeing is how much must have been allocated for a forced garbage collection to be worth its time.
	worthFreeing = 64 << 20
)

// doChores gives back disk space and memory after work, until ctx ends. An idle daemon does none.
func (s *Set) doChores(ctx context.Context) {
	var (
		collected time.Time
		freedAt   uint64
	)
	for s.choresDue.wait(ctx) {
		select {
		case <-time.After(settleTime):
		case <-ctx.Done():
			return
		}
		if slices.ContainsFunc(s.All(), func(c *Codebase) bool { return c.progress.Load() != nil }) {
			continue // the end of that job will ask again
		}
		var err error
		if all := s.spaceWanted.Swap(false); all || time.Since(collected) > collectInterval {
			err, collected = s.collect(ctx, all), time.Now()
		}
		if err = errors.Join(err, s.Store.Trim()); err != nil && ctx.Err() == nil {
			s.Logger.Warn("cannot tidy the store", "error", err)
		}
		if allocated() > freedAt+worthFreeing {
			debug.FreeOSMemory()
			freedAt = allocated()
		}
	}
}

// allocated returns all the bytes that the process has allocated so far.
func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
