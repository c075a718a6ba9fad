package outline

import "sort"

// DeclaredIn returns the range [first, end) of the symbols that start in a chunk.
func (o *Outline) DeclaredIn(chunk Chunk) (first, end int32) {
	from := func(offset uint32) int32 {
		return int32(sort.Search(len(o.Symbols), func(i int) bool { return o.Symbols[i].Span.Start >= offset }))
	}
	return from(chunk.Span.Start), from(chunk.Span.End)
}
