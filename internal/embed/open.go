package embed

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"

	"github.com/codenavi/codenavi/gpu"
	"github.com/codenavi/codenavi/internal/embed/tokenizer"
)

// vectorVersion is part of every ID. Raise it with any change to this package that changes vectors.
const vectorVersion = 1

func open(ctx context.Context, opts Options, from origin, a arrangement) (*Model, error) {
	b, err := from.bundle(ctx, a.weights)
	if err != nil {
		return nil, err
	}
	m, err := start(ctx, opts, b, a)
	if err != nil && b.remedy != "" && ctx.Err() == nil && !errors.Is(err, errors.ErrUnsupported) {
		return nil, fmt.Errorf("%w\n%s", err, b.remedy)
	}
	return m, err
}

func start(ctx context.Context, opts Options, b bundle, a arrangement) (m *Model, err error) {
	m = &Model{lowercase: b.recipe.lowercase}
	if m.tokenizer, err = readTokenizer(b.tokenizer); err != nil {
		return nil, err
	}
	m.session, err = gpu.Open(gpu.Config{
		Model:       b.weights,
		Outputs:     b.recipe.outputs(),
		Device:      a.device,
		Threads:     opts.Threads,
		BatchTokens: a.batchTokens,
		Logger:      opts.Logger,
	})
	if err != nil {
		return nil, err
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
	m.info = Info{
		Name:       opts.Model,
		ID:         identify(b, m.passage.limit),
		Dimensions: len(sample),
		Device:     string(a.device),
		Digests:    a.digests,
		BatchHint:  a.batchHint,
	}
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

func readTokenizer(path string) (*tokenizer.Tokenizer, error) {
	data, err := readText(path)
	if err != nil {
		return nil, err
	}
	t, err := tokenizer.Parse(data)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, fmt.Errorf("read %s: %w\nChoose another model", path, err)
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return t, nil
}
