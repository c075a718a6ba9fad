package index

import (
	"iter"
	"math"
	"path"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/words"
)

// An Occurrence says how often a term is in a chunk, and in which fields.
type Occurrence uint8

// The fields.
const (
	InHeader Occurrence = 1 << (iota + 6) // a signature, a doc comment, or the name of what encloses the chunk
	InName                                // the name of a symbol that the chunk declares

	maxCount = InHeader - 1
)

// Count returns how often the term is in the chunk's text. It stops at 63.
func (o Occurrence) Count() int { return int(o & maxCount) }

// Term yields the chunks that have a term, live or not.
func (s *Segment) Term(term string) iter.Seq2[int, Occurrence] {
	return s.terms.find(xxhash.Sum64String(term)).occurrences()
}

// PathTerm yields the files that have a term in their paths, live or not. The file's own name counts as InName.
func (s *Segment) PathTerm(term string) iter.Seq2[int, Occurrence] {
	return s.pathTerms.find(xxhash.Sum64String(term)).occurrences()
}

// Frequency returns the number of live chunks that have a term.
func (p Part) Frequency(term string) int {
	list := p.terms.find(xxhash.Sum64String(term))
	if p.Totals.Files == len(p.files) {
		return list.length
	}
	n := 0
	for chunk := range list.occurrences() {
		if p.Live.Has(p.FileOf(chunk)) {
			n++
		}
	}
	return n
}

// A termBuilder drafts the lists of terms.
type termBuilder struct {
	drafts []draft
	byKey  map[uint64]int32
	// byIdentifier saves splitting and stemming, since code repeats its identifiers.
	byIdentifier map[string][]int32
}

func newTermBuilder() *termBuilder {
	return &termBuilder{byKey: map[uint64]int32{}, byIdentifier: map[string][]int32{}}
}

// addPath notes the terms of the path of file n.
func (b *termBuilder) addPath(n int, filePath string) {
	dir, name := path.Split(filePath)
	b.count(n, []byte(dir))
	b.mark(n, []byte(strings.TrimSuffix(name, path.Ext(name))), InName)
}

// addChunks notes the terms of a text's chunks, which are numbered from first, and returns how many each has.
func (b *termBuilder) addChunks(first int, text []byte, o *outline.Outline) []uint16 {
	lengths := make([]uint16, len(o.Chunks))
	for i, chunk := range o.Chunks {
		n := first + i
		lengths[i] = uint16(min(b.count(n, chunk.Span.Of(text)), math.MaxUint16))
		for s := chunk.Symbol; s != outline.None; s = o.Symbols[s].Parent {
			b.mark(n, []byte(o.Symbols[s].Owner+" "+o.Symbols[s].Name), InHeader)
		}
		for s, end := o.DeclaredIn(chunk); s < end; s++ {
			symbol := &o.Symbols[s]
			b.mark(n, overlap(symbol.Signature, chunk.Span).Of(text), InHeader)
			b.mark(n, overlap(symbol.Doc, chunk.Span).Of(text), InHeader)
			if symbol.Kind != outline.Field {
				b.mark(n, []byte(symbol.Name), InName)
			}
		}
	}
	return lengths
}

func overlap(a, b outline.Span) outline.Span {
	start := max(a.Start, b.Start)
	return outline.Span{Start: start, End: max(start, min(a.End, b.End))}
}

func (b *termBuilder) count(n int, text []byte) (total int) {
	for _, identifier := range words.Identifiers(text) {
		terms := b.termsOf(identifier)
		total += len(terms)
		for _, term := range terms {
			if o := b.drafts[term].note(n); *o&maxCount < maxCount {
				*o++
			}
		}
	}
	return total
}

func (b *termBuilder) mark(n int, text []byte, field Occurrence) {
	for _, identifier := range words.Identifiers(text) {
		for _, term := range b.termsOf(identifier) {
			*b.drafts[term].note(n) |= field
		}
	}
}

// termsOf returns the drafts of an identifier's terms.
func (b *termBuilder) termsOf(identifier []byte) []int32 {
	drafts, ok := b.byIdentifier[string(identifier)]
	if ok {
		return drafts
	}
	spelling := string(identifier)
	for _, term := range words.Terms(spelling) {
		key := xxhash.Sum64String(term)
		i, ok := b.byKey[key]
		if !ok {
			i = int32(len(b.drafts))
			b.byKey[key] = i
			b.drafts = append(b.drafts, draft{key: key})
		}
		drafts = append(drafts, i)
	}
	b.byIdentifier[spelling] = drafts
	return drafts
}
