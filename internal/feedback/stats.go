package feedback

import (
	"cmp"
	"slices"

	"github.com/codenavi/codenavi/internal/api"
)

// The lengths of the lists in the statistics.
const mostRated, mostDemoted, mostComments = 10, 100, 10

// Stats sums up the votes on the codebases whose roots are shown.
func (b *Box) Stats(shown func(root string) bool) (api.FeedbackSummary, error) {
	stats := api.FeedbackSummary{Comments: []api.Comment{}}
	rated := map[Chunk]api.RatedChunk{}
	err := b.scan(func(v Vote) {
		if !shown(v.Root) {
			return
		}
		c := rated[v.Chunk]
		c.ChunkID, c.FilePath, c.Codebase, c.Net, c.Votes = v.ID, v.File, v.Codebase, c.Net+v.Rating, c.Votes+1
		rated[v.Chunk] = c
		if stats.Votes++; v.Rating > 0 {
			stats.Up++
		} else {
			stats.Down++
		}
		if v.Comment != "" {
			newest := api.Comment{ChunkID: v.ID, FilePath: v.File, Codebase: v.Codebase, Rating: v.Rating, Query: v.Query, Text: v.Comment, At: v.At}
			stats.Comments = slices.Insert(head(stats.Comments, mostComments-1), 0, newest)
		}
	})
	if err != nil {
		return api.FeedbackSummary{}, err
	}
	demoted := beyond(rated, -1, -DemotedBelow)
	stats.Chunks, stats.DemotedChunks, stats.Demoted = len(rated), len(demoted), head(demoted, mostDemoted)
	stats.Top, stats.Bottom = head(beyond(rated, 1, 0), mostRated), head(beyond(rated, -1, 0), mostRated)
	return stats, nil
}

// beyond returns the chunks whose net rating is further than some distance from 0 in the direction of a sign, the furthest first.
func beyond(rated map[Chunk]api.RatedChunk, sign, distance int) []api.RatedChunk {
	chunks := []api.RatedChunk{}
	for _, c := range rated {
		if sign*c.Net > distance {
			chunks = append(chunks, c)
		}
	}
	slices.SortFunc(chunks, func(a, b api.RatedChunk) int {
		return cmp.Or(sign*(b.Net-a.Net), cmp.Compare(a.Codebase, b.Codebase), cmp.Compare(a.FilePath, b.FilePath), cmp.Compare(a.ChunkID, b.ChunkID))
	})
	return chunks
}

func head[T any](list []T, n int) []T { return list[:min(len(list), n)] }
