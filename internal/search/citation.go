package search

import (
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/words"
)

// A citation is a place that a query points to, as the frame of a stack trace or a compiler's message does.
type citation struct {
	path []string // its elements, the file's name first
	line uint32   // or 0
	// function is the name that a stack trace gives beside the place, if any.
	function string
}

// citationPattern matches a.go:12, File "a.py", line 12, a.cs:line 12, a.ts(12,3), a.php on line 12, a.rs#L12, and a path alone.
var citationPattern = regexp.MustCompile(`([\pL\pN_@.+/\\-]*[\pL\pN_]\.[A-Za-z]\w{0,7})\b(?:(?:[:(]|#L|"?(?:, |:| on )line )(\d{1,7}))?`)

var (
	// functionAfter follows a place in the traces of Python and Ruby.
	functionAfter = regexp.MustCompile("^(?:, in |:in [`'](?:[\\w:]+[#.])?)(\\w+[?!]?)")
	// functionBefore leads up to one in those of Go, C#, Java and JavaScript.
	functionBefore = regexp.MustCompile(`(\w+)(?:\([^()\n]*\)(?:\r?\n\s*| in )| ?\()$`)
)

// longestCall is how far before a place its function's name is looked for.
const longestCall = 200

// maxCitations is more frames than a trace has in one codebase, short of endless recursion.
const maxCitations = 200

// citationsIn returns the places that a text cites, the innermost frame first.
func citationsIn(text string) []citation {
	if !strings.Contains(text, ".") {
		return nil
	}
	var citations []citation
	for _, m := range citationPattern.FindAllStringSubmatchIndex(text, maxCitations) {
		c := citation{path: elementsOf(text[m[2]:m[3]])}
		if m[4] >= 0 {
			line, _ := strconv.ParseUint(text[m[4]:m[5]], 10, 32) // the pattern admits only numbers that fit
			c.line, c.function = uint32(line), functionBetween(text[max(m[0]-longestCall, 0):m[0]], text[m[1]:])
		}
		citations = append(citations, c)
	}
	if strings.Contains(text, `", line `) { // Python prints the innermost frame last
		slices.Reverse(citations)
	}
	return citations
}

// functionBetween returns the function that the text around a place names, if any.
func functionBetween(before, after string) string {
	if m := functionAfter.FindStringSubmatch(after); m != nil {
		return m[1]
	} else if m := functionBefore.FindStringSubmatch(before); m != nil {
		return m[1]
	}
	return ""
}

// lineIn returns the line of a file that is meant. A trace may come from another version, so where its function
// no longer holds its line, the nearest function of that name stands for it.
func (c citation) lineIn(f *index.File) uint32 {
	line, nearest := c.line, uint32(math.MaxUint32)
	for i := range f.Outline.Symbols {
		s := &f.Outline.Symbols[i]
		if s.Name != c.function || !s.Kind.IsCallable() {
			continue
		}
		within := min(max(c.line, s.Lines.First), s.Lines.Last)
		if distance := max(within, c.line) - min(within, c.line); distance < nearest {
			line, nearest = within, distance
		}
	}
	return line
}

func elementsOf(filePath string) []string {
	elements := strings.FieldsFunc(filePath, func(r rune) bool { return r == '/' || r == '\\' })
	slices.Reverse(elements)
	return slices.DeleteFunc(elements, func(e string) bool { return e == "." || e == ".." })
}

// agreement returns how many elements a citation and a path share at their ends, or 0 if they are different files.
// A trace comes from another machine or an installed copy, so one folder in common is enough.
// The name alone is enough only if one of them has no folder, and the file has the line.
func (c citation) agreement(f *index.File) int {
	elements := elementsOf(f.Path)
	shortest, shared := min(len(elements), len(c.path)), 0
	for shared < shortest && elements[shared] == c.path[shared] {
		shared++
	}
	if shared == 1 && (shortest > 1 || int(c.line) > f.Text.Lines()) {
		return 0
	}
	return shared
}

// A frame is a citation that has been traced to a file.
type frame struct {
	line uint32
	// worth is 1 for the innermost frame in the scope, and less for each further one, or if several files fit it.
	worth float32
}

const (
	// frameDecay is a frame's worth against that of the one before.
	frameDecay = 0.5
	// mostNamesakes is how many files may fit a citation before it says nothing.
	mostNamesakes = 4
)

// trace returns the frames of each file that is cited.
func trace(citations []citation, all []*evidence) map[fileRef][]frame {
	frames, worth := map[fileRef][]frame{}, float32(1)
	for _, c := range citations {
		files := c.files(all)
		if len(files) == 0 || len(files) > mostNamesakes {
			continue
		}
		for _, file := range files {
			frames[file] = append(frames[file], frame{c.lineIn(file.File(file.n)), worth / float32(len(files))})
		}
		worth *= frameDecay
	}
	return frames
}

// files returns the files that fit a citation best.
func (c citation) files(all []*evidence) (best []fileRef) {
	terms := words.TermsOf(strings.TrimSuffix(c.path[0], path.Ext(c.path[0])))
	if len(terms) == 0 {
		return nil
	}
	most := 1
	for _, e := range all {
		for n, o := range e.PathTerm(terms[len(terms)-1]) {
			if o&index.InName == 0 || !e.admitted.Has(n) || path.Base(e.File(n).Path) != c.path[0] {
				continue
			}
			switch shared := c.agreement(e.File(n)); {
			case shared > most:
				best, most = []fileRef{{e, n}}, shared
			case shared == most:
				best = append(best, fileRef{e, n})
			}
		}
	}
	return best
}

func (f frame) isIn(chunk outline.Chunk) bool {
	return chunk.Lines.First <= f.line && f.line <= chunk.Lines.Last
}
