package index

import "github.com/codenavi/codenavi/internal/facts"

// OuterName returns the part by which DeclaredIn finds a symbol.
func OuterName(s Symbol) string {
	outer, _ := placeOf(s.Outline.Symbols, int(s.Index), facts.PackageOf(s.Outline.Facts))
	return outer
}
