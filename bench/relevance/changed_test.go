package relevance

import (
	"slices"
	"testing"
)

func TestFunctionTally(t *testing.T) {
	changes := Changes{"a.go": {5, 20}, "b.go": {1}}
	for name, tt := range map[string]struct {
		hits []Place
		want FunctionTally
	}{
		"at a hit's start":         {[]Place{{"x.go", 1, 9}, {"a.go", 20, 30}}, FunctionTally{1, 1}},
		"at its end":               {[]Place{{"a.go", 1, 5}}, FunctionTally{1, 1}},
		"only in later hits":       {[]Place{{"a.go", 6, 19}, {"a.go", 1, 5}, {"b.go", 1, 5}}, FunctionTally{1, 0}},
		"a namesake of the file":   {[]Place{{"doc/a.go", 1, 9}}, FunctionTally{}},
		"past the hits that count": {append(slices.Repeat(files("x.go"), Depth), Place{"a.go", 1, 9}), FunctionTally{}},
	} {
		var got FunctionTally
		if got.Add(changes, tt.hits); got != tt.want {
			t.Errorf("%s: got %+v, want %+v", name, got, tt.want)
		}
	}
}
