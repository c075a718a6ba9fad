package codebase

import (
	"cmp"
	"context"

	"github.com/codenavi/codenavi/internal/vector"
)

const (
	// vectorSample is about the number of files of which one chunk is embedded again. All of them would take minutes.
	vectorSample = 64
	// sameVector allows for rounding, which differs between processors.
	sameVector = 0.97
)

// compareVectors checks that each vector in use is the one stored for its chunk's passage, and that a sample are the model's.
func (v *verifier) compareVectors(ctx context.Context) error {
	model := v.set.embedder()
	if model == nil {
		return nil
	}
	var (
		e, stride = newEmbedding(v.set.Store, model), v.before.Totals().Files/vectorSample + 1
		sound     int
		sample    []fileRef
		passages  []string // the first of each file in the sample
	)
	for _, p := range v.before.Parts() {
		for n := range p.Live.All() {
			f := fileRef{p.Segment, n}
			if !p.Embedded(n) || len(f.file().Outline.Chunks) == 0 || ctx.Err() != nil {
				continue
			}
			own := e.passages(f.file())
			if !e.allStored(f, own) {
				v.differs(f.file().Path, "its vectors are not those stored for its chunks")
			} else if sound++; sound%stride == 0 {
				sample, passages = append(sample, f), append(passages, own[0])
			}
		}
	}
	embeddings, err := model.Passages(ctx, passages)
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return err
	}
	for i, f := range sample {
		if vector.Similarity(vector.Quantize(embeddings[i]), f.vector(0)) < sameVector {
			v.differs(f.file().Path, "its vectors are not what the model makes of its chunks")
		}
	}
	return nil
}

func (e *embedding) allStored(f fileRef, passages []string) bool {
	for i, passage := range passages {
		if stored := e.stored(passage); stored == nil || vector.Similarity(stored, f.vector(i)) < sameVector {
			return false
		}
	}
	return true
}

// vector returns the vector of one of the chunks of a file that has them.
func (f fileRef) vector(chunk int) vector.Vector {
	first, _ := f.segment.Chunks(f.n)
	return f.segment.Matrix().Row(first + chunk)
}
