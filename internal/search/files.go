package search

import (
	"strings"

	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/topk"
)

// A FileHit is a file that answers a query.
type FileHit struct {
	File
	Score float32 // from 0 to 1
	// Best is the chunk that matched best. It is empty if only the path did.
	Best outline.Span
	// Near is set if the path matches only when a typo is forgiven.
	Near bool
}

// contentShare is the part that a file's text can earn of the score that its path leaves. A file of the asked name outweighs it.
const contentShare = 0.5

// FilesLike returns at most limit files whose paths or contents answer a query, the best first.
// Typos are forgiven only where no path fits well as typed.
func (s *Scope) FilesLike(q Query, limit int) []FileHit {
	asked := readPath(q.Text)
	found, closest := map[File]FileHit{}, float32(0) // with the fits of their paths as their scores
	for f := range s.files() {
		if fit := asked.fit(f, false); fit > 0 {
			found[f], closest = FileHit{File: f, Score: fit}, max(closest, fit)
		}
	}
	if closest < goodPathFit {
		for f := range s.files() {
			if fit := asked.fit(f, true); fit > 0 && fit > found[f].Score {
				found[f] = FileHit{File: f, Score: fit, Near: true}
			}
		}
	}

	byContent := map[File]float32{}
	if closest < sameFileName || !strings.ContainsAny(q.Text, `./\`) { // whoever gives a file's whole name does not want its mentions
		for _, hit := range s.Rank(q, 4*limit) {
			byPath, fits := found[hit.File]
			if _, ok := byContent[hit.File]; !ok && (fits || !hit.Weak) {
				found[hit.File], byContent[hit.File] = FileHit{hit.File, byPath.Score, hit.Chunk.Span, byPath.Near}, hit.Score
			}
		}
	}

	best := topk.New(limit, compareFileHits)
	for f, hit := range found {
		fit := hit.Score
		if fit < samePath {
			fit *= 0.8 + 0.2*usualPriors[f.Role]
		}
		if closest >= sameFileName && hit.Score < sameFileName {
			fit *= 0.8
		}
		best.Offer(hit, fit+(1-fit)*contentShare*(1-closest/2)*byContent[f])
	}
	return scoredFiles(best)
}

// FilesWhere returns at most limit files whose paths match, source and shallow files first, and counts them all.
func (s *Scope) FilesWhere(match func(path string) bool, limit int) (hits []FileHit, total int) {
	best := topk.New(limit, compareFileHits)
	for f := range s.files() {
		if match(f.Path) {
			total++
			best.Offer(FileHit{File: f}, usualPriors[f.Role]/(1+0.05*float32(strings.Count(f.Path, "/"))))
		}
	}
	return scoredFiles(best), total
}

func compareFileHits(a, b FileHit) int { return compareFiles(a.File, b.File) }

func scoredFiles(best *topk.Best[FileHit]) []FileHit {
	var hits []FileHit
	for _, scored := range best.Sorted() {
		scored.Item.Score = scored.Score
		hits = append(hits, scored.Item)
	}
	return hits
}
