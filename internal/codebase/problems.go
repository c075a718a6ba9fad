package codebase

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/codenavi/codenavi/store"
)

// A Problem is lasting trouble. Its message gives the cause and the remedy.
type Problem struct{ Name, Message string }

// The names of problems.
const (
	ProblemRoot      = "root"    // the folder cannot be read, so nothing is answered
	ProblemStore     = "store"   // answers are right, but a restart will have work to do
	ProblemVectors   = "vectors" // the model fails on some text
	ProblemPolling   = "polling"
	ProblemOverflow  = "overflow"  // events were lost lately
	ProblemIntegrity = "integrity" // the store differs from the index in memory
	ProblemRecovered = "recovered" // it did so at the start
	ProblemGit       = "git"
)

// overflowShown is how long a loss of events stays among the problems.
const overflowShown = 15 * time.Minute

// errNoRoom stands for all the writes that a full disk refuses, so that they are told of once.
var errNoRoom = errors.New("the latest changes are not stored, for lack of disk space\nFree some space, and they will be")

type problems struct {
	mu       sync.Mutex
	messages map[string]string
}

// report records the outcome of an attempt, and logs it if it differs from the last of that name.
func (c *Codebase) report(name string, err error) {
	if name == ProblemStore && err != nil && !c.unstored.Swap(true) {
		c.set.choresDue.send()
	}
	if name == ProblemStore && errors.Is(err, store.ErrFull) {
		err = errNoRoom
	}
	p := &c.problems
	p.mu.Lock()
	defer p.mu.Unlock()
	last, had := p.messages[name]
	switch {
	case err == nil && had:
		delete(p.messages, name)
		c.log.Info("the problem is over", "problem", name)
	case err != nil && err.Error() != last:
		if p.messages == nil {
			p.messages = map[string]string{}
		}
		p.messages[name] = err.Error()
		c.log.Warn(err.Error(), "problem", name)
	}
}

func (p *problems) get(name string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.messages[name]
}

// Problems returns the present troubles of the store, which all codebases share.
func (s *Set) Problems() []Problem {
	var all []Problem
	for _, p := range s.Store.Problems() {
		all = append(all, Problem(p))
	}
	return all
}

// Problems returns the codebase's present troubles.
func (c *Codebase) Problems() []Problem {
	var all []Problem
	c.problems.mu.Lock()
	for _, name := range slices.Sorted(maps.Keys(c.problems.messages)) {
		all = append(all, Problem{name, c.problems.messages[name]})
	}
	c.problems.mu.Unlock()
	if d := c.disk.Load(); d != nil {
		if reason := d.watcher.Polling(); reason != "" {
			all = append(all, Problem{ProblemPolling, reason})
		}
		if lost := d.watcher.LostAt(); time.Since(lost) < overflowShown {
			all = append(all, Problem{ProblemOverflow, "at " + lost.Format(time.TimeOnly) + " files changed faster than the kernel could report, so all were checked\n" +
				"If that happens often, exclude the folders that churn, or run: sudo sysctl fs.inotify.max_queued_events=262144"})
		}
		for _, warning := range d.tree.Warnings() {
			all = append(all, Problem{ProblemGit, warning})
		}
	}
	return all
}
