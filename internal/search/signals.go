package search

import (
	"math"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/internal/index"
)

// A signal is one kind of evidence about a file or a chunk. Candidates are ordered by the sum of each signal's value times its
// weight. The weights are in units of log odds, and come from `go run ./bench fit`; docs/ranking.md has each one's worth.
type signal[C any] struct {
	name    string
	weight  float32
	flags   flags
	measure func(C) float32
}

type flags uint8

const (
	// fixed is for a weight that labelled files cannot teach, since it decides between the chunks of a file, or for rare queries.
	fixed flags = 1 << iota
	// relative is for a value that is divided by the best candidate's.
	relative
	// centred is for a value that is unknown without vectors. It is taken from the mean of the known ones,
	// so that a file neither gains nor loses by its place in the embedding queue.
	centred
)

var unknown = float32(math.NaN())

var fileSignals = []signal[*fileCandidate]{
	{"file_keywords", 1.3, relative, func(f *fileCandidate) float32 { return f.keywords }},
	{"file_best_chunks", 1.4, relative, (*fileCandidate).bestChunks},
	{"file_spread", 0.7, relative, func(f *fileCandidate) float32 { return f.spread }},
	{"file_names", 0.6, 0, func(f *fileCandidate) float32 { return f.query.share(f.names) }},
	{"file_identifiers", 1.3, 0, (*fileCandidate).identifiers},
	{"file_defines", 1.1, 0, func(f *fileCandidate) float32 { return f.defined }},
	{"file_meaning", 2, centred, (*fileCandidate).meaning},
	{"title_agrees", 1.5, 0, func(f *fileCandidate) float32 { return f.query.share(f.title.terms) * f.title.fit }},
	{"title_whole", 1.1, 0, func(f *fileCandidate) float32 { return oneIf(f.title.fit == 1) }},
	{"title_leads", 1.6, 0, func(f *fileCandidate) float32 { return f.query.lead(f.title) }},
	{"title_resembles", 1.7, 0, func(f *fileCandidate) float32 { return f.query.share(f.title.near) }},
	{"folder", 2.3, 0, func(f *fileCandidate) float32 { return f.query.share(f.folder) }},
	{"size", 2, 0, func(f *fileCandidate) float32 { return min(float32(math.Log1p(float64(f.Text.Lines())))/8, 1) }},
	{"depth", -0.9, 0, func(f *fileCandidate) float32 { return float32(strings.Count(f.Path, "/")) / 4 }},
	{"is_test", -4.4, 0, unwanted(index.Test, index.Fixture)},
	{"is_document", -5, 0, unwanted(index.Doc)},
	{"is_example", -1.7, 0, unwanted(index.Example)},
	{"is_borrowed", -2.1, 0, unwanted(index.Vendored, index.Generated)},
	{"is_data", -3.5, 0, func(f *fileCandidate) float32 { return oneIf(f.Language.IsData()) }},
	{"kind_wanted", 6, fixed, func(f *fileCandidate) float32 { return oneIf(f.query.wanted[f.Role]) }},
	{"file_cited", 3, fixed, func(f *fileCandidate) float32 { return f.cited(func(frame) bool { return true }) }},
}

var chunkSignals = []signal[*candidate]{
	{"keywords", 1.1, relative, func(c *candidate) float32 { return c.keywords }},
	{"coverage", 1, 0, func(c *candidate) float32 { return c.file.query.share(c.termsWithPath()) }},
	{"name", 1.2, 0, (*candidate).nameAgreement},
	{"definition", 0.6, 0, func(c *candidate) float32 { return c.file.definitions[c.n] * oneIf(!c.file.query.isName) }},
	{"lookup", 2, 0, func(c *candidate) float32 { return c.file.definitions[c.n] * oneIf(c.file.query.isName) }},
	{"meaning", 2, centred, (*candidate).meaning},
	{"pairs", 0.8, 0, func(c *candidate) float32 { return c.echo.pairs }},
	{"quote", 1, 0, func(c *candidate) float32 { return c.echo.quote }},
	{"line_cited", 5, fixed, func(c *candidate) float32 { return c.file.cited(func(f frame) bool { return f.isIn(c.chunk) }) }},
}

// repeatWeight is for each better hit in the same file, so that a few hits show several places.
const repeatWeight = -3

func oneIf(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

func unwanted(roles ...index.Role) func(*fileCandidate) float32 {
	return func(f *fileCandidate) float32 { return oneIf(slices.Contains(roles, f.Role) && !f.query.wanted[f.Role]) }
}

// furtherChunks are the shares that a file's best chunks add to its evidence.
var furtherChunks = [...]float32{1, 0.7, 0.5, 0.35, 0.25, 0.15}

func (f *fileCandidate) bestChunks() (sum float32) {
	var best [len(furtherChunks)]float32 // rising
	for _, c := range f.chunks {
		if c.keywords > best[0] {
			best[0] = c.keywords
			slices.Sort(best[:])
		}
	}
	for i, share := range furtherChunks {
		sum += share * best[len(best)-1-i]
	}
	return sum
}

// identifiers returns the share of the query's identifiers of several words that the file has whole.
func (f *fileCandidate) identifiers() float32 {
	r := f.query
	return ratio(r.weightOf(f.terms&r.wholeTerms), r.weightOf(r.wholeTerms))
}

func (f *fileCandidate) meaning() float32 {
	if f.cosines == nil {
		return unknown
	}
	return slices.Max(f.cosines)
}

func (f *fileCandidate) cited(counts func(frame) bool) (worth float32) {
	for _, frame := range f.frames {
		if counts(frame) {
			worth = max(worth, frame.worth)
		}
	}
	return worth
}

func (c *candidate) meaning() float32 {
	if c.file.cosines == nil {
		return unknown
	}
	return c.file.cosines[c.n]
}

func (c *candidate) termsWithPath() termSet { return c.terms | c.file.fileEvidence.title | c.file.folder }
