package fit

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/bench/relevance"
	"github.com/codenavi/codenavi/internal/api"
)

const usualL2 = 1e-4

// A world draws hits with random values, and draws each query's target from the softmax under its true weights.
type world struct {
	signals            []Signal
	truth              Weights
	files, hitsPerFile int
}

func (w world) draw(tb testing.TB, s *Sample, origin Origin, queries int) {
	random := rand.New(rand.NewPCG(1, uint64(len(s.answers))))
	for range queries {
		var (
			rows   []api.SearchRow
			target string
			top    = math.Inf(-1)
		)
		for f := range w.files {
			// The best of the scores plus Gumbel noise is a draw from their softmax.
			noise := -math.Log(random.ExpFloat64())
			for range w.hitsPerFile {
				row, score := api.SearchRow{Hit: api.Hit{File: fmt.Sprint("f", f)}}, noise
				for i, signal := range w.signals {
					value := random.Float64()
					row.Signals = append(row.Signals, api.Signal{Name: signal.Name, Value: value, Weight: signal.Weight, Fixed: signal.Fixed})
					score += value * w.truth[i]
				}
				if rows = append(rows, row); score > top {
					target, top = row.File, score
				}
			}
		}
		add(tb, s, origin, []string{target}, rows...)
	}
}

func add(tb testing.TB, s *Sample, origin Origin, targets []string, rows ...api.SearchRow) {
	tb.Helper()
	var query relevance.Query
	for _, target := range targets {
		query.Relevant = append(query.Relevant, relevance.Place{Path: target})
	}
	if err := s.Add(origin, query, rows); err != nil {
		tb.Fatal(err)
	}
}

func row(file string, line int, signals ...api.Signal) api.SearchRow {
	return api.SearchRow{Hit: api.Hit{File: file, LineStart: line, LineEnd: line}, Signals: signals}
}

func study(tb testing.TB, s *Sample) *Study {
	tb.Helper()
	study, err := s.Study(usualL2)
	if err != nil {
		tb.Fatal(err)
	}
	return study
}

func TestStudyFindsTrueWeights(t *testing.T) {
	w := world{
		signals: []Signal{{"strong", 1, false}, {"penalty", -0.1, false}, {"noise", 3, false}, {"judged", 2, true}, {"unsigned", 0, false}},
		truth:   Weights{6, -3, 0, 2, -1}, files: 8, hitsPerFile: 2,
	}
	var s Sample
	for repo := range 6 {
		w.draw(t, &s, Origin{Set: "labels", Repo: fmt.Sprint(repo), Weight: 1}, 400)
	}
	got := study(t, &s)
	if !slices.EqualFunc(got.Weights, w.truth, func(a, b float64) bool { return math.Abs(a-b) < 0.3 }) || got.Weights[3] != 2 {
		t.Errorf("got %.2f, want about %v", got.Weights, w.truth)
	}
	score := func(m Model) float64 { return s.Score(m).NDCG["labels"].Mean() }
	best := score(w.truth.Everywhere())
	for name, tt := range map[string]struct {
		model     Model
		near, far float64 // below the best
	}{
		"current":         {s.Current().Everywhere(), 0.1, 1},
		"cross-validated": {got.CrossValidated(), -0.01, 0.01},
		"without noise":   {got.CrossValidated(2), -0.01, 0.01},
		"without strong":  {got.CrossValidated(0), 0.1, 1},
		"strong zeroed":   {got.CrossValidated().Without(0), 0.1, 1},
	} {
		if gap := best - score(tt.model); gap < tt.near || gap > tt.far {
			t.Errorf("%s is %.3f below the true weights, want %v to %v", name, gap, tt.near, tt.far)
		}
	}
}

func TestWeightsKeepTheirSigns(t *testing.T) {
	w := world{signals: []Signal{{"boost", 1, false}, {"penalty", -1, false}, {"judged", 1, true}}, truth: Weights{-3, 3, 5}, files: 5, hitsPerFile: 1}
	var s Sample
	w.draw(t, &s, Origin{Repo: "a", Weight: 1}, 100)
	w.draw(t, &s, Origin{Repo: "b", Weight: 1}, 100)
	if got, want := study(t, &s).Weights, (Weights{0, 0, 1}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFoldsDoNotSeeTheirOwnRepositories(t *testing.T) {
	signals := []Signal{{"first", 1, false}, {"second", 1, false}}
	var s Sample
	world{signals, Weights{5, -5}, 5, 1}.draw(t, &s, Origin{Set: "labels", Repo: "a", Weight: 1}, 50)
	world{signals, Weights{5, -5}, 5, 1}.draw(t, &s, Origin{Set: "commits", Repo: "a", Weight: 1}, 50)
	world{signals, Weights{-5, 5}, 5, 1}.draw(t, &s, Origin{Set: "labels", Repo: "b", Weight: 1}, 100)
	world{signals, Weights{5, 5}, 5, 1}.draw(t, &s, Origin{Set: "guard", Repo: "c"}, 500)
	model := study(t, &s).CrossValidated()
	if a, b := model("a"), model("b"); a[0] != 0 || a[1] < 1 || b[0] < 1 || b[1] != 0 {
		t.Errorf("a is scored with %.2f and b with %.2f; want each with the other's weights", a, b)
	}
}

func TestOrderCountsRepeatsAgain(t *testing.T) {
	value := func(name string, v float64) api.Signal { return api.Signal{Name: name, Value: v, Weight: 1} }
	repeat := api.Signal{Name: repeatSignal, Value: 1, Weight: -2, Fixed: true}
	var s Sample
	add(t, &s, Origin{}, []string{"a"},
		row("a", 1, value("x", 5), value("y", 1)), row("b", 1, value("x", 4), value("y", 1)), row("a", 2, value("x", 3), value("y", 2.5), repeat))
	for want, w := range map[string]Weights{
		"[a:1-1 b:1-1 a:2-2]": s.Current(),
		"[a:2-2 b:1-1 a:1-1]": {0.1, 1, -2},
		"[a:1-1 a:2-2 b:1-1]": s.Current().Without(2),
	} {
		if got := fmt.Sprint(s.order(&s.answers[0].files, w)); got != want {
			t.Errorf("under %v: got %s, want %s", w, got, want)
		}
	}
}

func TestLoss(t *testing.T) {
	x := func(v float64) api.Signal { return api.Signal{Name: "x", Value: v, Weight: 1} }
	var s Sample
	add(t, &s, Origin{Weight: 2}, []string{"src/a", "b", "absent"},
		row("a", 1, x(1)), row("b", 1, x(2)), row("c", 1), row("a", 2, x(3), api.Signal{Name: repeatSignal, Value: 1, Weight: -9}))
	at := func(weight float64) surface { return survey([]*list{&s.answers[0].files}, Weights{weight, 0}, 0.5) }
	const step = 1e-6
	for name, pair := range map[string][2]float64{
		"loss":      {at(1).loss, math.Log(math.Exp(3)+math.Exp(2)+1) - (3+2)/2.0 + 0.5/2},
		"gradient":  {at(1).gradient[0], (at(1+step).loss - at(1).loss) / step},
		"curvature": {at(1).curvature[0][0], (at(1 + step).gradient[0] - at(1).gradient[0]) / step},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-4 {
			t.Errorf("the %s is %v, want %v", name, pair[0], pair[1])
		}
	}
}

// Where queries disagree, the odds that a fit gives are those of their weights.
func TestQueriesCountByWeight(t *testing.T) {
	x := api.Signal{Name: "x", Value: 1}
	var s Sample
	add(t, &s, Origin{Repo: "labelled", Weight: 2}, []string{"a"}, row("a", 1, x), row("b", 1))
	located := relevance.Query{Relevant: []relevance.Place{{Path: "a"}}, Changed: relevance.Changes{"a": {2}}}
	if err := s.Add(Origin{Repo: "located", Weight: 1}, located, nil, []api.SearchRow{row("a", 1, x), row("a", 2)}); err != nil {
		t.Fatal(err)
	}
	if got, want := study(t, &s).Weights[0], math.Log(2/0.7); math.Abs(got-want) > 0.02 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestStudyLearnsWhichChunk(t *testing.T) {
	ofFile, wrong, right := api.Signal{Name: "file", Value: 1, Weight: 1}, api.Signal{Name: "wrong", Value: 1, Weight: 2}, api.Signal{Name: "right", Value: 1, Weight: 1}
	query := relevance.Query{Relevant: []relevance.Place{{Path: "a"}, {Path: "b"}}, Changed: relevance.Changes{"a": {2}, "b": {9}}}
	a, b := []api.SearchRow{row("a", 1, ofFile, wrong), row("a", 2, ofFile, right)}, []api.SearchRow{row("b", 1, ofFile)}
	var s Sample
	for _, repo := range []string{"one", "two"} {
		if err := s.Add(Origin{Repo: repo, Weight: 1}, query, a[:1], b, a); err != nil {
			t.Fatal(err)
		}
	}
	fitted := study(t, &s)
	before, after := s.Score(s.Current().Everywhere()).Function, s.Score(fitted.CrossValidated()).Function
	if before != (relevance.FunctionTally{Reached: 2}) || after != (relevance.FunctionTally{Reached: 2, Right: 2}) || fitted.Located != 2 {
		t.Errorf("from %d located queries, %+v became %+v; want 2, and none right becoming both", fitted.Located, before, after)
	}
}

func TestUnfitSamples(t *testing.T) {
	var s Sample
	for _, step := range []struct{ repo, want string }{{"one", "two repositories"}, {"two", "no signals"}} {
		add(t, &s, Origin{Repo: step.repo, Weight: 1}, []string{"a"}, row("a", 1))
		if _, err := s.Study(usualL2); err == nil || !strings.Contains(err.Error(), step.want) {
			t.Errorf("got %v, want %q", err, step.want)
		}
	}
	rows := []api.SearchRow{row("a", 1, api.Signal{Name: "x", Weight: 1}), row("b", 1, api.Signal{Name: "x", Weight: 2})}
	if err := s.Add(Origin{}, relevance.Query{}, rows); err == nil || !strings.Contains(err.Error(), `"x" has the weights 1 and 2`) {
		t.Errorf("a signal with two weights gave %v", err)
	}
}

// BenchmarkAblation does the work of one report on 2,000 queries of 100 hits and 25 signals.
func BenchmarkAblation(b *testing.B) {
	w := world{files: 50, hitsPerFile: 2}
	for i := range 25 {
		w.signals, w.truth = append(w.signals, Signal{Name: fmt.Sprint(i), Weight: 1}), append(w.truth, float64(i%5))
	}
	var s Sample
	for repo := range 25 {
		w.draw(b, &s, Origin{Repo: fmt.Sprint(repo), Weight: 1}, 80)
	}
	for b.Loop() {
		fitted := study(b, &s)
		for i := range s.Signals {
			s.Score(fitted.CrossValidated(i))
		}
	}
}
