package index

import (
	"iter"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/internal/outline"
)

// A segment's distinct symbol names are folded and laid end to end, each with a newline after it, so that one
// pass of strings.Index finds a fragment in all of them. A name's offset there is the key to its list of symbols.

// FoldName returns a name in lower case and without separators, so that readFile and read_file are alike.
func FoldName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r <= ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// A SymbolRef is a symbol in one of a segment's files.
type SymbolRef struct {
	File   int
	Symbol int32
}

// SymbolsWith yields the symbols, live or not, whose folded names hold fragment, with those names.
// The fragment is folded, and not empty.
func (s *Segment) SymbolsWith(fragment string) iter.Seq2[SymbolRef, string] {
	return func(yield func(SymbolRef, string) bool) {
		for from := 0; ; {
			at := strings.Index(s.names[from:], fragment)
			if at < 0 {
				return
			}
			after, _ := slices.BinarySearch(s.symbols.keys, uint64(from+at+1))
			start := int(s.symbols.keys[after-1])
			from = start + strings.IndexByte(s.names[start:], '\n')
			for n := range s.symbols.at(after - 1).numbers() {
				file := s.firstSymbol.owner(n)
				if !yield(SymbolRef{file, int32(n - int(s.firstSymbol[file]))}, s.names[start:from]) {
					return
				}
			}
		}
	}
}

// A nameBuilder drafts the lists of symbols for each name.
type nameBuilder struct {
	names  strings.Builder
	drafts []draft
	byName map[string]int
}

// addSymbols notes symbols that are numbered from first.
func (b *nameBuilder) addSymbols(first int, symbols []outline.Symbol) {
	for i := range symbols {
		name := FoldName(symbols[i].Name)
		d, ok := b.byName[name]
		if !ok {
			d = len(b.drafts)
			b.byName[name] = d
			b.drafts = append(b.drafts, draft{key: uint64(b.names.Len())})
			b.names.WriteString(name + "\n")
		}
		b.drafts[d].add(first + i)
	}
}
