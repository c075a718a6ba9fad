package embed

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/gpu"
	"github.com/codenavi/codenavi/internal/embed/tokenizer"
)

// Info describes a loaded model and where it runs.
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
	info           Info
	session        *gpu.Session
	tokenizer      *tokenizer.Tokenizer
	lowercase      bool
	query, passage role
}

// A role is the treatment of one kind of text.
type role struct {
	prefix   string
	limit    int // tokens in all
	priority gpu.Priority
	reduce   gpu.Reducer
}

// Info describes the model.
func (m *Model) Info() Info { return m.info }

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

// Close frees the model. Calls that still wait, and later ones, fail with [gpu.ErrClosed].
func (m *Model) Close() error { return m.session.Close() }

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

// encode prepares text as sentence-transformers does.
func (m *Model) encode(text string, limit int) []int32 {
	text = strings.TrimSpace(text)
	if m.lowercase {
		text = strings.ToLower(text)
	}
	if ids := m.tokenizer.Encode(text, limit); len(ids) > 0 {
		return ids
	}
	return []int32{0} // a blank text, and a tokenizer without special tokens: the model needs something to read
}
