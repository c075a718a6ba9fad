package codebase

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/codenavi/codenavi/internal/contain"
	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/store"
)

// A VectorIndex says which segments get an HNSW graph. The exact scan serves the others.
type VectorIndex string

// The choices.
const (
	AutoIndex  VectorIndex = "auto"  // large ones whose graphs pass their trials
	ScanIndex  VectorIndex = "scan"  // none
	GraphIndex VectorIndex = "graph" // all but those of recent edits
)

const (
	// largeSegment is the number of chunks below which a scan takes too little time for a graph to be worth trying.
	largeSegment = 10_000
	// recentEdit is the number of chunks up to which a segment is taken for an edit, whose vectors someone may be waiting for.
	recentEdit = 200
	// embedRetry is the pause after the model has failed.
	embedRetry = 30 * time.Second
)

// errSuperseded ends work on a view that has been replaced.
var errSuperseded = errors.New("the view has changed")

// A filler gives a codebase's chunks their vectors, in the background.
type filler struct {
	*Codebase
	*embedding
	// restored has the segments whose vectors have been sought in the store.
	restored map[*index.Segment]bool
	made     int // vectors, since all were last complete
}

func (c *Codebase) fillVectors(ctx context.Context) {
	f := &filler{Codebase: c}
	for c.vectorDue.wait(ctx) {
		model := c.set.embedder()
		if _, long := c.Indexing(); long || model == nil {
			continue // structure comes first; there will be another signal
		}
		f.embedding = newEmbedding(c.set.Store, model)
		err := contain.Run(func() error { return f.fill(ctx, c.View().Snapshot) })
		if ctx.Err() != nil || errors.Is(err, errSuperseded) {
			continue
		}
		if c.report(ProblemVectors, err); err != nil {
			pause, cancel := context.WithTimeout(ctx, embedRetry)
			<-pause.Done()
			cancel()
			c.vectorDue.send()
		}
	}
}

// fill completes a snapshot's vectors, and then its graphs. It gives way, with errSuperseded, to a newer snapshot:
// what it has made by then is in the store.
func (f *filler) fill(ctx context.Context, snapshot *index.Snapshot) error {
	defer f.set.choresDue.send()
	lender := f.lender()
	if err := f.restoreAll(ctx, snapshot.Apart(lender)); err != nil {
		return err
	}
	f.set.choresDue.send()
	for files := backlog(snapshot, lender); len(files) > 0; {
		var batch []fileRef
		batch, files = f.takeBatch(files)
		runs := 0
		err := f.embed(ctx, batch, f.stored, func(records []store.Record) error {
			f.made += len(records)
			if err := f.table.Write(records...); err != nil {
				f.report(ProblemStore, err)
				return nil // giving way would now lose the work
			}
			if runs++; runs > 1 && len(f.vectorDue) > 0 {
				return errSuperseded // a huge file must not hold up an edit
			}
			return nil
		})
		if err != nil {
			return err
		} else if len(f.vectorDue) > 0 {
			return errSuperseded
		}
	}
	if f.made > recentEdit {
		f.log.Info("vectors complete", "embedded", f.made)
	}
	f.made = 0
	return f.buildGraphs(ctx, snapshot.Apart(lender))
}

// restoreAll takes what it can from the store, once for each segment. That is a hundred times quicker than embedding.
func (f *filler) restoreAll(ctx context.Context, snapshot *index.Snapshot) error {
	parts := snapshot.Parts()
	err := f.set.inParallel(ctx, len(parts), func(ctx context.Context, i int) error {
		if f.restored[parts[i].Segment] {
			return nil
		}
		for n := range parts[i].Live.All() {
			if ctx.Err() == nil && !parts[i].Embedded(n) {
				f.restore(fileRef{parts[i].Segment, n})
			}
		}
		return nil
	})
	f.restored = map[*index.Segment]bool{}
	for _, p := range parts {
		f.restored[p.Segment] = true
	}
	return err
}

// backlog returns the files that lack vectors: recent edits first, then by role, so source comes before tests.
// It leaves to the lender those that the two share.
func backlog(snapshot, lender *index.Snapshot) []fileRef {
	var files []fileRef
	for _, p := range snapshot.Parts() {
		for n := range p.Live.All() {
			if !p.Embedded(n) && !lender.Serves(p.Segment, n) {
				files = append(files, fileRef{p.Segment, n})
			}
		}
	}
	urgency := func(f fileRef) int {
		if f.segment.ChunkCount() <= recentEdit {
			return -1
		}
		return int(f.file().Role)
	}
	slices.SortStableFunc(files, func(a, b fileRef) int { return cmp.Compare(urgency(a), urgency(b)) })
	return files
}

func (f *filler) buildGraphs(ctx context.Context, snapshot *index.Snapshot) error {
	mode := f.set.VectorIndex
	for _, p := range snapshot.Parts() {
		wanted := mode == GraphIndex && p.Totals.Chunks > recentEdit || mode != ScanIndex && p.Totals.Chunks >= largeSegment
		if _, trial := p.Graph(); !wanted || trial.Rows > 0 || p.Vectors() < p.Totals.Chunks {
			continue
		}
		if len(f.vectorDue) > 0 {
			return errSuperseded
		}
		if err := p.BuildGraph(ctx, mode == GraphIndex); err != nil {
			return err
		}
		graph, trial := p.Graph()
		f.log.Debug("tried a graph", "kept", graph != nil, "rows", trial.Rows, "recall", trial.Recall, "speedup", trial.Speedup)
	}
	return nil
}
