package codebase

import (
	"context"
	"slices"

	"github.com/codenavi/codenavi/internal/contain"
	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/store"
)

// A built segment comes with its record, unless that is not worth storing.
type built struct {
	*index.Segment
	record []byte
}

// worthStoring is the size below which a segment is quicker to build at the next start than to keep up to date in the store.
const worthStoring = 256 << 10

func build(files []index.File) built {
	if len(files) == 0 {
		return built{Segment: &index.Segment{}}
	}
	segment, record := index.Build(files)
	if segment.Size() < worthStoring {
		record = nil
	}
	return built{segment, record}
}

// publish replaces the view with a changed copy, which may use new segments, and makes the stored segments follow.
//
// Those are only a cache: a file is live in one if its entry says so, and any file that none has is indexed again
// from its stored content. So no order of writes, and no kill, can make them wrong.
func (c *Codebase) publish(change func(*View), segments ...built) {
	c.publishing.Lock()
	defer c.publishing.Unlock()
	view := *c.View()
	change(&view)
	c.view.Store(&view)

	inUse := func(id string) bool {
		return slices.ContainsFunc(view.Parts(), func(p index.Part) bool { return p.ID == id })
	}
	var records []store.Record
	for _, s := range segments {
		if s.record != nil && inUse(s.ID) {
			records = append(records, store.Record{Name: s.ID, Value: s.record})
			c.storedSegments[s.ID] = true
		}
	}
	for id := range c.storedSegments {
		if !inUse(id) {
			records = append(records, store.Record{Name: id})
			delete(c.storedSegments, id)
		}
	}
	if err := c.set.Store.Segments(c.Root).Write(records...); err != nil {
		c.report(ProblemStore, err)
	}
}

// merge keeps the segments few and mostly live, until ctx ends.
func (c *Codebase) merge(ctx context.Context) {
	for c.mergeDue.wait(ctx) {
		err := contain.Run(func() error {
			if c.rebase(); c.mergeOnce() {
				c.announce()
			}
			return nil
		})
		if err != nil {
			c.log.Warn("cannot merge segments", "error", err)
		}
	}
}

func (c *Codebase) mergeOnce() bool {
	c.restructuring.Lock()
	defer c.restructuring.Unlock()
	files := c.View().Apart(c.lender()).NextMerge()
	if files != nil {
		c.replace(files)
	}
	return files != nil
}

// replace moves files to a new segment. The caller holds restructuring.
func (c *Codebase) replace(files []index.File) {
	merged := build(files)
	merged.InheritVectors(c.View().Snapshot)
	c.publish(func(v *View) { v.Snapshot = v.Adopt(merged.Segment) }, merged)
}
