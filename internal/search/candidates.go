package search

import (
	"cmp"
	"maps"
	"slices"

	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/topk"
	"github.com/codenavi/codenavi/internal/vector"
)

// The least files that each kind of retrieval puts forward, and the chunks that keywords put forward in each file.
const (
	byWholeFile = 40
	byBestChunk = 10
	byMeaning   = 30
	perFile     = 8
)

// A fileCandidate is a file whose chunks are being scored.
type fileCandidate struct {
	File
	fileEvidence
	query  *reading
	chunks []chunkEvidence
	// cosines has each chunk's likeness to the query, or is nil if either lacks vectors.
	cosines []float32
	// definitions has the chunks that define names that the query gives, and defined the share of those names.
	definitions map[int]float32
	defined     float32
	frames      []frame
	title       title
	// bestKeywords is the score of its best chunk, once its chunks are picked.
	bestKeywords float32

	values []float32 // of its signals
}

// A candidate is a chunk that is being scored.
type candidate struct {
	chunkEvidence
	file  *fileCandidate
	n     int // in the file's outline
	chunk outline.Chunk
	// quote is how much of the query it quotes, or zero if its text has not been read.
	quote float32

	values []float32 // of its signals
	// repeats counts the better candidates of the same file.
	repeats float32
	sum     float32
}

// retrieve returns the files that may hold the best hits, in the order of their paths.
func (s *Scope) retrieve(r *reading, query vector.Vector, all []*evidence, limit int) []*fileCandidate {
	priors, frames := r.wanted.priors(), trace(r.citations, all)
	refs := slices.AppendSeq(r.bestByKeywords(all, &priors, limit), maps.Keys(frames))
	if query != nil {
		for _, near := range s.nearest(query, &priors, max(byMeaning, limit)) {
			p := near.Item.part
			refs = append(refs, fileRef{all[slices.Index(s.parts, p)], p.FileOf(near.Item.n)})
		}
	}
	slices.SortFunc(refs, compareFileRefs)

	var files []*fileCandidate
	for _, ref := range slices.Compact(refs) {
		first, end := ref.Chunks(ref.n)
		if first == end {
			continue
		}
		f := &fileCandidate{
			File: ref.file(ref.n), fileEvidence: ref.files[ref.n], query: r, chunks: ref.chunks[first:end],
			frames: frames[ref], values: make([]float32, len(fileSignals)),
		}
		f.title = r.matchTitle(f.Path)
		f.findDefinitions()
		if query != nil && ref.Embedded(ref.n) {
			f.cosines = make([]float32, end-first)
			for i := range f.cosines {
				f.cosines[i] = vector.Similarity(query, ref.Matrix().Row(first+i))
			}
		}
		files = append(files, f)
	}
	return files
}

// bestByKeywords returns the files that match best as a whole, and those with the best single chunks.
func (r *reading) bestByKeywords(all []*evidence, priors *priors, limit int) []fileRef {
	// What a term in the path or in a declared name adds, as a multiple of its weight.
	const titleWorth, folderWorth, nameWorth = 2, 0.5, 1
	wholes, singles := topk.New(max(byWholeFile, limit), compareFileRefs), topk.New(byBestChunk, compareFileRefs)
	for _, e := range all {
		for n := range e.admitted.All() {
			f := &e.files[n]
			if f.terms|f.title|f.folder == 0 {
				continue
			}
			var best float32
			for chunk, end := e.Chunks(n); chunk < end; chunk++ {
				best = max(best, e.chunks[chunk].keywords)
			}
			bonus := titleWorth*r.weightOf(f.title) + folderWorth*r.weightOf(f.folder) + nameWorth*r.weightOf(f.names&r.nameTerms)
			prior := priors[e.File(n).Role]
			wholes.Offer(fileRef{e, n}, prior*(best+f.keywords+bonus))
			singles.Offer(fileRef{e, n}, prior*best)
		}
	}
	var refs []fileRef
	for _, scored := range slices.Concat(wholes.Sorted(), singles.Sorted()) {
		refs = append(refs, scored.Item)
	}
	return refs
}

// pick returns the file's chunks that may be hits: the k best by keywords, the nearest, and those that define or are cited.
// The first chunk stands for a file of which only the path matches.
func (f *fileCandidate) pick(k int) []*candidate {
	best := topk.New(k, cmp.Compare[int])
	for n, c := range f.chunks {
		if c.keywords > 0 {
			best.Offer(n, c.keywords)
		}
	}
	picks := slices.Collect(maps.Keys(f.definitions))
	for _, scored := range best.Sorted() {
		picks, f.bestKeywords = append(picks, scored.Item), max(f.bestKeywords, scored.Score)
	}
	if f.cosines != nil {
		picks = append(picks, slices.Index(f.cosines, slices.Max(f.cosines)))
	}
	for _, frame := range f.frames {
		if n := slices.IndexFunc(f.Outline.Chunks, frame.isIn); n >= 0 {
			picks = append(picks, n)
		}
	}
	if len(picks) == 0 {
		picks = []int{0}
	}
	slices.Sort(picks)
	var candidates []*candidate
	for _, n := range slices.Compact(picks) {
		candidates = append(candidates, &candidate{
			chunkEvidence: f.chunks[n], file: f, n: n, chunk: f.Outline.Chunks[n], values: make([]float32, len(chunkSignals)),
		})
	}
	return candidates
}
