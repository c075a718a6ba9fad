package syntax

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"
	"go.uber.org/goleak"

	"github.com/codenavi/codenavi/internal/grammarbuild/grammartest"
	"github.com/codenavi/codenavi/internal/language"
	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/syntax/sketch"
)

var update = flag.Bool("update", false, "rewrite the outlines in testdata")

func TestMain(m *testing.M) {
	RunWorkerIfAsked()
	runHostIfAsked()
	UseGrammars(grammartest.Folder())
	goleak.VerifyTestMain(m)
}

func newPool(t *testing.T, opts PoolOptions) *Pool {
	t.Helper()
	pool := NewPool(opts)
	t.Cleanup(func() {
		if err := pool.Close(); err != nil {
			t.Error(err)
		}
	})
	return pool
}

// newBarePool returns a pool that has only the built-in grammars.
func newBarePool(t *testing.T) *Pool {
	t.Helper()
	pool := newPool(t, PoolOptions{})
	pool.shelf = newShelf(nil)
	return pool
}

// A sample is an archive in testdata: a source file, then the outline expected of it.
// Those in testdata/sketch are read as they are when their language's grammar is not installed.
type sample struct {
	path    string
	archive *txtar.Archive
	lang    language.ID
	text    []byte
	pool    *Pool
}

func samples(t *testing.T) []sample {
	t.Helper()
	return append(samplesIn(t, "testdata", newPool(t, PoolOptions{})), samplesIn(t, "testdata/sketch", newBarePool(t))...)
}

func samplesIn(t *testing.T, dir string, pool *Pool) []sample {
	t.Helper()
	paths, err := filepath.Glob(dir + "/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no samples: %v", err)
	}
	var all []sample
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		source := archive.Files[0]
		all = append(all, sample{path: path, archive: archive, lang: language.Detect(source.Name, source.Data), text: source.Data, pool: pool})
	}
	return all
}

func (s sample) name() string { return strings.TrimPrefix(s.path, "testdata/") }

func TestSamples(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.name(), func(t *testing.T) {
			o := parsed(t, s.pool, s.lang, s.text)
			want := txtar.Format(s.archive)
			s.archive.Files = append(s.archive.Files[:1], txtar.File{Name: "outline", Data: describe(&o, s.lang, s.text)})
			got := txtar.Format(s.archive)
			if *update {
				if err := os.WriteFile(s.path, got, 0o644); err != nil {
					t.Fatal(err)
				}
			} else if changes := diff.Diff("want", want, "got", got); changes != nil {
				t.Errorf("%s\nIf this is right, run the test with -update and raise Version.", changes)
			}
		})
	}
}

func TestEveryParsedLanguageHasASample(t *testing.T) {
	sampled, sketched := make(map[language.ID]bool), make(map[language.ID]bool)
	for _, s := range samples(t) {
		if s.pool.grammars().usable(s.lang) == nil {
			sampled[s.lang] = true
		} else {
			sketched[s.lang] = true
		}
	}
	for _, id := range language.All() {
		if (id.HasSymbols() || current().grammars[id] != nil) && !sampled[id] {
			t.Errorf("testdata has no sample that the grammar of %s reads", id)
		}
		if (id.IsDoc() || id.IsTemplate() || sketch.Knows(id)) && !sketched[id] {
			t.Errorf("testdata has no sample of %s without a grammar", id)
		}
	}
}

// parsed returns the outline of a text, which must need no fallback and keep the invariants.
func parsed(t *testing.T, pool *Pool, lang language.ID, text []byte) outline.Outline {
	t.Helper()
	result, err := pool.Analyze(t.Context(), lang, text)
	if err != nil || result.Fallback != "" {
		t.Fatalf("got error %v and fallback %q", err, result.Fallback)
	}
	if err := checkInvariants(&result.Outline, text); err != nil {
		t.Fatal(err)
	}
	return result.Outline
}

// describe lists each symbol as "lines visibility kind name | signature | doc", then each chunk.
func describe(o *outline.Outline, lang language.ID, text []byte) []byte {
	oneLine := func(s outline.Span) string { return strings.Join(strings.Fields(string(s.Of(text))), " ") }
	var out []byte
	for i, s := range o.Symbols {
		out = fmt.Appendf(out, "%d-%d %v %v %s | %s",
			s.Lines.First, s.Lines.Last, s.Visibility, s.Kind, o.QualifiedName(int32(i), lang.Separator()), oneLine(s.Signature))
		if s.Doc.Len() > 0 {
			out = fmt.Appendf(out, " | %s", oneLine(s.Doc))
		}
		out = append(out, '\n')
	}
	for _, c := range o.Chunks {
		line := fmt.Sprintf("chunk %d-%d %s", c.Lines.First, c.Lines.Last, o.QualifiedName(c.Symbol, lang.Separator()))
		out = fmt.Appendln(out, strings.TrimSpace(line))
	}
	return out
}
