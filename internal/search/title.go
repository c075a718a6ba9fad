package search

import (
	"path"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/internal/words"
)

// A title is how a file's name compares with a query.
type title struct {
	terms termSet // the query's terms that are words of the name
	near  termSet // those that only begin, end or abbreviate one
	fit   float32 // the share of the name's words that the query has
}

// folderNamed are the names of files that stand for their folders.
var folderNamed = []string{"index", "mod", "init", "__init__", "lib", "main"}

func (r *reading) matchTitle(filePath string) title {
	dir, name := path.Split(filePath)
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "."), ".")
	if dir != "" && slices.Contains(folderNamed, strings.ToLower(name)) {
		name = path.Base(dir)
	}
	var t title
	split := words.Of(name)
	t.terms, t.fit = r.match(split)
	for _, word := range split {
		stem := words.Stem(word)
		for n, term := range r.terms {
			if resembles(word, stem, term.text) {
				t.near |= 1 << n
			}
		}
	}
	t.near &^= t.terms
	return t
}

// resembles reports whether a word of a file's name and a term may be the same thing, as auth and authenticate are, or threadpool and pool.
func resembles(word, stem, term string) bool {
	const shortestPrefix, shortestPart = 3, 4
	if min(len(stem), len(term)) < shortestPrefix {
		return false
	}
	return strings.HasPrefix(term, stem) || strings.HasPrefix(word, term) || len(term) >= shortestPart && strings.Contains(word, term)
}
