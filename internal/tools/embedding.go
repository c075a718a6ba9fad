package tools

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/codenavi/codenavi/internal/api"
	"github.com/codenavi/codenavi/internal/codebase"
	"github.com/codenavi/codenavi/internal/contain"
	"github.com/codenavi/codenavi/internal/search"
	"github.com/codenavi/codenavi/internal/vector"
)

const keywordsOnly = "ranked by keywords alone, because "

// beginQuery starts to embed a query. Where keywords must serve alone, for all chunks or some, that is noted.
// The caller calls end when it is done with the query.
func (c call) beginQuery(ctx context.Context, q *inquiry, text string) (query search.Query, end func()) {
	query, model := search.Query{Text: text, Exact: c.scansExactly()}, c.Model.Model()
	if model == nil {
		q.notes = append(q.notes, keywordsOnly+c.whyNoModel())
		return query, func() {}
	}
	var embedding []float32
	ctx, cancel := context.WithCancel(ctx)
	var work errgroup.Group
	work.Go(func() error {
		return contain.Run(func() (err error) {
			embedding, err = model.Query(ctx, text)
			return err
		})
	})
	query.Vector = func() vector.Vector {
		var chunks, vectors int
		for _, v := range q.views {
			chunks, vectors = chunks+v.Totals().Chunks, vectors+v.Vectors()
		}
		if err := work.Wait(); err != nil {
			q.notes = append(q.notes, keywordsOnly+"the query could not be embedded: "+err.Error())
			return nil
		}
		if vectors < chunks {
			q.notes = append(q.notes, fmt.Sprintf("%d of %d chunks have no vector yet, and are found by their keywords alone", chunks-vectors, chunks))
		}
		return vector.Quantize(embedding)
	}
	return query, func() {
		cancel()
		_ = work.Wait() // if the vector was wanted, its error has been noted
	}
}

func (s *Service) whyNoModel() string {
	switch status, err := s.Model.Status(); status.State {
	case api.ModelOff:
		return "the embedding model is turned off"
	case api.ModelFailed:
		return "the embedding model did not load: " + err.Error()
	default:
		return "the embedding model is still loading"
	}
}

func (s *Service) scansExactly() bool { return s.Codebases.VectorIndex == codebase.ScanIndex }
