package search

import (
	"math/bits"
	"path"
	"regexp"
	"strings"

	"github.com/codenavi/codenavi/internal/fuzzy"
	"github.com/codenavi/codenavi/internal/words"
)

// How well a path can fit.
const (
	samePath     = 1
	inFolder     = 0.9  // of a file in the folder that was asked for
	sameFileName = 0.88 // the least, where the name is the same with its extension
	goodPathFit  = 0.45 // about half of the name was asked for, from the start of a word
)

const (
	// A text past these limits describes a file, and is not compared with paths.
	longestPath, mostPathFields = 1024, 8
	// shortestSlip is the least that a field must have for a typo in it to be forgiven.
	shortestSlip = 4
	// nearStart is the quality of a word's start with a typo, which is below that of whole words with two.
	nearStart = 0.65
)

// position matches what tools write after a path: :12:5, #L12-L20, (12,5), ", line 12" and a test's ::name.
var position = regexp.MustCompile(`(:\d+([:-]\d+)*(:.*)?|#L\d+(-L?\d+)?|\(\d+(,\s*\d+)?\)|", line \d+.*|\.\w+(::.*))$`)

// BarePath returns a pasted path without the quotes around it or the position after it, and with forward slashes.
func BarePath(text string) string {
	const wrapping = " \t\r\n\"'`"
	text = strings.Trim(text, wrapping)
	if m := position.FindStringSubmatchIndex(text); m != nil {
		text = text[:max(m[0], m[len(m)-2])]
	}
	text = strings.TrimPrefix(strings.TrimPrefix(text, `File "`), "file://")
	return strings.ReplaceAll(strings.Trim(text, wrapping), `\`, "/")
}

// An askedPath is a query, as it is compared with paths. It is not safe for concurrent use.
type askedPath struct {
	text   string
	folder bool // the text ended with a slash
	fields []pathField
	// letters are those of all the fields, and tolerance is the sum of the typos that they may have.
	letters   fuzzy.Letters
	tolerance int

	// The path in hand, and where its name and its extension start in those letters.
	spelling        fuzzy.Name
	name, extension int
}

// A pathField is what a query has between spaces and slashes, folded.
type pathField struct {
	letters []byte
	words   [][]byte // if it has several
}

func readPath(text string) *askedPath {
	if len(text) > longestPath {
		return &askedPath{}
	}
	bare := BarePath(text)
	a := &askedPath{text: strings.TrimPrefix(path.Clean("/"+bare), "/"), folder: strings.HasSuffix(bare, "/")}
	for _, text := range strings.Fields(strings.ReplaceAll(a.text, "/", " ")) {
		field := pathField{letters: []byte(fuzzy.Fold(text))}
		if split := words.Of(text); len(split) > 1 {
			for _, word := range split {
				if letters := fuzzy.Fold(word); letters != "" {
					field.words = append(field.words, []byte(letters))
				}
			}
		}
		if len(field.letters) > 0 {
			a.fields = append(a.fields, field)
			a.letters |= fuzzy.LettersOf(text)
			a.tolerance += fuzzy.Tolerance(string(field.letters))
		}
	}
	if len(a.fields) > mostPathFields {
		a.fields = nil
	}
	return a
}

// fit scores a file's path from 0 to 1. Of two that fit alike, the shorter path and the longer file win.
func (a *askedPath) fit(f File, forgiving bool) float32 {
	filePath := f.Path
	shared := sharedTail(filePath, a.text)
	if lacking := fuzzy.LettersOf(filePath).Lacks(a.letters); shared == 0 && lacking > 0 && (!forgiving || lacking > a.tolerance) {
		return 0
	}
	lines := float32(f.Text.Lines())
	edge := 0.025*min(float32(len(a.text))/float32(len(filePath)), 1) + 0.02*lines/(lines+1000)
	switch {
	case filePath == a.text:
		return samePath
	case a.folder && strings.Contains("/"+filePath, "/"+a.text+"/"):
		return inFolder + edge
	case shared == len(a.text) && shared > 0:
		return 0.95 + edge
	case shared > 0: // as when a path comes from another machine, or from a diff
		return sameFileName + 0.06*float32(shared*shared)/float32(len(filePath)*len(a.text))
	case len(a.fields) == 0:
		return 0
	}

	dir, name := path.Split(filePath)
	extension := path.Ext(name[1:])
	a.spelling.Read(dir)
	a.name = len(a.spelling.Letters)
	a.spelling.Append(name[:len(name)-len(extension)])
	a.extension = len(a.spelling.Letters)
	a.spelling.Append(extension)

	var sum match
	for i, field := range a.fields {
		m := a.find(field.letters)
		if m.quality == 0 && field.words != nil {
			m = a.findAll(field.words)
		}
		if m.quality == 0 && forgiving {
			m = a.findNearly(field.letters)
		}
		if m.quality == 0 {
			return 0
		}
		if i > 0 && i == len(a.fields)-1 && m.inName == 0 {
			m.quality *= 0.9 // people put the name last
		}
		sum.add(m, len(a.fields))
	}
	covered := min(float32(bits.OnesCount64(sum.inName))/float32(min(max(a.extension-a.name, 1), 64)), 1)
	folders := min(float32(sum.inFolders)/float32(max(a.name, 1)), 1)
	return sum.quality*(0.25+0.53*covered+0.05*folders) + edge
}

// sharedTail returns the length of the names that two paths end with alike, in any case.
func sharedTail(a, b string) int {
	shared := 0
	for {
		i, j := strings.LastIndexByte(a, '/'), strings.LastIndexByte(b, '/')
		if !strings.EqualFold(a[i+1:], b[j+1:]) {
			return max(shared-1, 0)
		}
		if shared += len(b) - j; i < 0 || j < 0 {
			return shared - 1
		}
		a, b = a[:i], b[:j]
	}
}

// A match is how well some letters lie in the path in hand.
type match struct {
	quality   float32
	inName    uint64 // the set of the name's letters that they take
	inFolders int    // how many they take of the folders'
}

// add makes m the whole of which other is one of several parts.
func (m *match) add(other match, parts int) {
	m.quality += other.quality / float32(parts)
	m.inName |= other.inName
	m.inFolders += other.inFolders
}

var placeQuality = [...]float32{fuzzy.Inside: 0.4, fuzzy.WordStart: 0.8, fuzzy.WholeWords: 1}

func (a *askedPath) matchAt(start, end int, quality float32) match {
	below := func(offset int) uint64 { return 1<<max(min(offset, a.extension)-a.name, 0) - 1 }
	return match{quality, below(end) &^ below(start), max(min(end, a.name)-start, 0)}
}

// find looks for letters anywhere. They may count both in a folder and in the name.
func (a *askedPath) find(letters []byte) match {
	end := len(a.spelling.Letters)
	place, at := a.spelling.Find(letters, 0, end)
	if place == fuzzy.Absent {
		return match{}
	}
	m := a.matchAt(at, at+len(letters), placeQuality[place])
	if inName, at := a.spelling.Find(letters, a.name, end); inName == place {
		m.inName = a.matchAt(at, at+len(letters), 0).inName
	}
	return m
}

// findAll looks for words in any order, each at the start of one.
func (a *askedPath) findAll(split [][]byte) match {
	var sum match
	for _, word := range split {
		m := a.find(word)
		if m.quality < placeQuality[fuzzy.WordStart] {
			return match{}
		}
		sum.add(m, len(split))
	}
	sum.quality *= 0.9
	return sum
}

// findNearly looks for a run of whole words that letters are a typo of, or failing that, for the start of one.
func (a *askedPath) findNearly(letters []byte) (best match) {
	if len(letters) < shortestSlip {
		return match{}
	}
	typed, spelled := string(letters), a.spelling.Letters
	tolerance := fuzzy.Tolerance(typed)
	for start := 0; start < len(spelled); start = a.spelling.WordEnd(start) {
		if len(typed) >= shortestStart && best.quality < nearStart && fuzzy.StartsNearly(string(spelled[start:]), typed) {
			best = a.matchAt(start, min(start+len(typed), len(spelled)), nearStart)
		}
		for end := max(start+len(typed)-tolerance, start+1); end <= min(start+len(typed)+tolerance, len(spelled)); end++ {
			if !a.spelling.Boundary(end) {
				continue
			}
			if typos := fuzzy.Typos(string(spelled[start:end]), typed, tolerance); typos <= tolerance {
				m := a.matchAt(start, end, 1-0.15*float32(typos))
				if m.quality > best.quality || m.quality == best.quality && bits.OnesCount64(m.inName) > bits.OnesCount64(best.inName) {
					best = m
				}
			}
		}
	}
	return best
}
