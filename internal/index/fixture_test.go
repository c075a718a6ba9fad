package index_test

import (
	"flag"
	"log"
	"testing"

	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/language"
	"github.com/codenavi/codenavi/internal/outline"
)

// That a snapshot answers alike whatever its history is tested in package search, which asks the questions.

func TestMain(m *testing.M) {
	// The command line is parsed later, and can still choose another seed.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// tester is what *testing.T, *testing.B and *rapid.T share.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

// encode returns the record of a text that is one chunk, and one symbol called Whole.
func encode(text string, lang language.ID) []byte {
	span := outline.Span{End: uint32(len(text))}
	return index.EncodeContent([]byte(text), lang, &outline.Outline{
		Chunks:  []outline.Chunk{{Span: span}},
		Symbols: []outline.Symbol{{Name: "Whole", Parent: outline.None, Span: span}},
	}, "")
}

func fileOf(t tester, path, text string) index.File {
	t.Helper()
	lang := language.Detect(path, []byte(text))
	content, err := index.DecodeContent(index.KeyOf([]byte(text), lang, 1), encode(text, lang))
	if err != nil {
		t.Fatalf("decode %s: %v", path, err)
	}
	return index.NewFile(path, content)
}

func build(files ...index.File) *index.Segment {
	segment, _ := index.Build(files)
	return segment
}
