package embed

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/codenavi/codenavi/gpu"
	"github.com/codenavi/codenavi/internal/embed/tokenizer"
)

// vectorVersion is part of every ID. Raise it with any change to this package that changes vectors.
const vectorVersion = 1

// pooledOutput is the output in which an export holds the whole model's result, pooling and later layers included.
const pooledOutput = "sentence_embedding"

func open(ctx context.Context, opts Options, from origin, a arrangement) (*Model, error) {
	b, err := from.bundle(ctx, a.weights)
	if err != nil {
		return nil, err
	}
	m := &Model{lowercase: b.recipe.lowercase}
	if m.tokenizer, err = readTokenizer(b.tokenizer); err != nil {
		return nil, err
	}
	m.session, err = gpu.Open(gpu.Config{
		Model:       b.weights,
		Outputs:     []string{"last_hidden_state", "token_embeddings", pooledOutput},
		Device:      a.device,
		Threads:     opts.Threads,
		BatchTokens: a.batchTokens,
		Logger:      opts.Logger,
	})
	if err != nil {
		return nil, err
	}
	m.query = m.newRole(b.recipe, b.recipe.queryPrefix, gpu.Urgent, false)
	m.passage = m.newRole(b.recipe, b.recipe.passagePrefix, gpu.Background, a.digests)
	// One text proves that the tokenizer, the weights and the recipe fit together.
	sample, err := m.Query(ctx, "sample")
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	id := sha256.Sum256(fmt.Appendf(nil, "%d %q %#v %d", vectorVersion, b.sums, b.recipe, m.passage.limit))
	m.info = Info{
		Name:       opts.Model,
		ID:         fmt.Sprintf("%x", id[:8]),
		Dimensions: len(sample),
		Device:     string(a.device),
		Digests:    a.digests,
		BatchHint:  a.batchHint,
	}
	return m, nil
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

func readTokenizer(path string) (*tokenizer.Tokenizer, error) {
	data, err := readText(path)
	if err != nil {
		return nil, err
	}
	t, err := tokenizer.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return t, nil
}
