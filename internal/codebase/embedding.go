package codebase

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/codenavi/codenavi/internal/embed"
	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/passage"
	"github.com/codenavi/codenavi/internal/vector"
	"github.com/codenavi/codenavi/store"
)

// An Embedder turns passages into unit vectors, as embed.Model does.
type Embedder interface {
	Info() embed.Info
	Passages(ctx context.Context, texts []string) ([][]float32, error)
}

// An embedding gets the vectors of files from one model, by way of the store.
type embedding struct {
	model Embedder
	info  embed.Info
	table store.Table
}

func newEmbedding(s *store.Store, model Embedder) *embedding {
	return &embedding{model: model, info: model.Info(), table: s.Vectors(model.Info().ID)}
}

func (e *embedding) passages(file *index.File) []string {
	if e.info.Digests {
		return passage.Digests(file)
	}
	return passage.Wholes(file)
}

// vectorName names a passage's vector in the store.
func vectorName(passage string) string {
	return string(binary.BigEndian.AppendUint64(nil, xxhash.Sum64String(passage)))
}

// stored returns a passage's vector, or nil. One that cannot be read is as good as absent.
func (e *embedding) stored(passage string) vector.Vector {
	record, err := e.table.Get(vectorName(passage))
	if err != nil || len(record) != vector.Size(e.info.Dimensions) {
		return nil
	}
	return record
}

// A fileRef is a file of a segment.
type fileRef struct {
	segment *index.Segment
	n       int
}

func (f fileRef) file() *index.File { return f.segment.File(f.n) }

// restore gives a file its vectors if the store has them all.
func (e *embedding) restore(f fileRef) {
	var rows []vector.Vector
	for _, p := range e.passages(f.file()) {
		row := e.stored(p)
		if row == nil {
			return
		}
		rows = append(rows, row)
	}
	f.segment.SetVectors(f.n, rows)
}

// takeBatch splits off files that together have about as many chunks as the model likes at once.
func (e *embedding) takeBatch(files []fileRef) (batch, rest []fileRef) {
	n := 0
	for chunks := 0; n < len(files) && chunks < e.info.BatchHint; n++ {
		chunks += len(files[n].file().Outline.Chunks)
	}
	return files[:n], files[n:]
}

// embed gives files their vectors, running the model only on passages that known returns nil for.
// After each run it passes the new vectors to done, which stores them and may end the work with an error.
func (e *embedding) embed(ctx context.Context, files []fileRef, known func(string) vector.Vector, done func([]store.Record) error) error {
	var missing []string
	passages, vectors := make([][]string, len(files)), map[string]vector.Vector{}
	for i, f := range files {
		passages[i] = e.passages(f.file())
		for _, p := range passages[i] {
			if _, seen := vectors[p]; seen {
				continue
			}
			if vectors[p] = known(p); vectors[p] == nil {
				missing = append(missing, p)
			}
		}
	}
	for run := range slices.Chunk(missing, 2*e.info.BatchHint) {
		embeddings, err := e.model.Passages(ctx, run)
		if err != nil {
			return fmt.Errorf("embed %s: %w", files[0].file().Path, err)
		}
		records := make([]store.Record, len(run))
		for i, p := range run {
			vectors[p] = vector.Quantize(embeddings[i])
			records[i] = store.Record{Name: vectorName(p), Value: vectors[p]}
		}
		if err := done(records); err != nil {
			return err
		}
	}
	for i, f := range files {
		rows := make([]vector.Vector, len(passages[i]))
		for chunk, p := range passages[i] {
			rows[chunk] = vectors[p]
		}
		f.segment.SetVectors(f.n, rows)
	}
	return nil
}
