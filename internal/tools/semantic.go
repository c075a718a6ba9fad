package tools

import (
	"context"
	"fmt"
	"math"
	"path"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/codenavi/codenavi/internal/api"
	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/search"
	"github.com/codenavi/codenavi/internal/vector"
)

const (
	usualHits, mostHits = 10, 100
	usualBudget         = 15_000
)

func (c call) semanticSearch(ctx context.Context, args api.SearchArgs) (api.Answer, error) {
	text, err := required("query", args.Query)
	if err != nil {
		return api.Answer{}, err
	}
	if args.SourceTypeFilter == "web" {
		return api.Answer{}, api.NotFound("no web pages are indexed").WithHint("Search the source types code and doc.")
	}
	q, err := c.inquire(ctx, narrowing{codebase: args.Codebase, prefix: args.SourceFilter, language: args.LanguageFilter, sourceType: args.SourceTypeFilter})
	if err != nil {
		return api.Answer{}, err
	}
	hits := q.Rank(c.embedQuery(ctx, q, text), bounded(args.Limit, usualHits, mostHits))

	result := &api.SearchResult{
		OK: true, Results: make([]api.Hit, len(hits)), Diagnostics: diagnose(hits),
		IndexFreshness: strings.Join(q.freshness, "; "), Notes: q.notes,
	}
	stale := q.staleFiles(hits)
	for i, hit := range hits {
		result.Results[i] = c.hitOf(hit, stale[hit.File])
	}
	answer := api.Answer{Structured: result, Count: len(hits), Message: "Found " + counted(len(hits), "result")}
	if len(hits) == 0 {
		answer.Message, answer.Hint = "No results for "+quoted(text), "Try other words, or grep_search for exact text."
		result.CoverageNote = q.coverageNote()
	}
	answer = q.answer(answer)

	signals := map[place][]search.Signal{}
	for i, hit := range result.Results {
		signals[placeOf(hit)] = hits[i].Signals
	}
	answer.Text = fitToBudget(result, bounded(args.MaxChars, usualBudget, math.MaxInt))
	rows := make([]api.SearchRow, len(result.Results))
	for i, hit := range result.Results {
		rows[i] = api.SearchRow{FilePath: hit.File, Hit: hit}
		if args.Explain {
			rows[i].Signals = signalRows(signals[placeOf(hit)])
		}
	}
	answer.Data, answer.Count = rows, len(rows)
	if b := result.Budget; b.ChunksTruncated+b.ChunksOmitted > 0 {
		answer.Truncated = true
		answer.Hint = fmt.Sprintf("To fit %d characters, %d hits lack their code and %d are left out. Raise max_chars to see them.",
			b.CharsBudget, b.ChunksTruncated, b.ChunksOmitted)
	}
	return answer, nil
}

// A place tells the hits of an answer apart, which their ids do not where a file repeats itself.
type place struct {
	id   string
	line int
}

func placeOf(hit api.Hit) place { return place{hit.ChunkID, hit.LineStart} }

func signalRows(signals []search.Signal) []api.Signal {
	rows := make([]api.Signal, len(signals))
	for i, s := range signals {
		rows[i] = api.Signal{Name: s.Name, Value: rounded(s.Value), Weight: rounded(s.Weight), Fixed: s.Fixed}
	}
	return rows
}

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

func (c call) hitOf(hit search.Hit, stale bool) api.Hit {
	code := strings.TrimSuffix(hit.Text.Slice(hit.Chunk.Span), "\n")
	kind, name := describePlace(hit.File, hit.Chunk.Symbol, hit.Chunk.Lines)
	return api.Hit{
		File: hit.Path, LineStart: int(hit.Chunk.Lines.First), LineEnd: int(hit.Chunk.Lines.Last),
		ChunkType: kind, ChunkName: name, Language: string(hit.Language), SourceType: string(search.TypeOf(hit.File.File)),
		Score: rounded(hit.Score), Code: code, Codebase: c.label(hit.Codebase), Stale: stale,
		// The id outlasts edits elsewhere in the file.
		ChunkID: fmt.Sprintf("%016x", xxhash.Sum64String(hit.Codebase+"\x00"+hit.Path+"\x00"+hit.Outline.QualifiedName(hit.Chunk.Symbol, ".")+"\x00"+code)),
	}
}

// filePart is the type of a chunk that is no one symbol.
const filePart = "file_part"

// describePlace returns the type and name of a symbol, or of some lines if there is none.
func describePlace(f search.File, symbol int32, lines outline.Lines) (kind, name string) {
	if symbol == outline.None {
		return filePart, path.Base(f.Path) + ":" + lineRange(int(lines.First), int(lines.Last))
	}
	return f.Outline.Symbols[symbol].Kind.String(), f.Outline.QualifiedName(symbol, f.Language.Separator())
}

func rounded(score float32) float64 { return math.Round(float64(score)*1000) / 1000 }

// diagnose returns the signs that a query should be put another way.
func diagnose(hits []search.Hit) []string {
	diagnostics := []string{}
	if len(hits) >= 3 && hits[0].File == hits[1].File && hits[0].File == hits[2].File {
		diagnostics = append(diagnostics, "concentrated")
	}
	if len(hits) > 0 && hits[0].Weak {
		diagnostics = append(diagnostics, "low_signal")
	}
	return diagnostics
}
