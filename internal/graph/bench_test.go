package graph_test

import (
	"cmp"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/codenavi/codenavi/internal/graph"
	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/syntax"
)

// benchmarked returns the codebase that -folder names, or else this module's own code.
func benchmarked(b *testing.B) *index.Snapshot { return snapshotOf(b, cmp.Or(*folder, "..")) }

// BenchmarkImpact asks a new graph about each of some functions of the source, and reports the median.
func BenchmarkImpact(b *testing.B) {
	snapshot := benchmarked(b)
	files := slices.SortedFunc(snapshot.Files(""), func(a, b *index.File) int { return strings.Compare(a.Path, b.Path) })
	functions := slices.DeleteFunc(symbolsOf(files), func(s index.Symbol) bool { return s.Role != index.Source || !s.Declaration().Kind.IsCallable() })
	for depth, name := range []string{"one hop", "two hops"} {
		b.Run(name, func(b *testing.B) {
			var times []time.Duration
			for random := rand.New(rand.NewPCG(1, 1)); b.Loop(); {
				started, s := time.Now(), functions[random.IntN(len(functions))]
				if _, err := newGraph(snapshot).Spread(b.Context(), &graph.Impact{}, []index.Symbol{s}, depth+1); err != nil {
					b.Fatal(err)
				}
				times = append(times, time.Since(started))
			}
			slices.Sort(times)
			b.ReportMetric(float64(times[len(times)/2].Microseconds())/1000, "median-ms")
		})
	}
}

func BenchmarkSurvey(b *testing.B) {
	snapshot := benchmarked(b)
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / (1 << 20)
	}
	var survey graph.Survey
	var err error
	before := heap()
	for b.Loop() {
		if survey, err = graph.TakeSurvey(b.Context(), snapshot, graph.Options{Dialects: syntax.Dialects()}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(heap()-before, "kept-MB")
	runtime.KeepAlive(survey)
}
