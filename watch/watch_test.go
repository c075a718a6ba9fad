package watch

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestChangesAreReported(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*tree)
		want   []string
	}{
		"nothing":          {func(*tree) {}, nil},
		"a read":           {func(tr *tree) { _, err := os.ReadFile(tr.path("a/x.go")); must(tr.t, err) }, nil},
		"writes":           {func(tr *tree) { tr.write("top.go", "a/b/y.go", "top.go") }, []string{"a/b/y.go", "top.go"}},
		"odd names":        {func(tr *tree) { tr.write("a/日本 語\n", "caf\xe9") }, []string{"a/日本 語\n", "caf\xe9"}},
		"a save by rename": {func(tr *tree) { tr.write("a/x.go~"); tr.move("a/x.go~", "a/x.go") }, []string{"a/x.go", "a/x.go~"}},
		"a truncation":     {func(tr *tree) { must(tr.t, os.Truncate(tr.path("top.go"), 0)) }, []string{"top.go"}},
		"a new mode":       {func(tr *tree) { must(tr.t, os.Chmod(tr.path("top.go"), 0)) }, []string{"top.go"}},
		"new times": {
			func(tr *tree) { must(tr.t, os.Chtimes(tr.path("top.go"), time.Unix(1, 0), time.Unix(1, 0))) }, []string{"top.go"},
		},
		"a file removed":      {func(tr *tree) { tr.remove("a/x.go") }, []string{"a/x.go"}},
		"a folder removed":    {func(tr *tree) { tr.remove("a") }, []string{"a"}},
		"mkdir -p and a file": {func(tr *tree) { tr.write("x/y/z/new.go") }, []string{"x"}},
		"a move and an edit":  {func(tr *tree) { tr.move("a", "c"); tr.write("c/b/y.go") }, []string{"a", "c"}},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTree(t, Options{}, "top.go", "a/x.go", "a/b/y.go")
			test.change(tr)
			if tr.sync(); tr.Pending() != (test.want != nil) {
				t.Errorf("Pending is %t", tr.Pending())
			}
			tr.expect(test.want...)
			tr.expect()
		})
	}
}

func TestChangesComeDueWithoutSync(t *testing.T) {
	tr := newTree(t, Options{})
	for _, name := range []string{"a", "b"} {
		tr.mkdir(name)
		tr.awaitDue()
		if got := tr.Take().Paths; len(got) != 1 || got[0] != tr.path(name) {
			t.Fatalf("got %q, want %s", got, name)
		}
	}
}

func TestFoldersReportUnderTheirPresentNames(t *testing.T) {
	for name, test := range map[string]struct {
		change  func(*tree)
		dirty   []string
		file    string
		folders int
	}{
		"made":         {func(tr *tree) { tr.write("x/y/z/f") }, []string{"x"}, "x/y/z/f", 7},
		"moved":        {func(tr *tree) { tr.move("a", "c/d") }, []string{"a", "c/d"}, "c/d/b/f", 4},
		"moved twice":  {func(tr *tree) { tr.move("a", "d"); tr.move("d", "a") }, []string{"a", "d"}, "a/b/f", 4},
		"moved in":     {func(tr *tree) { tr.write("../x/y/f"); tr.move("../x", "x") }, []string{"x"}, "x/y/f", 6},
		"moved out":    {func(tr *tree) { tr.move("a", "../a") }, []string{"a"}, "c/f", 2},
		"swapped":      {func(tr *tree) { tr.move("a", "t"); tr.move("c", "a"); tr.move("t", "c") }, []string{"a", "c", "t"}, "c/b/f", 4},
		"made again":   {func(tr *tree) { tr.remove("a"); tr.write("a/b/f") }, []string{"a"}, "a/b/f", 4},
		"moved, ended": {func(tr *tree) { tr.move("a", "d"); tr.remove("d") }, []string{"a", "d"}, "c/f", 2},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTree(t, Options{}, "a/b/f", "c/f")
			test.change(tr)
			tr.expect(test.dirty...)
			tr.write(test.file)
			tr.expect(test.file)
			expectWatches(t, test.folders+1)
		})
	}
}

// A walk can meet a folder under its new name before the move has been taken.
func TestFolderAddedBeforeItsMoveIsTaken(t *testing.T) {
	tr := newTree(t, Options{}, "a/b/f")
	tr.mkdir("c") // not watched yet, so it does not report the arrival
	tr.sync()
	tr.Take()
	tr.move("a/b", "c/b")
	tr.scan(tr.path("c"))
	tr.expect("a/b")
	tr.write("c/b/f")
	tr.expect("c/b/f")
}

func TestOnlyAddedFoldersAreWatched(t *testing.T) {
	tr := newTree(t, Options{}, "a/b/f", "ab/f", "../rules/f", "../linked/f")
	must(t, os.Symlink("../linked", tr.path("link")))
	tr.expect("link")
	for _, rel := range []string{"link", "missing", "ab/f", "ab", "../rules"} {
		tr.Add(tr.path(rel))
	}
	tr.Remove(tr.path("a"))
	tr.write("a/f", "a/b/f", "ab/f", "../rules/f", "../linked/f")
	tr.expect("ab/f", "../rules/f")
	expectWatches(t, 4)
}

func TestNewNeedsAFolder(t *testing.T) {
	tr := treeAt(t, t.TempDir(), "file")
	for rel, want := range map[string]error{"missing": fs.ErrNotExist, "file": syscall.ENOTDIR} {
		if _, err := New(tr.path(rel), Options{}); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", rel, err, want)
		}
	}
	if _, err := New(".", Options{}); err == nil || !strings.Contains(err.Error(), "absolute") {
		t.Errorf("a relative path gave %v", err)
	}
}

func TestClosedWatcher(t *testing.T) {
	tr := newTree(t, Options{}, "a/f")
	must(t, tr.Close())
	tr.Add(tr.path("a"))
	tr.Remove(tr.path("a"))
	tr.remove("")
	if err := tr.Sync(t.Context()); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("Sync gave %v", err)
	}
	if got := tr.Take(); got.Rescan || len(got.Paths) > 0 {
		t.Errorf("Take gave %+v", got)
	}
	expectWatches(t, 0)
}

// With no timer set, only the kernel can wake the Watcher's goroutines.
func TestIdleWatcherHasNoTimer(t *testing.T) {
	tr := newTree(t, Options{Quiet: time.Hour, Ceiling: time.Hour})
	tr.write("f")
	tr.expect("f")
	tr.sync()
	if tr.pending.debounce.Stop() || tr.pending.poller != nil {
		t.Error("a timer is set")
	}
}
