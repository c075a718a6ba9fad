package relevance

import (
	"math"
	"slices"
	"testing"
)

func files(paths ...string) []Place {
	var places []Place
	for _, path := range paths {
		places = append(places, Place{Path: path})
	}
	return places
}

func TestMatches(t *testing.T) {
	for _, tt := range []struct {
		hit, target Place
		want        bool
	}{
		{Place{"a/b.go", 1, 9}, Place{Path: "a/b.go"}, true},
		{Place{"b.go", 1, 9}, Place{Path: "src/a/b.go"}, true},
		{Place{"src/a/b.go", 1, 9}, Place{Path: "a/b.go"}, true},
		{Place{"ab.go", 1, 9}, Place{Path: "b.go"}, false},
		{Place{"x/b.go", 1, 9}, Place{Path: "a/b.go"}, false},
		{Place{"b.go", 1, 9}, Place{"b.go", 9, 20}, true},
		{Place{"b.go", 20, 30}, Place{"b.go", 9, 20}, true},
		{Place{"b.go", 1, 8}, Place{"b.go", 9, 20}, false},
		{Place{"b.go", 21, 30}, Place{"b.go", 9, 20}, false},
	} {
		if got := Matches(tt.hit, tt.target); got != tt.want {
			t.Errorf("Matches(%v, %v) = %t", tt.hit, tt.target, got)
		}
	}
}

func TestNDCG(t *testing.T) {
	const second, third, tenth = 0.630930, 0.5, 0.289065
	one, two := Query{Relevant: files("a")}, Query{Relevant: files("a"), Secondary: files("b")}
	eleven := files("a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k")
	for name, tt := range map[string]struct {
		query Query
		hits  []Place
		want  float64
	}{
		"first":                          {one, files("a", "x"), 1},
		"second":                         {one, files("x", "a"), second},
		"changed lines do not matter":    {Query{Relevant: files("a"), Changed: Changes{"a": {9}}}, []Place{{"a", 1, 2}}, 1},
		"no hits":                        {one, nil, 0},
		"tenth":                          {one, append(slices.Repeat(files("x"), 9), files("a")...), tenth},
		"eleventh":                       {one, append(slices.Repeat(files("x"), 10), files("a")...), 0},
		"a secondary target gains 1":     {two, files("b", "a"), 1},
		"a target is missed":             {two, files("a"), 1 / (1 + second)},
		"a further chunk uses a place":   {two, files("a", "a", "b"), (1 + third) / (1 + second)},
		"more targets than places":       {Query{Relevant: eleven}, eleven, 1},
		"a hit on two targets gains one": {Query{Relevant: []Place{{"a", 1, 2}, {"a", 3, 4}}}, []Place{{"a", 1, 4}}, 1 / (1 + second)},
	} {
		if got := tt.query.NDCG(tt.hits); math.Abs(got-tt.want) > 1e-5 {
			t.Errorf("%s: got %v, want %v", name, got, tt.want)
		}
	}
}

func TestMeanWeighsRepositoriesEqually(t *testing.T) {
	if got := (Scores{"large": {1, 1, 1, 0}, "small": {0.25}}).Mean(); got != 0.5 {
		t.Errorf("got %v, want 0.5", got)
	}
}
