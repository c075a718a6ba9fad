package search_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/codenavi/codenavi/internal/centrality"
	"github.com/codenavi/codenavi/internal/graph"
	"github.com/codenavi/codenavi/internal/search"
	"github.com/codenavi/codenavi/internal/snapshottest"
	"github.com/codenavi/codenavi/internal/syntax"
)

// mailer returns the files of testdata/ranking.txtar, and its queries by name.
func mailer(t *testing.T) (files, queries map[string]string) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/ranking.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files, queries = map[string]string{}, map[string]string{}
	for _, f := range archive.Files {
		if name, ok := strings.CutPrefix(f.Name, "queries/"); ok {
			queries[name] = string(f.Data)
		} else {
			files[f.Name] = strings.ReplaceAll(string(f.Data), "PAD\n", "#"+strings.Repeat("-", 700)+"\n")
		}
	}
	return files, queries
}

func describe(hit search.Hit) string {
	return strings.TrimSpace(hit.Path + " " + hit.Outline.QualifiedName(hit.Chunk.Symbol, "."))
}

func TestFirstHits(t *testing.T) {
	files, queries := mailer(t)
	scope := scopeOf(snapshottest.Of(t, files), search.Filter{})
	for name, query := range queries {
		t.Run(name, func(t *testing.T) {
			want, text, _ := strings.Cut(query, "\n")
			for _, text := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
				hits := scope.Rank(search.Query{Text: text}, 3)
				if len(hits) > 0 && describe(hits[0]) == want {
					continue
				}
				t.Errorf("%q does not find %s first", text, want)
				for _, hit := range hits {
					t.Log(describe(hit), hit.Signals)
				}
			}
		})
	}
}

func TestSignalsAccountForTheOrder(t *testing.T) {
	files, queries := mailer(t)
	snapshot := snapshottest.Of(t, files)
	embedded(snapshot.Parts()[0].Segment)
	for _, query := range queries {
		_, text, _ := strings.Cut(query, "\n")
		lastSum, lastScore := math.Inf(1), float32(1)
		for _, hit := range scopeOf(snapshot, search.Filter{}).Rank(search.Query{Text: text, Vector: meaning(text)}, 20) {
			var sum float64
			for _, s := range hit.Signals {
				sum += float64(s.Value * s.Weight)
			}
			if !(sum <= lastSum+1e-4 && hit.Score <= lastScore && hit.Score > 0) {
				t.Errorf("%q: %s has the sum %v and the score %v, after %v and %v", text, describe(hit), sum, hit.Score, lastSum, lastScore)
			}
			lastSum, lastScore = sum, hit.Score
		}
	}
}

func TestFilesWithoutVectorsRankAsByKeywords(t *testing.T) {
	files, _ := mailer(t)
	scope := scopeOf(snapshottest.Of(t, files), search.Filter{})
	const text = "send bounced messages again"
	same := func(a, b search.Hit) bool { return describe(a) == describe(b) && a.Score == b.Score }
	if with, without := scope.Rank(search.Query{Text: text, Vector: meaning(text)}, 10), scope.Rank(search.Query{Text: text}, 10); len(with) == 0 || !slices.EqualFunc(with, without, same) {
		t.Errorf("with the query's vector: %v\nwithout: %v", with, without)
	}
}

func TestAliasesFindWhatTheQueryDoesNotSay(t *testing.T) {
	files, _ := mailer(t)
	scope := scopeOf(snapshottest.Of(t, files), search.Filter{})
	if hits := scope.Rank(search.Query{Text: "passphrase"}, 1); len(hits) != 0 {
		t.Errorf("without an alias: %s", describe(hits[0]))
	}
	if hits := scope.Rank(search.Query{Text: "passphrase", Aliases: []string{"password"}}, 1); len(hits) != 1 || describe(hits[0]) != "auth.py check_password" || hits[0].Weak {
		t.Errorf("with one: %v", hits)
	}
}

func TestOneFileCanFillTheLimit(t *testing.T) {
	text := strings.Repeat("def weigh():\n    return '"+strings.Repeat("-", 700)+"'\n\n", 30)
	if hits := scopeOf(snapshottest.Of(t, map[string]string{"scale.py": text}), search.Filter{}).Rank(search.Query{Text: "return it"}, 20); len(hits) != 20 {
		t.Errorf("got %d hits of 20", len(hits))
	}
}

func TestWhatTheMatchesUseComesFirst(t *testing.T) {
	const twin = "def run():\n    return 'refund'\n"
	snapshot := snapshottest.Of(t, map[string]string{
		"a.py": twin, "b.py": twin,
		"tests/test_it.py": "import b\ndef test_refund():\n    b.run()\n",
	})
	survey, err := graph.TakeSurvey(t.Context(), snapshot, graph.Options{Dialects: syntax.Dialects()})
	if err != nil {
		t.Fatal(err)
	}
	for want, scores := range map[string]*centrality.Scores{"a.py run": nil, "b.py run": survey.Centrality} {
		scope := search.NewScope([]search.Codebase{{Snapshot: snapshot, Centrality: scores}}, search.Filter{})
		hit := scope.Rank(search.Query{Text: "refund"}, 1)[0]
		for _, name := range []string{"graph_used", "graph_degree"} {
			has := slices.ContainsFunc(hit.Signals, func(s search.Signal) bool { return s.Name == name })
			if describe(hit) != want || has != (scores != nil) {
				t.Errorf("got %s with %v, want %s, and %s only from a graph", describe(hit), hit.Signals, want, name)
			}
		}
	}
}
