package search

import (
	"slices"
	"sync"

	"github.com/codenavi/codenavi/internal/index"
)

// Keyword scores are BM25F: a term in a name or a header counts as so many more in the body.
const (
	chunkSaturation = 1.2 // BM25's k1
	fileSaturation  = 2
	lengthEffect    = 0.6 // BM25's b
	headerCount     = 1.5
	nameCount       = 3
	fileNameCount   = 2 // for each chunk of the file that has the term in a name
	// shortestLength, as a share of the mean, stops a scrap of code from winning for having little else in it.
	shortestLength = 0.7
)

// evidence is what the postings say of every chunk and file of a part.
type evidence struct {
	*part
	chunks []chunkEvidence
	files  []fileEvidence
}

type chunkEvidence struct {
	keywords     float32
	terms, names termSet // those in its text, and in the names that it declares
}

type fileEvidence struct {
	// keywords is the score of the whole file, and bestKeywords that of its best chunk.
	keywords, bestKeywords float32
	// spread is the sum of each term's weight times the share of the file's chunks that have it.
	spread                      float32
	terms, names, title, folder termSet
}

var spareEvidence = sync.Pool{New: func() any { return new(evidence) }}

func zeroed[T any](buffer []T, size int) []T {
	buffer = slices.Grow(buffer[:0], size)[:size]
	clear(buffer)
	return buffer
}

// gather reads the postings of a query's terms. The caller must release the result.
func (s *Scope) gather(terms []term) []*evidence {
	all := make([]*evidence, len(s.parts))
	for i, p := range s.parts {
		e, _ := spareEvidence.Get().(*evidence)
		*e = evidence{p, zeroed(e.chunks, p.ChunkCount()), zeroed(e.files, p.FileCount())}
		all[i] = e
	}
	meanChunk := float32(s.totals.Terms+1) / float32(s.totals.Chunks+1)
	meanFile := float32(s.totals.Terms+1) / float32(s.totals.Files+1)
	var tallies []tally
	for i, t := range terms {
		tallies = tallies[:0]
		for _, e := range all {
			tallies = e.scoreChunks(tallies, t, 1<<i, meanChunk)
			e.notePaths(t, 1<<i)
		}
		weight := t.stress * rarity(len(tallies), s.totals.Files)
		for _, tl := range tallies {
			f := &tl.files[tl.n]
			first, end := tl.Chunks(tl.n)
			f.keywords += weight * saturate(tl.count/lengthNorm(float32(tl.FileLength(tl.n))/meanFile), fileSaturation)
			f.spread += t.weight * tl.holders / float32(end-first+2)
		}
	}
	return all
}

// release hands buffers back in the order that gives each part its own again.
func release(all []*evidence) {
	for _, e := range slices.Backward(all) {
		e.part = nil
		spareEvidence.Put(e)
	}
}

// A tally counts one term in one file.
type tally struct {
	fileRef
	count, holders float32
}

// scoreChunks adds a term's share to the chunks that have it, and appends a tally for each of their files.
func (e *evidence) scoreChunks(tallies []tally, t term, bit termSet, meanLength float32) []tally {
	last := -1
	for chunk, o := range e.Term(t.text) {
		file := e.FileOf(chunk)
		if !e.Live.Has(file) {
			continue
		}
		if file != last {
			tallies, last = append(tallies, tally{fileRef: fileRef{e, file}}), file
			e.files[file].terms |= bit
		}
		tl, c := &tallies[len(tallies)-1], &e.chunks[chunk]
		tl.count += float32(o.Count())
		tl.holders++
		count := float32(o.Count()) / lengthNorm(max(float32(e.Length(chunk))/meanLength, shortestLength))
		if o&index.InHeader != 0 {
			count += headerCount
		}
		if o&index.InName != 0 {
			count += nameCount
			tl.count += fileNameCount
			c.names |= bit
			e.files[file].names |= bit
		}
		c.terms |= bit
		c.keywords += t.weight * saturate(count, chunkSaturation)
		if f := &e.files[file]; c.keywords > f.bestKeywords {
			f.bestKeywords = c.keywords
		}
	}
	return tallies
}

func (e *evidence) notePaths(t term, bit termSet) {
	for file, o := range e.PathTerm(t.text) {
		if o&index.InName != 0 {
			e.files[file].title |= bit
		} else {
			e.files[file].folder |= bit
		}
	}
}

func lengthNorm(relativeLength float32) float32 {
	return 1 - lengthEffect + lengthEffect*relativeLength
}

func saturate(count, k float32) float32 { return count * (k + 1) / (count + k) }

// A fileRef is a file of a part, by its number there.
type fileRef struct {
	*evidence
	n int
}

func compareFileRefs(a, b fileRef) int { return compareFiles(a.file(a.n), b.file(b.n)) }
