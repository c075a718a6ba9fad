package index_test

import (
	"fmt"
	"math/bits"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/index"
)

// settle merges until nothing is left to merge, and counts the files that it built again.
func settle(t *testing.T, s *index.Snapshot) (settled *index.Snapshot, rebuilt int) {
	t.Helper()
	totals := s.Totals()
	for range 2*len(s.Parts()) + 1 {
		files := s.NextMerge()
		if files == nil {
			return s, rebuilt
		}
		if s, rebuilt = s.Adopt(build(files...)), rebuilt+len(files); s.Totals() != totals {
			t.Fatalf("a merge changed the totals from %+v to %+v", totals, s.Totals())
		}
	}
	t.Fatal("merging does not end")
	return nil, 0
}

func TestMergingKeepsPartsAndWorkLogarithmic(t *testing.T) {
	const edits = 64
	content := fileOf(t, "a.txt", strings.Repeat(" ", 64<<10)).Content
	s, work := new(index.Snapshot), 0
	for n := uint(1); n <= edits; n++ {
		var rebuilt int
		s, rebuilt = settle(t, s.With(build(index.NewFile(fmt.Sprint(n), content))))
		if work += rebuilt; len(s.Parts()) > 2+bits.Len(n) {
			t.Fatalf("%d files are in %d parts", n, len(s.Parts()))
		}
	}
	if work > edits*bits.Len(edits) {
		t.Errorf("%d edits had %d files built again", edits, work)
	}
}

func TestAPartIsRebuiltOnceMostOfItIsDead(t *testing.T) {
	text := strings.Repeat(" ", 64<<10)
	s := new(index.Snapshot).With(build(fileOf(t, "a", text), fileOf(t, "b", text), fileOf(t, "c", text)))
	if _, rebuilt := settle(t, s.Without([]string{"a"})); rebuilt != 0 {
		t.Errorf("with a third dead, %d files were built again", rebuilt)
	}
	if s, _ = settle(t, s.Without([]string{"a", "b"})); s.Parts()[0].Size() != len(text) {
		t.Errorf("with two thirds dead, the part still has %d bytes", s.Parts()[0].Size())
	}
}
