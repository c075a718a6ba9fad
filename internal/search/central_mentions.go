package search

import (
	"bytes"
	"cmp"
	"path"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/codenavi/codenavi/internal/words"
)

// These bound the text that is read to find the central symbols. A name that many files mention is in any fair sample.
const (
	sampleSize    = 2 << 20
	sampledOfFile = 6 << 10
)

// A sampledFile is a file, and how many bytes to read from its start.
type sampledFile struct {
	File
	dir  string
	size int
}

// sample returns all the files if they are small together, and else the starts of some, picked by the hashes of their paths.
func sample(files []File) []sampledFile {
	sampled, total := make([]sampledFile, len(files)), 0
	for i, f := range files {
		sampled[i], total = sampledFile{f, path.Dir(f.Path), f.Text.Size()}, total+f.Text.Size()
	}
	if total <= sampleSize {
		return sampled
	}
	slices.SortStableFunc(sampled, func(a, b sampledFile) int { return cmp.Compare(xxhash.Sum64String(a.Path), xxhash.Sum64String(b.Path)) })
	each, room := max(sampleSize/len(files), sampledOfFile), sampleSize
	for i := range sampled {
		sampled[i].size = min(sampled[i].size, each)
		if room -= sampled[i].size; room < 0 {
			return sampled[:i]
		}
	}
	return sampled
}

// A mention is one way in which a file writes a name.
type mention struct {
	from *sampledFile
	// qualifier is the name before the dot, :: or ->. It is "." if something else stands there, and empty for a bare name.
	qualifier string
	called    bool
}

// mentionsIn returns the distinct mentions of each name in some files, in the order of the files.
func mentionsIn(files []sampledFile) map[string]*[]mention {
	byName := map[string]*[]mention{}
	var text []byte
	for i := range files {
		f := &files[i]
		text = text[:0]
		for block := 0; len(text) < f.size; block++ {
			text = f.Text.AppendBlock(text, block)
		}
		for line := range bytes.Lines(text[:f.size]) {
			if line = bytes.TrimSpace(line); !isComment(line) {
				noteMentions(byName, f, line)
			}
		}
	}
	return byName
}

var commentMarks = [][]byte{[]byte("//"), []byte("/*"), []byte("* "), []byte("# "), []byte("-- ")}

func isComment(line []byte) bool {
	return slices.ContainsFunc(commentMarks, func(mark []byte) bool { return bytes.HasPrefix(line, mark) })
}

// mostWays bounds the mentions of one name that are kept for a file.
const mostWays = 4

func noteMentions(byName map[string]*[]mention, from *sampledFile, line []byte) {
	var previous []byte
	previousEnd := 0
	for start, name := range words.Identifiers(line) {
		gap, end := line[previousEnd:start], start+len(name)
		var qualifier []byte
		if mark := memberMark(gap); mark == len(gap) && mark > 0 && previous != nil {
			qualifier = previous
		} else if mark > 0 {
			qualifier = []byte{'.'}
		}
		if previous, previousEnd = name, end; len(name) < 2 || name[0] <= '9' {
			continue
		}
		mentions := byName[string(name)]
		if mentions == nil {
			mentions = new([]mention)
			byName[string(name)] = mentions
		}
		called, ways, known := end < len(line) && line[end] == '(', 0, false
		for i := len(*mentions) - 1; i >= 0 && (*mentions)[i].from == from && !known; i-- {
			ways, known = ways+1, (*mentions)[i].qualifier == string(qualifier) && (*mentions)[i].called == called
		}
		if !known && ways < mostWays {
			*mentions = append(*mentions, mention{from, string(qualifier), called})
		}
	}
}

// memberMark returns the length of the dot, :: or -> that text ends with, or 0.
func memberMark(text []byte) int {
	switch {
	case bytes.HasSuffix(text, []byte(".")):
		return 1
	case bytes.HasSuffix(text, []byte("::")), bytes.HasSuffix(text, []byte("->")):
		return 2
	}
	return 0
}
