package search

import (
	"cmp"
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
}

// citationPattern matches a.go:12, File "a.py", line 12, a.cs:line 12, a.ts(12,3), a.php on line 12, a.rs#L12, and a path alone.
var citationPattern = regexp.MustCompile(`([\pL\pN_@.+/\\-]*[\pL\pN_]\.[A-Za-z]\w{0,7})\b(?:(?:[:(]|#L|"?(?:, |:| on )line )(\d{1,7}))?`)

// maxCitations is more frames than a trace has in one codebase, short of endless recursion.
const maxCitations = 200

// citationsIn returns the places that a text cites, the innermost frame first.
func citationsIn(text string) []citation {
	if !strings.Contains(text, ".") {
		return nil
	}
	var citations []citation
	for _, m := range citationPattern.FindAllStringSubmatch(text, maxCitations) {
		line, _ := strconv.ParseUint(cmp.Or(m[2], "0"), 10, 32) // the pattern admits only numbers that fit
		citations = append(citations, citation{elementsOf(m[1]), uint32(line)})
	}
	if strings.Contains(text, `", line `) { // Python prints the innermost frame last
		slices.Reverse(citations)
	}
	return citations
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
	frameDecay = 0.7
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
			frames[file] = append(frames[file], frame{c.line, worth / float32(len(files))})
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
