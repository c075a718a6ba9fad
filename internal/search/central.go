package search

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/language"
	"github.com/codenavi/codenavi/internal/outline"
)

// mostCentralInFile keeps one file, such as a header of helpers, from filling a list.
const mostCentralInFile = 5

// Central returns the types and the functions that the most other source files mention, at most limit of each.
// A mention is shared among the definitions that it could mean, so a name such as String or get earns little for any one.
// Tests, examples, generated and vendored code neither count nor are counted. In a large scope, a fixed sample of files is read.
func (s *Scope) Central(limit int) (types, functions []Symbol) {
	var sources []File
	for f := range s.files() {
		if f.Role == index.Source && len(f.Outline.Symbols) > 0 {
			sources = append(sources, f)
		}
	}
	slices.SortFunc(sources, compareFiles)
	mentions := mentionsIn(sample(sources))

	byName := map[string][]definition{}
	for _, f := range sources {
		dir, stem := path.Dir(f.Path), strings.TrimSuffix(path.Base(f.Path), path.Ext(f.Path))
		for i := range f.Outline.Symbols {
			d := &f.Outline.Symbols[i]
			if name := lastName(d.Name); isDefinition(f, d) && mentions[name] != nil {
				byName[name] = withDefinition(byName[name], newDefinition(Symbol{f, int32(i)}, dir, stem))
			}
		}
	}
	var best []definition
	for name, definitions := range byName {
		credit(definitions, *mentions[name], isPlainWord(name))
		for _, d := range definitions {
			if d.credit *= d.weight(); d.credit > 0 {
				best = append(best, d)
			}
		}
	}
	slices.SortFunc(best, func(a, b definition) int {
		if a.credit != b.credit {
			return cmp.Compare(b.credit, a.credit)
		}
		return cmp.Or(compareFiles(a.File, b.File), cmp.Compare(a.Index, b.Index))
	})
	return leading(best, false, limit), leading(best, true, limit)
}

// leading returns the first functions or types, without their overrides, or their twins for other platforms.
func leading(sorted []definition, callable bool, limit int) []Symbol {
	var symbols []Symbol
	inFile, listed := map[File]int{}, map[string]bool{}
	for _, d := range sorted {
		if len(symbols) == limit {
			break
		} else if d.Declaration().Kind.IsCallable() != callable || inFile[d.File] == mostCentralInFile {
			continue
		}
		name := d.Outline.QualifiedName(d.Index, ".")
		if d.Declaration().Kind == outline.Method {
			name = d.Declaration().Name
		} else if d.Language == language.Go {
			name = d.dir + "." + name
		}
		if !listed[name] && !d.isExtension() {
			symbols, listed[name] = append(symbols, d.Symbol), true
			inFile[d.File]++
		}
	}
	return symbols
}

// isExtension reports whether d only adds to a type, which is often a library's.
func (d *definition) isExtension() bool {
	return d.Language == "swift" && slices.Contains(strings.Fields(d.Text.Slice(d.Declaration().Signature)), "extension")
}

// A definition is a type or a function that mentions may be credited to.
type definition struct {
	Symbol
	dir string
	// places are the qualifiers that name it: its owner or, if it has none, its folder and its file.
	places [2]string
	credit float32
}

func newDefinition(s Symbol, dir, stem string) definition {
	d, declared := definition{Symbol: s, dir: dir}, s.Declaration()
	owner := ownerOf(&s.Outline, declared)
	if dot := strings.LastIndexByte(declared.Name, '.'); dot > 0 {
		owner = declared.Name[:dot]
	}
	switch {
	case owner != "":
		d.places[0] = lastName(owner)
	case s.Language == language.Go:
		d.places[0] = path.Base(dir)
	default:
		d.places = [2]string{path.Base(dir), stem}
	}
	return d
}

// isDefinition reports whether a symbol is a type or a function that another file could name. A constructor counts as its class.
func isDefinition(f File, d *outline.Symbol) bool {
	switch {
	case d.Parent != outline.None && f.Outline.Symbols[d.Parent].Kind.IsCallable():
		return false
	case d.Kind == outline.Module:
		return f.Language == "elixir" || f.Language == "haskell" // there, modules are what classes are elsewhere
	case d.Kind == outline.Function || d.Kind == outline.Method:
		return d.Name != ownerOf(&f.Outline, d)
	}
	return d.Kind.IsType()
}

// lastName returns the part of a name by which code mentions it: Query for Ecto.Query, and valid for valid?.
func lastName(name string) string {
	return strings.TrimRight(name[strings.LastIndexByte(name, '.')+1:], "?!")
}

// withDefinition adds a definition to those of its name. Of overloads in one file, it keeps the longest.
func withDefinition(definitions []definition, d definition) []definition {
	if len(definitions) > 0 {
		last := &definitions[len(definitions)-1]
		if last.File == d.File && last.places == d.places {
			if d.Declaration().Span.Len() > last.Declaration().Span.Len() {
				*last = d
			}
			return definitions
		}
	}
	return append(definitions, d)
}

// weight favours a long definition, since a getter is often called and yet explains nothing. A type says much in a line.
// What is not public is a helper, which a newcomer can leave for later.
func (d *definition) weight() float32 {
	declared := d.Declaration()
	reach := float32(1)
	if declared.Visibility != outline.Public {
		reach = 0.3
	}
	lines := float64(declared.Lines.Last-declared.Lines.First) + 1
	switch {
	case !declared.Kind.IsCallable():
		lines = max(lines, 8)
	case declared.Kind == outline.Method && lines <= 4:
		return 0.6 * reach
	}
	return reach * float32(math.Log2(1+min(lines, 100)))
}

// credit shares out the mentions of a name among its definitions. Each file gives each definition at most 1.
func credit(definitions []definition, mentions []mention, plain bool) {
	claims, earned := make([]float32, len(definitions)), make([]float32, len(definitions))
	for i, m := range mentions {
		var sum float32
		for j := range definitions {
			claims[j] = definitions[j].claim(&m, plain)
			sum += claims[j]
		}
		last := i+1 == len(mentions) || mentions[i+1].from != m.from
		for j := range definitions {
			if earned[j] = max(earned[j], claims[j]/max(sum, 1)); last {
				if definitions[j].File != m.from.File {
					definitions[j].credit += earned[j]
				}
				earned[j] = 0
			}
		}
	}
}

// claim is how surely a mention means d. Claims that add up to less than 1 leave the rest to a local name or a library.
func (d *definition) claim(m *mention, plain bool) float32 {
	const certain = 1000
	declared, beside := d.Declaration(), d.dir == m.from.dir && d.Codebase == m.from.Codebase
	claim := float32(1)
	switch {
	case d.Language != m.from.Language && familyOf(d.Language) != familyOf(m.from.Language),
		declared.Visibility == outline.Private && d.File != m.from.File,
		d.Language == language.Go && !beside && m.qualifier == "":
		return 0
	case declared.Kind == outline.Method && !declared.HasBody():
		claim = 3 // callers know the interface, and not what implements it
	case declared.Kind == outline.Function && !declared.HasBody():
		claim = 0.3
	}
	switch {
	case m.qualifier == "" && d.File == m.from.File, m.qualifier != "" && slices.Contains(d.places[:], m.qualifier):
		return certain * claim
	case declared.Kind == outline.Method && !m.called && d.Language != language.Ruby:
		return 0
	case m.qualifier != "" && declared.Kind != outline.Method, declared.Kind == outline.Module:
		return 0.05 * claim
	case plain && declared.Kind == outline.Method:
		return 0.05 * claim // a library's lists and maps have an add and a get too
	case plain && !m.called:
		return 0
	case declared.Kind == outline.Method:
		return 0.4 * claim
	case plain && !beside:
		return 0.3 * claim
	case beside:
		return 4 * claim
	}
	return claim
}

// familyOf returns one ID for the languages that can use each other's names.
func familyOf(id language.ID) language.ID {
	switch id {
	case language.CPP, "objectivec":
		return language.C
	case language.TypeScript, language.TSX, language.Vue, language.Svelte:
		return language.JavaScript
	case language.Kotlin, "scala", "groovy":
		return language.Java
	case language.Jupyter:
		return language.Python
	}
	return id
}

// isPlainWord reports whether a name is one word in lower case, as the names of local variables are.
func isPlainWord(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r < 'a' || r > 'z' })
}
