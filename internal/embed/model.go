package embed

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/codenavi/codenavi/gpu"
)

// vectorVersion is part of every ID. Raise it with any change to this package that changes vectors.
const vectorVersion = 1

// Info describes a loaded model and where it runs. A [Reranker] has no ID, Dimensions, Digests or BatchHint.
type Info struct {
	Name       string
	ID         string // changes whenever vectors would differ by more than rounding
	Dimensions int
	Device     string // cpu, cuda or webgpu
	GPUPresent bool
	GPUName    string
	GPUCount   int
	DeviceNote string // why this device; if a GPU goes unused, also the remedy
	Digests    bool   // passages should be short digests: they are cut at 40 tokens
	BatchHint  int    // how many passages to hand over in one call
}

// A Model embeds text. It is safe for concurrent use.
type Model struct {
	encoder
	query, passage role
}

// A role is the treatment of one kind of text.
type role struct {
	prefix   string
	limit    int // tokens in all
	priority gpu.Priority
	reduce   gpu.Reducer
}

func newModel(ctx context.Context, opts Options, b bundle, a arrangement) (*Model, error) {
	e, err := openEncoder(opts, b, a, b.recipe.outputs())
	if err != nil {
		return nil, err
	}
	m := &Model{encoder: e}
	if m.session.Width() == 1 {
		err := fmt.Errorf("%w: the model gives one score, as a reranker does, not a vector\nChoose an embedding model such as %s",
			errors.ErrUnsupported, DefaultModel)
		return nil, errors.Join(err, m.Close())
	}
	if m.session.Pooled() {
		b.recipe.pooling, b.recipe.layers = []pooling{poolFirst}, nil
	}
	m.query = m.newRole(b.recipe, b.recipe.queryPrefix, gpu.Urgent, false)
	m.passage = m.newRole(b.recipe, b.recipe.passagePrefix, gpu.Background, a.digests)
	// One text proves that the tokenizer, the weights and the recipe fit together.
	sample, err := m.Query(ctx, "sample")
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	m.info.ID, m.info.Dimensions = identify(b, m.passage.limit), len(sample)
	m.info.Digests, m.info.BatchHint = a.digests, a.batchHint
	return m, nil
}

// identify sums up all that decides a passage's vector. Where the files lie and what they are called does not.
func identify(b bundle, passageTokens int) string {
	text := fmt.Appendf(nil, "%d %#v %d", vectorVersion, b.recipe, passageTokens)
	for _, f := range b.files {
		text = append(text, f.sha256...)
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8])
}

func (m *Model) newRole(r recipe, prefix string, priority gpu.Priority, digests bool) role {
	prefixTokens := len(m.tokenizer.Encode(prefix, r.maxTokens)) - m.tokenizer.Overhead()
	limit := r.maxTokens
	if digests {
		limit = min(limit, digestTokens+prefixTokens)
	}
	skip := 0
	if r.skipPrefix && prefix != "" {
		skip = len(m.encode(prefix, limit)) - 1 // as sentence-transformers counts: all but the closing special token
	}
	width := m.session.Width()
	return role{prefix, limit, priority, func(rows []float32) []float32 { return r.vector(rows, width, skip) }}
}

// Query returns the unit vector of a question. It goes ahead of any passages that wait.
func (m *Model) Query(ctx context.Context, text string) ([]float32, error) {
	vectors, err := m.embed(ctx, m.query, []string{text})
	if err != nil {
		return nil, fmt.Errorf("embed a query: %w", err)
	}
	return vectors[0], nil
}

// Passages returns the unit vector of each text, in order, working at low priority. A text that is too long loses its end.
func (m *Model) Passages(ctx context.Context, texts []string) ([][]float32, error) {
	vectors, err := m.embed(ctx, m.passage, texts)
	if err != nil {
		return nil, fmt.Errorf("embed passages: %w", err)
	}
	return vectors, nil
}

func (m *Model) embed(ctx context.Context, r role, texts []string) ([][]float32, error) {
	sequences := make([][]int32, len(texts))
	for i, text := range texts {
		sequences[i] = m.encode(r.prefix+text, r.limit)
	}
	vectors, err := m.session.Run(ctx, r.priority, sequences, r.reduce)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(vectors, func(v []float32) bool { return v == nil }); i >= 0 {
		return nil, fmt.Errorf("the model's output for text %d is zero or not finite", i)
	}
	return vectors, nil
}

func (m *Model) encode(text string, limit int) []int32 {
	if ids := m.tokenizer.Encode(m.prepare(text), limit); len(ids) > 0 {
		return ids
	}
	return []int32{0} // a blank text, and a tokenizer without special tokens: the model needs something to read
}
