package search

import (
	"path"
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
}

// contentShare is the part of a file's score that its text can earn. A close match of its name outweighs it.
const contentShare = 0.4

// FilesLike returns at most limit files whose paths or contents answer a query, the best first.
func (s *Scope) FilesLike(q Query, limit int) []FileHit {
	byContent := map[File]Hit{}
	for _, hit := range s.Rank(q, 4*limit) {
		if _, ok := byContent[hit.File]; !ok {
			byContent[hit.File] = hit
		}
	}
	asked := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(q.Text)), "./")
	fields := strings.FieldsFunc(asked, func(r rune) bool { return strings.ContainsRune(" /_-", r) })
	hits := s.bestFiles(limit, func(f File) float32 {
		fit := pathFit(strings.ToLower(f.Path), asked, fields)
		return (1-contentShare)*fit*(0.8+0.2*usualPriors[f.Role]) + contentShare*byContent[f].Score
	})
	for i := range hits {
		hits[i].Best = byContent[hits[i].File].Chunk.Span
	}
	return hits
}

// FilesWhere returns at most limit files whose paths match, source and shallow files first, and counts them all.
func (s *Scope) FilesWhere(match func(path string) bool, limit int) (hits []FileHit, total int) {
	hits = s.bestFiles(limit, func(f File) float32 {
		if !match(f.Path) {
			return 0
		}
		total++
		return usualPriors[f.Role] / (1 + 0.05*float32(strings.Count(f.Path, "/")))
	})
	return hits, total
}

func (s *Scope) bestFiles(limit int, score func(File) float32) []FileHit {
	best := topk.New(limit, compareFiles)
	for f := range s.files() {
		if score := score(f); score > 0 {
			best.Offer(f, score)
		}
	}
	var hits []FileHit
	for _, scored := range best.Sorted() {
		hits = append(hits, FileHit{File: scored.Item, Score: scored.Score})
	}
	return hits
}

// pathFit scores a path against what was asked and its fields, all in lower case. Of two that fit alike, the shorter wins.
func pathFit(filePath, asked string, fields []string) float32 {
	for _, field := range fields {
		if !strings.Contains(filePath, field) {
			return 0
		}
	}
	name, bare := path.Base(filePath), strings.TrimSuffix(filePath, path.Ext(filePath))
	var fit float32
	switch {
	case len(fields) == 0:
		return 0
	case strings.HasSuffix("/"+filePath, "/"+asked):
		fit = 0.95
	case strings.HasSuffix("/"+bare, "/"+asked), strings.HasSuffix("/"+bare, "/"+strings.Join(fields, "/")):
		fit = 0.85
	case strings.Contains(name, asked):
		fit = 0.45
	case strings.Contains(filePath, asked), strings.Contains(name, fields[len(fields)-1]):
		fit = 0.35
	default:
		fit = 0.2
	}
	return fit + 0.05*min(float32(len(asked))/float32(len(filePath)), 1)
}
