package index_test

import (
	"maps"
	"testing"

	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/language"
)

func TestCensusCountsOnlyLiveFiles(t *testing.T) {
	unparsed := fileOf(t, "c.go", "package c")
	unparsed.Fallback = "the parser crashed"
	s := new(index.Snapshot).With(build(fileOf(t, "a.go", "package a"), fileOf(t, "b.go", "package b"), unparsed, fileOf(t, "d.py", "d = 1")))
	s = s.With(build(fileOf(t, "a.go", "package aa"))).Without([]string{"d.py"})

	want := map[index.Sort]int{{Language: language.Go}: 2, {Language: language.Go, Unparsed: true}: 1}
	if got := s.Census(); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
