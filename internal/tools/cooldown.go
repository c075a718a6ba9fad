package tools

import (
	"sync"
	"time"

	"github.com/codenavi/codenavi/internal/codebase"
)

// rebuildCooldown is the least time between two full reindexes of a codebase that agents ask for.
const rebuildCooldown = 5 * time.Minute

// cooldownLeft returns how long agents must wait to rebuild some codebases. A rebuild that was cancelled does not count.
func (s *Service) cooldownLeft(codebases []*codebase.Codebase) (wait time.Duration) {
	for _, c := range codebases {
		if began := s.Reindex.RebuiltAt([]*codebase.Codebase{c}); began.After(s.cancelled.at(c.Name)) {
			wait = max(wait, time.Until(began.Add(rebuildCooldown)))
		}
	}
	return wait
}

// cancellations hold the start of the last cancelled rebuild of each codebase.
type cancellations struct {
	mu     sync.Mutex
	byName map[string]time.Time
}

func (c *cancellations) note(names []string, at time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byName == nil {
		c.byName = map[string]time.Time{}
	}
	for _, name := range names {
		c.byName[name] = at
	}
}

func (c *cancellations) at(name string) time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byName[name]
}
