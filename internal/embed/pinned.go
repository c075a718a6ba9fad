package embed

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/codenavi/codenavi/internal/download"
)

// DefaultModel is the model that serves unless another is named.
const DefaultModel = "Xenova/all-MiniLM-L6-v2"

const defaultRevision = "751bff37182d3f1213fa05d7196b954e230abad9"

// pinned is the default model, whose every byte is known in advance.
type pinned struct{ hub }

type pinnedFile struct {
	name   string
	size   int64
	sha256 string
}

func (p pinned) bundle(ctx context.Context, weights []string) (bundle, error) {
	tokens := pinnedFile{tokenizerFile, 711661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"}
	numbers := pinnedFile{fullWeights, 90387606, "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e"}
	if slices.Contains(weights, quantizedWeights) {
		numbers = pinnedFile{quantizedWeights, 22972370, "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"}
	}
	for _, f := range []pinnedFile{tokens, numbers} {
		if err := p.ensure(ctx, f); err != nil {
			return bundle{}, p.withRemedy(err, tokens.name+" and "+numbers.name)
		}
	}
	return bundle{
		weights:   p.path(numbers.name),
		tokenizer: p.path(tokens.name),
		sums:      []string{tokens.sha256, numbers.sha256},
		// The repository is an export without these settings. They are those of sentence-transformers/all-MiniLM-L6-v2.
		recipe: recipe{pooling: []pooling{poolMean}, maxTokens: 256},
	}, nil
}

// ensure downloads f unless the cache holds it intact. An intact cache need not be writable.
func (p pinned) ensure(ctx context.Context, f pinnedFile) error {
	file := download.File{Path: p.path(f.name), Label: f.name, Limit: f.size, Check: download.SHA256(f.sha256)}
	if file.Check(file.Path) == nil {
		return nil
	}
	return download.Lock(ctx, p.dir, func() error {
		damage := file.Check(file.Path)
		if damage == nil {
			return nil // whoever held the lock fetched it
		}
		err := p.fetch(ctx, defaultRevision, f.name, file)
		if err != nil && !errors.Is(damage, fs.ErrNotExist) {
			return fmt.Errorf("replace the damaged %s (%w): %w", file.Path, damage, err)
		}
		return err
	})
}
