package graph_test

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/codenavi/codenavi/internal/graph"
	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/language"
	"github.com/codenavi/codenavi/internal/resolve"
	"github.com/codenavi/codenavi/internal/snapshottest"
	"github.com/codenavi/codenavi/internal/syntax"
)

var folder = flag.String("folder", "", "a real codebase, to check beside the archives and to run the benchmarks on")

func TestMain(m *testing.M) { snapshottest.Main(m) }

func newGraph(s *index.Snapshot) *graph.Graph {
	return graph.New(s, graph.Options{Dialects: syntax.Dialects()})
}

// archives returns the texts of the files in some archives, by the archive's path and their own.
func archives(t *testing.T, pattern string) map[string]map[string]string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]map[string]string{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all[path] = map[string]string{}
		for _, f := range archive.Files {
			all[path][f.Name] = string(f.Data)
		}
	}
	return all
}

var indexed sync.Map // snapshots by folder, since a large one takes long to parse

// snapshotOf indexes the code of a folder, and the files that tell how it is laid out.
func snapshotOf(t testing.TB, root string) *index.Snapshot {
	t.Helper()
	if known, ok := indexed.Load(root); ok {
		return known.(*index.Snapshot)
	}
	var files []index.File
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(root, path))
		isLayout := slices.Contains([]string{".mod", ".json", ".toml"}, filepath.Ext(path))
		if err == nil && len(text) < 1<<20 && (isLayout || syntax.Dialects()[language.Detect(path, text)] != nil) {
			files = append(files, snapshottest.File(t, path, strings.ToValidUTF8(string(text), "?")))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	segment, _ := index.Build(files)
	snapshot := new(index.Snapshot).With(segment)
	indexed.Store(root, snapshot)
	return snapshot
}

// TestSearchFindsEveryEdge holds the search for one symbol's references to what resolving every site gives.
func TestSearchFindsEveryEdge(t *testing.T) {
	all := archives(t, "testdata/*.txtar")
	maps.Copy(all, archives(t, "../resolve/testdata/*.txtar"))
	for path, texts := range all {
		t.Run(path, func(t *testing.T) { checkSearch(t, snapshottest.Of(t, texts)) })
	}
	if *folder != "" {
		t.Run("folder", func(t *testing.T) { checkSearch(t, snapshotOf(t, *folder)) })
	}
}

func checkSearch(t *testing.T, snapshot *index.Snapshot) {
	describe := func(s graph.Site) string {
		return fmt.Sprintf("%s:%d@%d %v, sure: %v", s.File.Path, s.Line, s.Offset, s.Relation, s.Verdict == resolve.Resolved)
	}
	files := slices.SortedFunc(snapshot.Files(""), func(a, b *index.File) int { return strings.Compare(a.Path, b.Path) })
	whole, want := newGraph(snapshot), map[index.Symbol][]string{}
	for _, f := range files {
		for _, site := range whole.Sites(f) {
			for _, target := range site.Targets {
				want[target] = append(want[target], describe(site))
			}
		}
	}
	const mostChecked = 20_000
	symbols := symbolsOf(files)
	for n := 0; n < len(symbols); n += 1 + len(symbols)/mostChecked {
		s := symbols[n]
		references, err := newGraph(snapshot).Naming(t.Context(), []index.Symbol{s})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, r := range references {
			if r.Verdict != resolve.Unknown {
				got = append(got, describe(r.Site))
			}
		}
		if !slices.Equal(got, want[s]) {
			t.Errorf("%s: missed %q, and made up %q", label(s), only(want[s], got), only(got, want[s]))
		}
	}
	t.Logf("%d symbols, of which %d are referred to", len(symbols), len(want))
}

func symbolsOf(files []*index.File) (symbols []index.Symbol) {
	for _, f := range files {
		for i := range f.Outline.Symbols {
			symbols = append(symbols, index.Symbol{File: f, Index: int32(i)})
		}
	}
	return symbols
}

func label(s index.Symbol) string {
	return fmt.Sprintf("%s:%s", s.Path, s.Outline.QualifiedName(s.Index, "."))
}

// only returns the first few of some items that others lack.
func only(items, others []string) []string {
	items = slices.DeleteFunc(slices.Clone(items), func(item string) bool { return slices.Contains(others, item) })
	return items[:min(len(items), 10)]
}
