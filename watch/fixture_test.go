package watch

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
)

// patience ends a wait that would otherwise hang. No passing test comes near it.
const patience = 30 * time.Second

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// A tree is a folder on disk and the Watcher of it.
type tree struct {
	*Watcher
	t   testing.TB
	dir string
}

// newTree makes the files in a folder that has a private parent, and watches all its folders.
func newTree(t testing.TB, opts Options, files ...string) *tree {
	t.Helper()
	return treeAt(t, filepath.Join(t.TempDir(), "parent", "root"), files...).open(opts)
}

func treeAt(t testing.TB, dir string, files ...string) *tree {
	t.Helper()
	tr := &tree{t: t, dir: dir}
	tr.mkdir("")
	tr.write(files...)
	return tr
}

func (tr *tree) open(opts Options) *tree {
	tr.t.Helper()
	return tr.adopt(New(tr.dir, opts))
}

func (tr *tree) adopt(w *Watcher, err error) *tree {
	tr.t.Helper()
	must(tr.t, err)
	tr.t.Cleanup(func() { must(tr.t, w.Close()) })
	tr.Watcher = w
	tr.scan(tr.dir)
	return tr
}

func (tr *tree) path(rel string) string { return filepath.Join(tr.dir, rel) }

func (tr *tree) mkdir(rel string) {
	tr.t.Helper()
	must(tr.t, os.MkdirAll(tr.path(rel), 0o755))
}

func (tr *tree) write(rels ...string) {
	tr.t.Helper()
	for _, rel := range rels {
		tr.mkdir(filepath.Dir(rel))
		must(tr.t, os.WriteFile(tr.path(rel), []byte("text\n"), 0o600))
	}
}

func (tr *tree) move(from, to string) {
	tr.t.Helper()
	must(tr.t, os.Rename(tr.path(from), tr.path(to)))
}

func (tr *tree) remove(rel string) {
	tr.t.Helper()
	must(tr.t, os.RemoveAll(tr.path(rel)))
}

// scan does a caller's duty for a dirty path: it adds each folder, and then lists it.
func (tr *tree) scan(path string) {
	tr.t.Helper()
	must(tr.t, filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			tr.Add(path)
		}
		return nil
	}))
}

func (tr *tree) sync() {
	tr.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	must(tr.t, tr.Sync(ctx))
}

func (tr *tree) awaitDue() {
	tr.t.Helper()
	select {
	case <-tr.Due():
	case <-time.After(patience):
		tr.t.Fatalf("nothing came due")
	}
}

// expect checks that exactly these paths changed, and scans them.
func (tr *tree) expect(rels ...string) {
	tr.t.Helper()
	var want []string
	for _, rel := range rels {
		want = append(want, tr.path(rel))
	}
	tr.sync()
	if got := tr.Take(); got.Rescan || !slices.Equal(got.Paths, want) {
		tr.t.Fatalf("\n got %+v\nwant %v", got, want)
	}
	for _, path := range want {
		tr.scan(path)
	}
}

func (tr *tree) expectRescan() {
	tr.t.Helper()
	tr.sync()
	if got := tr.Take(); !got.Rescan || len(got.Paths) > 0 {
		tr.t.Fatalf("got %d paths and no rescan", len(got.Paths))
	}
	tr.scan(tr.dir)
}

// expectWatches checks the kernel's count of this process's watches, the cookie's among them.
func expectWatches(t testing.TB, want int) {
	t.Helper()
	files, err := filepath.Glob("/proc/self/fdinfo/*")
	must(t, err)
	got := 0
	for _, file := range files {
		if info, err := os.ReadFile(file); err == nil { // the listing's own descriptor is gone
			got += strings.Count(string(info), "inotify wd:")
		}
	}
	if got != want {
		t.Fatalf("the kernel holds %d watches, want %d", got, want)
	}
}
