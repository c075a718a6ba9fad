package codebase

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"weak"

	"golang.org/x/sync/errgroup"

	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/store"
	"github.com/codenavi/codenavi/watch"
)

// Options are what the codebases of a Set share.
type Options struct {
	Store       *store.Store
	Analyzer    Analyzer
	VectorIndex VectorIndex
	Threads     int // at least 1
	Watch       watch.Options
	Logger      *slog.Logger
}

// A Set is the codebases that a daemon serves. Its methods are safe for concurrent use.
type Set struct {
	Options
	contents contents

	// changing is held to add or remove a codebase, and to delete stored data that one could be about to use.
	changing sync.Mutex
	members  atomic.Pointer[[]*Codebase] // in the order of their names

	model     atomic.Pointer[Embedder]
	choresDue signal
	// spaceWanted asks the next chores to free all that they can.
	spaceWanted atomic.Bool
	cancel      context.CancelFunc
	workers     sync.WaitGroup
}

// NewSet returns an empty set, which must be closed.
func NewSet(opts Options) *Set {
	s := &Set{Options: opts, choresDue: newSignal()}
	s.contents = contents{table: opts.Store.Contents(), analyzer: opts.Analyzer, inUse: map[index.Key]weak.Pointer[index.Content]{}}
	s.members.Store(new([]*Codebase))
	ctx, cancel := context.WithCancel(context.Background())
	s.cancel = cancel
	s.workers.Go(func() { s.doChores(ctx) })
	return s
}

// Close stops all work and waits for it. What has been indexed stays in the store.
func (s *Set) Close() {
	s.cancel()
	s.workers.Wait()
	for _, c := range s.All() {
		c.cancel()
	}
	for _, c := range s.All() {
		c.close()
	}
}

// UseEmbedder starts the making of vectors, which until then are absent. It may be called once.
func (s *Set) UseEmbedder(model Embedder) {
	s.changing.Lock()
	defer s.changing.Unlock()
	s.model.Store(&model)
	for _, c := range s.All() {
		c.vectorDue.send()
	}
}

// embedder returns the model, or nil while there is none.
func (s *Set) embedder() Embedder {
	if model := s.model.Load(); model != nil {
		return *model
	}
	return nil
}

// All returns the codebases in the order of their names. The slice must not be modified.
func (s *Set) All() []*Codebase { return *s.members.Load() }

// Named returns the codebase called name, or nil.
func (s *Set) Named(name string) *Codebase {
	for _, c := range s.All() {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// Holding returns the innermost codebase that has an absolute path in it, and the path from its root. It is nil if none has.
func (s *Set) Holding(abs string) (holder *Codebase, rel string) {
	for _, c := range s.All() {
		if r, ok := c.Relative(abs); ok && (holder == nil || len(r) < len(rel)) {
			holder, rel = c, r
		}
	}
	return holder, rel
}

// Relative returns an absolute path from the codebase's root, if it is inside. Either may be reached through links.
func (c *Codebase) Relative(abs string) (rel string, ok bool) {
	abs = filepath.Clean(abs)
	if rel, ok := relativeTo(c.Root, abs); ok {
		return rel, true
	}
	return relativeTo(resolved(c.Root), resolved(abs))
}

// resolved returns a path without symbolic links, or as it is if it does not exist.
func resolved(abs string) string {
	if target, err := filepath.EvalSymlinks(abs); err == nil {
		return target
	}
	return abs
}

// Conflict returns an error if another codebase has spec's name or its folder.
// One that has both is no conflict: Add replaces it.
func (s *Set) Conflict(spec Spec) error {
	for _, c := range s.All() {
		sameName, sameRoot := c.Name == spec.Name, resolved(c.Root) == resolved(spec.Root)
		if sameName && !sameRoot {
			return fmt.Errorf("the name %s is taken by %s; choose another, as in NAME=%s", c.Name, c.Root, spec.Root)
		} else if sameRoot && !sameName {
			return fmt.Errorf("%s is already served as %s; use that name, or remove it first", spec.Root, c.Name)
		}
	}
	return nil
}

// Add begins to serve a folder, which need not be available yet.
func (s *Set) Add(spec Spec) (*Codebase, error) {
	s.changing.Lock()
	defer s.changing.Unlock()
	if err := errors.Join(spec.Options.Validate(), s.Conflict(spec)); err != nil {
		return nil, err
	}
	if old := s.Named(spec.Name); old != nil {
		old.close()
	}
	c := start(s, spec)
	members := append(s.without(spec.Name), c)
	slices.SortFunc(members, func(a, b *Codebase) int { return strings.Compare(a.Name, b.Name) })
	s.members.Store(&members)
	if err := s.markServed(spec.Root); err != nil {
		c.report(ProblemStore, err)
	}
	return c, nil
}

// Remove stops serving a codebase, and deletes its index.
func (s *Set) Remove(c *Codebase) error {
	s.changing.Lock()
	defer s.changing.Unlock()
	members := s.without(c.Name)
	s.members.Store(&members)
	c.close()
	s.spaceWanted.Store(true)
	defer s.choresDue.send()
	return s.forget(c.Root)
}

func (s *Set) without(name string) []*Codebase {
	return slices.DeleteFunc(slices.Clone(s.All()), func(c *Codebase) bool { return c.Name == name })
}

// inParallel calls do for each number below n, until one call fails or ctx ends.
func (s *Set) inParallel(ctx context.Context, n int, do func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	// One goroutine more than there are threads keeps the parsers fed while another reads a file.
	for range min(s.Threads+1, n) {
		group.Go(func() error {
			for ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= n {
					return nil
				} else if err := do(ctx, i); err != nil {
					return err
				}
			}
			return context.Cause(ctx)
		})
	}
	return group.Wait()
}
