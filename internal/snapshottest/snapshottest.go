// Package snapshottest makes snapshots for tests, with the real parsers.
package snapshottest

import (
	"context"
	"flag"
	"log"
	"testing"

	"github.com/codenavi/codenavi/internal/grammarbuild/grammartest"
	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/language"
	"github.com/codenavi/codenavi/internal/syntax"
)

var pool *syntax.Pool

// Main must be the TestMain of a package that uses this one.
func Main(m *testing.M) {
	syntax.RunWorkerIfAsked()
	// The command line is parsed later, and can still choose another seed.
	if seed := flag.Lookup("rapid.seed"); seed != nil {
		if err := seed.Value.Set("1"); err != nil {
			log.Fatal(err)
		}
	}
	syntax.UseGrammars(grammartest.Folder())
	pool = syntax.NewPool(syntax.PoolOptions{Workers: 1})
	m.Run()
	if err := pool.Close(); err != nil {
		log.Fatal(err)
	}
}

// T is what *testing.T, *testing.B and *rapid.T share.
type T interface {
	Helper()
	Context() context.Context
	Fatalf(format string, args ...any)
}

// File returns the file that has a text at a path. Its parser must not fail.
func File(t T, path, text string) index.File {
	t.Helper()
	lang := language.Detect(path, []byte(text))
	result, err := pool.Analyze(t.Context(), lang, []byte(text))
	if err != nil || result.Fallback != "" {
		t.Fatalf("analyse %s: got error %v and fallback %q", path, err, result.Fallback)
	}
	record := index.EncodeContent([]byte(text), lang, &result.Outline, result.Fallback)
	content, err := index.DecodeContent(index.KeyOf([]byte(text), lang, syntax.VersionOf(lang)), record)
	if err != nil {
		t.Fatalf("decode %s: %v", path, err)
	}
	return index.NewFile(path, content)
}

// Of returns a snapshot of one segment, given the texts by path.
func Of(t T, texts map[string]string) *index.Snapshot {
	t.Helper()
	var files []index.File
	for path, text := range texts {
		files = append(files, File(t, path, text))
	}
	segment, _ := index.Build(files)
	return new(index.Snapshot).With(segment)
}
