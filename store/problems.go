package store

import (
	"maps"
	"slices"
	"sync"
)

// A Problem is lasting trouble. Its message gives the cause and the remedy.
type Problem struct{ Name, Message string }

// The names of problems.
const (
	ProblemDisk     = "disk"     // there is no room to write
	ProblemDamaged  = "damaged"  // data has been set aside since the store was opened
	ProblemUnopened = "unopened" // the database could not be reopened; each call tries again
)

type problems struct {
	mu       sync.Mutex
	messages map[string]string
}

// report records the outcome of an attempt, and logs it if it differs from the last of that name.
func (s *Store) report(name string, err error) {
	p := &s.problems
	p.mu.Lock()
	defer p.mu.Unlock()
	switch last, had := p.messages[name]; {
	case err == nil && had:
		delete(p.messages, name)
		s.log.Info("the problem is over", "problem", name)
	case err != nil && err.Error() != last:
		p.messages[name] = err.Error()
		s.log.Warn(err.Error(), "problem", name)
	}
}

// Problems returns the store's present troubles.
func (s *Store) Problems() []Problem {
	_ = s.CheckSpace(0) // it reports what it finds
	p := &s.problems
	p.mu.Lock()
	defer p.mu.Unlock()
	var all []Problem
	for _, name := range slices.Sorted(maps.Keys(p.messages)) {
		all = append(all, Problem{name, p.messages[name]})
	}
	return all
}
