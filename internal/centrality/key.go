package centrality

import (
	"cmp"
	"iter"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/language"
	"github.com/codenavi/codenavi/internal/outline"
)

// mostKeyInFile keeps one file, such as a header of helpers, from filling a list.
const mostKeyInFile = 5

// Key returns the types and the functions of the source files among some that a newcomer should meet first, at most limit of each.
// Those are the ones with the most reach and substance.
func (s *Scores) Key(files iter.Seq[*index.File], limit int) (types, functions []index.Symbol) {
	var ranked []nominee
	for f := range files {
		if f.Role != index.Source {
			continue
		}
		for i := range int32(len(f.Outline.Symbols)) {
			symbol := index.Symbol{File: f, Index: i}
			if reach := s.Symbol(symbol).Reach; reach > 0 && isDefinition(symbol) {
				ranked = append(ranked, nominee{symbol, reach * substance(symbol.Declaration())})
			}
		}
	}
	slices.SortFunc(ranked, func(a, b nominee) int {
		return cmp.Or(cmp.Compare(b.worth, a.worth), strings.Compare(a.Path, b.Path), cmp.Compare(a.Index, b.Index))
	})
	return leading(ranked, false, limit), leading(ranked, true, limit)
}

type nominee struct {
	index.Symbol
	worth float32
}

// leading returns the first functions or types, without their overloads and overrides, or their twins for other platforms.
func leading(ranked []nominee, callable bool, limit int) []index.Symbol {
	var symbols []index.Symbol
	inFile, listed := map[*index.File]int{}, map[string]bool{}
	for _, n := range ranked {
		d := n.Declaration()
		if len(symbols) == limit {
			break
		} else if d.Kind.IsCallable() != callable || inFile[n.File] == mostKeyInFile {
			continue
		}
		name := n.Outline.QualifiedName(n.Index, ".")
		if d.Kind == outline.Method {
			name = d.Name
		} else if n.Language == language.Go {
			name = path.Dir(n.Path) + "." + name
		}
		if !listed[name] && !isExtension(n.Symbol) {
			symbols, listed[name] = append(symbols, n.Symbol), true
			inFile[n.File]++
		}
	}
	return symbols
}

// constructors are the names that languages give them, other than their type's own.
var constructors = []string{"__init__", "__construct", "constructor", "init", "initialize"}

// isDefinition reports whether a symbol is a type or a function that another file could name. A constructor's type stands for it.
func isDefinition(s index.Symbol) bool {
	switch d := s.Declaration(); {
	case d.Parent != outline.None && s.Outline.Symbols[d.Parent].Kind.IsCallable():
		return false
	case d.Kind == outline.Module:
		return s.Language == "elixir" || s.Language == "haskell" // there, modules are what classes are elsewhere
	case d.Kind == outline.Method && d.Parent != outline.None:
		return !slices.Contains(constructors, d.Name) && d.Name != s.Outline.Symbols[d.Parent].Name
	default:
		return d.Kind == outline.Function || d.Kind == outline.Method || d.Kind.IsType()
	}
}

// isExtension reports whether a symbol only adds to a type, which is often a library's.
func isExtension(s index.Symbol) bool {
	return s.Language == "swift" && slices.Contains(strings.Fields(s.Text.Slice(s.Declaration().Signature)), "extension")
}

// substance favours a long definition, since a getter is often called and yet explains nothing. A type says much in a line.
// What is not public is a helper, which a newcomer can leave for later.
func substance(d *outline.Symbol) float32 {
	exposure := float32(1)
	if d.Visibility != outline.Public {
		exposure = 0.3
	}
	lines := float64(d.Lines.Last-d.Lines.First) + 1
	switch {
	case !d.Kind.IsCallable():
		lines = max(lines, 8)
	case d.Kind == outline.Method && lines <= 4:
		return 0.6 * exposure
	}
	return exposure * float32(math.Log2(1+min(lines, 100)))
}
