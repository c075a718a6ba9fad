// Package passage makes the text that is embedded for a chunk.
//
// A passage depends only on the file's path, the chunk's own text and the names of what encloses it.
// An edit therefore leaves the passages of other chunks as they were, and their vectors with them.
package passage

import (
	"path"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/words"
)

// Wholes returns a passage for each of a file's chunks: its place, then all its text. They suit a GPU.
func Wholes(file *index.File) []string {
	text := file.Text.Append(nil)
	passages := make([]string, len(file.Outline.Chunks))
	for i, chunk := range file.Outline.Chunks {
		name := file.Outline.QualifiedName(chunk.Symbol, file.Language.Separator())
		passages[i] = file.Path + " " + name + "\n" + string(chunk.Span.Of(text))
	}
	return passages
}

// The most words that a digest takes from each source, and in all. A word is about 1.3 tokens.
const (
	pathWords    = 5
	nameWords    = 10
	summaryWords = 14
	digestWords  = 28
)

// longestWord is the size in bytes above which a word is taken for data, which would cost many tokens.
const longestWord = 64

// Digests returns a short passage for each of a file's chunks: the end of the path, the symbol's name, the
// start of its doc comment, and then the chunk's most telling words. A CPU embeds them five times as fast as wholes.
func Digests(file *index.File) []string {
	text, o := file.Text.Append(nil), &file.Outline
	place := words.Of(strings.TrimSuffix(file.Path, path.Ext(file.Path)))
	place = place[max(0, len(place)-pathWords):]
	counter := newCounter()

	passages := make([]string, len(o.Chunks))
	for i, chunk := range o.Chunks {
		first, end := o.DeclaredIn(chunk)
		declared := o.Symbols[first:end]
		d := digest{said: map[string]bool{}}
		d.addNew(place, pathWords)
		d.addNew(namesOf(o, chunk, declared), nameWords)
		d.add(summaryOf(text, chunk, declared))
		d.addNew(counter.telling(chunk.Span.Of(text)), digestWords)
		passages[i] = strings.Join(d.words, " ")
	}
	return passages
}

type digest struct {
	words []string
	said  map[string]bool
}

func (d *digest) add(list []string) {
	for _, word := range list {
		if len(d.words) < digestWords && len(word) <= longestWord {
			d.words = append(d.words, word)
			d.said[word] = true
		}
	}
}

// addNew adds at most limit words that the digest does not have yet.
func (d *digest) addNew(list []string, limit int) {
	limit = min(len(d.words)+limit, digestWords)
	for _, word := range list {
		if len(d.words) < limit && !d.said[word] {
			d.add([]string{word})
		}
	}
}

// namesOf returns the words of the chunk's symbol with its owner, and of what else the chunk declares.
func namesOf(o *outline.Outline, chunk outline.Chunk, declared []outline.Symbol) []string {
	var names []string
	if chunk.Symbol != outline.None {
		s := &o.Symbols[chunk.Symbol]
		if s.Parent != outline.None {
			names = append(names, o.Symbols[s.Parent].Name)
		}
		names = append(names, s.Owner, s.Name)
	}
	for _, s := range declared[:min(len(declared), nameWords)] {
		if s.Kind != outline.Field {
			names = append(names, s.Owner, s.Name)
		}
	}
	return words.Of(strings.Join(names, " "))
}

// summaryOf returns the start of the first doc comment in the chunk, without the name that it may begin with.
func summaryOf(text []byte, chunk outline.Chunk, declared []outline.Symbol) []string {
	for _, s := range declared {
		if s.Doc.Len() == 0 || !chunk.Span.Contains(s.Doc.Start) {
			continue
		}
		sentence, _, _ := strings.Cut(string(s.Doc.Of(text)), ".\n")
		summary, name := words.Of(sentence), words.Of(s.Name)
		if len(summary) >= len(name) && slices.Equal(summary[:len(name)], name) {
			summary = summary[len(name):]
		}
		return summary[:min(len(summary), summaryWords)]
	}
	return nil
}
