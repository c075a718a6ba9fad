package graph_test

// Each archive in testdata is a codebase, in which a comment that starts with @@ marks every line that refers to the symbols in its
// file "sought", which has one on a line as Find takes it:
//
//	s.Put(k) // @@ DB.Put through Store.Put; Cache.Put guess; DB uses

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/facts"
	"github.com/codenavi/codenavi/internal/graph"
	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/snapshottest"
	"github.com/codenavi/codenavi/internal/syntax"
)

func TestReferences(t *testing.T) {
	for name, texts := range archives(t, "testdata/*.txtar") {
		t.Run(name, func(t *testing.T) {
			var got, want []string
			snapshot := snapshottest.Of(t, texts)
			for sought := range strings.FieldsSeq(texts["sought"]) {
				g := newGraph(snapshot)
				references, err := g.References(t.Context(), []index.Symbol{theOne(t, g, sought)})
				if err != nil {
					t.Fatal(err)
				}
				for _, r := range references {
					got = append(got, fmt.Sprintf("%s:%d %s%s", r.File.Path, r.Line, sought, manner(r)))
				}
			}
			for path, text := range texts {
				for i, line := range strings.Split(text, "\n") {
					if _, markers, ok := strings.Cut(line, " @@ "); ok {
						for marker := range strings.SplitSeq(markers, "; ") {
							want = append(want, fmt.Sprintf("%s:%d %s", path, i+1, marker))
						}
					}
				}
			}
			if missed, extra := only(want, got), only(got, want); len(missed)+len(extra) > 0 || len(want) == 0 {
				t.Errorf("missed %q, and found the unmarked %q", missed, extra)
			}
		})
	}
}

func manner(r graph.Reference) (text string) {
	if r.Relation != facts.Calls {
		text += " " + r.Relation.String()
	}
	if r.IsDispatched() {
		text += " through " + r.Through.Outline.QualifiedName(r.Through.Index, ".")
	}
	if r.Guess {
		text += " guess"
	}
	return text
}

func theOne(t *testing.T, g *graph.Graph, text string) index.Symbol {
	t.Helper()
	found := g.Find(text)
	if len(found) != 1 {
		t.Fatalf("%s names %d symbols", text, len(found))
	}
	return found[0]
}

func TestGuessesCrossLanguagesOnlyIfAsked(t *testing.T) {
	snapshot := snapshottest.Of(t, map[string]string{
		"a.js": "export function init() {}\n", "b.py": "import lib\ndef start(x):\n    x.init()\n    lib.init()\n",
		"c.js": "import lib from 'lib'\nlib.init()\n",
	})
	for crosses, want := range map[bool]int{false: 0, true: 2} {
		g := graph.New(snapshot, graph.Options{Dialects: syntax.Dialects(), CrossLanguage: crosses})
		references, err := g.References(t.Context(), g.Find("init"))
		if err != nil || len(references) != want || want > 0 && !references[0].Guess {
			t.Errorf("with CrossLanguage %t, got %+v, %v", crosses, references, err)
		}
	}
}

func TestFind(t *testing.T) {
	texts := map[string]string{
		"store/db.go":       "package store\n\ntype DB struct{}\n\nfunc (d *DB) Put() {\n}\n\nfunc Put() {}\n",
		"store/open_a.go":   "package store\n\nfunc Open() {}\n",
		"store/open_b.go":   "package store\n\nfunc Open() { Put() }\n",
		"cache/db_test.go":  "package cache\n\ntype DB struct{}\n\nfunc (DB) Put() {}\n",
		"src/p/Money.java":  "package p;\nclass Money {\n  Money() {}\n  void add(int a) {}\n  void add(long a) {}\n}\n",
		"lib/shape.h":       "int area(int side);\n",
		"lib/shape.c":       "int area(int side) { return side; }\n",
		"lib/blas.f90":      "SUBROUTINE DGEMM()\nEND SUBROUTINE\n",
		"docs/Put/notes.md": "# Put\n",
	}
	g := newGraph(snapshottest.Of(t, texts))
	for text, want := range map[string]string{
		"Put":              "store/db.go:DB.Put store/db.go:Put cache/db_test.go:DB.Put",
		"DB::Put":          "store/db.go:DB.Put cache/db_test.go:DB.Put",
		"(*DB).Put()":      "store/db.go:DB.Put cache/db_test.go:DB.Put",
		"store.DB.Put":     "store/db.go:DB.Put",
		"store.Put":        "store/db.go:Put",
		"store/db.go:6":    "store/db.go:DB.Put",
		"store/db.go:2":    "",
		"store/db.go:Put":  "store/db.go:DB.Put store/db.go:Put",
		"store/db.go:Open": "",
		"Open":             "store/open_b.go:Open",
		"Money":            "src/p/Money.java:Money",
		"p.Money#add":      "src/p/Money.java:Money.add src/p/Money.java:Money.add",
		"area":             "lib/shape.c:area",
		"DGEMM":            "lib/blas.f90:dgemm",
		"AREA":             "",
		"put":              "",
		"Cache.Put":        "",
		"::":               "",
		"12345":            "",
	} {
		var got []string
		for _, s := range g.Find(text) {
			got = append(got, label(s))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s names %q, want %q", text, got, want)
		}
	}

	edited := maps.Clone(texts)
	edited["src/p/Money.java"] = strings.Replace(texts["src/p/Money.java"], "  Money()", "  int cents;\n  Money()", 1)
	later := newGraph(snapshottest.Of(t, edited))
	for i, s := range g.Find("add") {
		if id := graph.ID(s); id <= 0 || id >= 1<<53 || theOne(t, later, fmt.Sprint("symbol_id:", id)) != later.Find("add")[i] {
			t.Errorf("the id %d does not find overload %d after an edit", id, i)
		}
	}
}

func TestWalkFollowsOnlySoMany(t *testing.T) {
	var text strings.Builder
	text.WriteString("package p\n\nfunc leaf() {}\n")
	for i := range graph.MostFollowed + 7 {
		fmt.Fprintf(&text, "func f%d() { leaf() }\n", i)
	}
	g := newGraph(snapshottest.Of(t, map[string]string{"p.go": text.String()}))
	var impact graph.Impact
	direct, err := g.Spread(t.Context(), &impact, g.Find("leaf"), 2)
	if err != nil || len(direct) != graph.MostFollowed+7 || impact.Dropped != 7 {
		t.Errorf("got %d references, %d dropped, and %v", len(direct), impact.Dropped, err)
	}
}

func TestSurveyAgreesWithExactDegrees(t *testing.T) {
	for name, texts := range archives(t, "testdata/*.txtar") {
		snapshot := snapshottest.Of(t, texts)
		survey, err := graph.TakeSurvey(t.Context(), snapshot, graph.Options{Dialects: syntax.Dialects()})
		if err != nil {
			t.Fatal(err)
		}
		g := newGraph(snapshot)
		for _, s := range symbolsOf(slices.Collect(snapshot.Files(""))) {
			references, err := g.References(t.Context(), []index.Symbol{s})
			if got, want := int(survey.Centrality.Symbol(s).Degree), g.Degree(s, references); err != nil || got != want {
				t.Errorf("%s: %s has degree %d in the survey, and %d (%v)", name, label(s), got, want, err)
			}
		}
	}
}

func TestWorkEndsWithItsContext(t *testing.T) {
	snapshot := snapshottest.Of(t, map[string]string{"a.py": "def f(): f()\n"})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	g := newGraph(snapshot)
	_, searchErr := g.References(ctx, g.Find("f"))
	_, surveyErr := graph.TakeSurvey(ctx, snapshot, g.Options)
	if !errors.Is(searchErr, context.Canceled) || !errors.Is(surveyErr, context.Canceled) {
		t.Errorf("got %v and %v", searchErr, surveyErr)
	}
}
