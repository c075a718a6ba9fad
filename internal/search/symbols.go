package search

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/topk"
	"github.com/codenavi/codenavi/internal/words"
)

// A Symbol is one of a file's symbols.
type Symbol struct {
	File
	Index int32 // in the file's outline
}

// Declaration returns the symbol as the outline has it.
func (s Symbol) Declaration() *outline.Symbol { return &s.Outline.Symbols[s.Index] }

var qualifierMarks = strings.NewReplacer("::", ".", "->", ".", "#", ".", `\`, ".", "/", ".", "(", "", ")", "", "*", "", "$", "")

// SplitName takes a name as people write it, such as (*Server).Close() or Auth::verify, apart.
func SplitName(text string) (qualifiers []string, name string) {
	parts := strings.FieldsFunc(qualifierMarks.Replace(strings.TrimSpace(text)), func(r rune) bool { return r == '.' })
	if len(parts) == 0 {
		return nil, strings.TrimSpace(text)
	}
	return parts[:len(parts)-1], parts[len(parts)-1]
}

// Symbols returns at most limit symbols whose names are or hold a name, the closest first, and counts them all.
// A qualifier must name something that encloses the symbol, its file or one of its folders.
// With no kinds given, it finds all but the sections of documents.
func (s *Scope) Symbols(text string, kinds []outline.Kind, limit int) (found []Symbol, total int) {
	text = strings.TrimSpace(text)
	qualifiers, name := SplitName(text)
	// A name may itself hold the marks, as operator() and module.exports do.
	if found, total = s.symbols(nil, text, kinds, limit); name == text || len(found) > 0 && found[0].Declaration().Name == text {
		return found, total
	}
	return s.symbols(qualifiers, name, kinds, limit)
}

func (s *Scope) symbols(qualifiers []string, name string, kinds []outline.Kind, limit int) (found []Symbol, total int) {
	fragment := index.FoldName(name)
	if fragment == "" {
		return nil, 0
	}
	best := topk.New(limit, func(a, b Symbol) int { return cmp.Or(compareFiles(a.File, b.File), cmp.Compare(a.Index, b.Index)) })
	for _, p := range s.parts {
		for ref, folded := range p.SymbolsWith(fragment) {
			if !p.admitted.Has(ref.File) {
				continue
			}
			symbol := Symbol{p.file(ref.File), ref.Symbol}
			d := symbol.Declaration()
			wanted := slices.Contains(kinds, d.Kind) || len(kinds) == 0 && d.Kind != outline.Section
			if fit := qualifierFit(symbol, qualifiers); wanted && fit > 0 {
				total++
				best.Offer(symbol, fit*nameFit(d.Name, folded, name, fragment)*standing(symbol))
			}
		}
	}
	for _, scored := range best.Sorted() {
		found = append(found, scored.Item)
	}
	return found, total
}

// nameFit scores a name that holds what was asked for. The steps are wide enough that standing seldom outweighs one.
func nameFit(name, folded, asked, fragment string) float32 {
	share := float32(len(fragment)) / float32(len(folded))
	switch {
	case name == asked:
		return 100
	case folded == fragment:
		return 50
	case strings.HasPrefix(folded, fragment):
		return 4 + 4*share
	case startsAtWord(name, fragment):
		return 3 + 3*share
	}
	return share
}

func startsAtWord(name, fragment string) bool {
	split := words.Split(name)
	for i := range split {
		if strings.HasPrefix(strings.Join(split[i:], ""), fragment) {
			return true
		}
	}
	return false
}

// standing is how likely a symbol is to be the one meant, among those of its name.
func standing(s Symbol) float32 {
	d := s.Declaration()
	standing := usualPriors[s.Role] * kindWorth(d.Kind)
	if d.Visibility != outline.Public {
		standing *= 0.9
	}
	if d.Kind == outline.Method {
		standing *= 0.95
	}
	return standing
}

// qualifierFit is 0 unless every qualifier fits a symbol, and highest if the last one is its nearest owner.
func qualifierFit(s Symbol, qualifiers []string) float32 {
	if len(qualifiers) == 0 {
		return 1
	}
	place := strings.ToLower(s.Path[:len(s.Path)-len(path.Ext(s.Path))])
	enclosing := strings.FieldsFunc(strings.ToLower(s.Outline.QualifiedName(s.Index, ".")), isNameMark)
	around := append(strings.Split(place, "/"), enclosing[:max(len(enclosing)-1, 0)]...)
	for _, q := range qualifiers {
		if !slices.Contains(around, strings.ToLower(q)) {
			return 0
		}
	}
	if owner := ownerOf(&s.Outline, s.Declaration()); owner == "" || strings.EqualFold(owner, qualifiers[len(qualifiers)-1]) {
		return 1
	}
	return 0.4
}

func isNameMark(r rune) bool { return r == '.' || r == ':' || r == '\\' }
