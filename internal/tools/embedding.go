package tools

import (
	"context"
	"fmt"

	"github.com/codenavi/codenavi/internal/api"
	"github.com/codenavi/codenavi/internal/search"
	"github.com/codenavi/codenavi/internal/vector"
)

// embedQuery gives a query its vector. Where keywords must serve alone, for all chunks or some, it notes why.
func (c call) embedQuery(ctx context.Context, q *inquiry, text string) search.Query {
	const keywordsOnly = "ranked by keywords alone, because "
	query, model := search.Query{Text: text}, c.Model.Model()
	if model == nil {
		switch status, err := c.Model.Status(); status.State {
		case api.ModelOff:
			q.notes = append(q.notes, keywordsOnly+"the embedding model is turned off")
		case api.ModelFailed:
			q.notes = append(q.notes, keywordsOnly+"the embedding model did not load: "+err.Error())
		case api.ModelLoading, api.ModelLoaded:
			q.notes = append(q.notes, keywordsOnly+"the embedding model is still loading")
		}
		return query
	}
	embedding, err := model.Query(ctx, text)
	if err != nil {
		q.notes = append(q.notes, keywordsOnly+"the query could not be embedded: "+err.Error())
		return query
	}
	query.Vector = vector.Quantize(embedding)

	var chunks, vectors int
	for _, v := range q.views {
		chunks, vectors = chunks+v.Totals().Chunks, vectors+v.Vectors()
	}
	if vectors < chunks {
		q.notes = append(q.notes, fmt.Sprintf("%d of %d chunks have no vector yet, and are found by their keywords alone", chunks-vectors, chunks))
	}
	return query
}
