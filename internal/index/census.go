package index

import (
	"github.com/codenavi/codenavi/internal/bitset"
	"github.com/codenavi/codenavi/internal/language"
)

// A Sort is a group of files that a census counts together.
type Sort struct {
	Language language.ID
	// Unparsed is set for files whose outline is a fallback.
	Unparsed bool
}

// Census counts the files of each sort, without a look at any.
func (s *Snapshot) Census() map[Sort]int {
	counts := map[Sort]int{}
	for _, p := range s.parts {
		for sort, files := range p.sorts {
			if n := files.Common(p.Live); n > 0 {
				counts[sort] += n
			}
		}
	}
	return counts
}

func sortsOf(files []File) map[Sort]bitset.Set {
	sorts := map[Sort]bitset.Set{}
	for n, f := range files {
		if f.Content == nil {
			continue
		}
		sort := Sort{Language: f.Language, Unparsed: f.Fallback != ""}
		if sorts[sort] == nil {
			sorts[sort] = bitset.New(len(files))
		}
		sorts[sort].Add(n)
	}
	return sorts
}
