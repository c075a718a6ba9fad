package index

import (
	"cmp"
	"slices"
)

const (
	// SegmentSize is the text that one segment should hold at most. It bounds the memory and the time of one build.
	SegmentSize = 16 << 20

	// mergeWidth is how many parts of about one size are let pile up.
	mergeWidth = 4
	// tinyPart is the size below which parts count as equally large. In a burst of edits, every third rebuilds a few times this much.
	tinyPart = 4 << 10
)

// NextMerge returns files that should be built into one segment and adopted, or nil if the snapshot is in good shape.
//
// Small parts are merged with others of their size, so a file is rebuilt only a logarithmic number of times.
// A part is rebuilt alone once most of it is dead.
func (s *Snapshot) NextMerge() []File {
	parts := slices.SortedFunc(slices.Values(s.parts), func(a, b Part) int { return cmp.Compare(a.Totals.Bytes, b.Totals.Bytes) })
	for first, p := range parts {
		if dead := p.size - p.Totals.Bytes; dead > max(p.Totals.Bytes, tinyPart) {
			return liveFiles(parts[first : first+1])
		}
		end, size := first, 0
		for end < len(parts) && parts[end].Totals.Bytes <= mergeWidth*max(p.Totals.Bytes, tinyPart) && size+parts[end].Totals.Bytes <= SegmentSize {
			size += parts[end].Totals.Bytes
			end++
		}
		if end-first >= mergeWidth {
			return liveFiles(parts[first:end])
		}
	}
	return nil
}

func liveFiles(parts []Part) []File {
	var files []File
	for _, p := range parts {
		for file := range p.Live.All() {
			files = append(files, p.files[file])
		}
	}
	return files
}
