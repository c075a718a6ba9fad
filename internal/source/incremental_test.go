package source_test

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/codenavi/codenavi/internal/source"
	"github.com/codenavi/codenavi/watch"
)

// A mirror keeps a listing current by looking only where a real Watcher and Changed point.
type mirror struct {
	sandbox
	tree    *source.Tree
	watcher *watch.Watcher
	listing listing
}

func newMirror(s sandbox) *mirror {
	watcher, err := watch.New(s.dir, watch.Options{CookieDir: s.path("../run")})
	must(s.t, err)
	s.t.Cleanup(func() { must(s.t, watcher.Close()) })
	m := &mirror{s, s.open(source.Options{}), watcher, listing{}}
	m.rewalk("")
	return m
}

func (m *mirror) rewalk(rel string) {
	maps.DeleteFunc(m.listing, func(path string, _ source.Entry) bool {
		return rel == "" || path == rel || strings.HasPrefix(path, rel+"/")
	})
	must(m.t, m.tree.Walk(context.Background(), rel, func(e source.Entry) error {
		if m.listing[e.Path] = e; e.Dir && !e.Skip.Skipped() {
			m.watcher.Add(m.path(e.Path))
		}
		return nil
	}))
	for _, dir := range m.tree.RuleDirs() {
		m.watcher.Add(dir)
	}
}

func (m *mirror) catchUp() {
	must(m.t, m.watcher.Sync(context.Background()))
	var stale []string
	for _, path := range m.watcher.Take().Paths {
		stale = append(stale, m.tree.Changed(path)...)
		if rel, ok := strings.CutPrefix(path, m.dir+"/"); ok {
			stale = append(stale, rel)
		}
	}
	for _, rel := range stale {
		m.rewalk(rel)
	}
}

func TestIncrementalEqualsFresh(t *testing.T) {
	folder := rapid.SampledFrom([]string{"a", "b", "a/a", "a/b", "b/a", "a/b/a"})
	anyFolder := rapid.OneOf(rapid.Just("."), folder)
	name := rapid.SampledFrom([]string{"x.go", "y.log", "z.go"})
	rules := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"*.log", "a", "/b/", "!a", "!y.log", "a/*", "x.go"}), 0, 3),
		func(rules []string) string { return strings.Join(rules, "\n") })
	base := newSandbox(t)
	rapid.Check(t, func(t *rapid.T) {
		dir, err := os.MkdirTemp(base.dir, "")
		must(t, err)
		s := sandbox{t, dir}.init()
		s.touch("a/x.go", "a/b/y.log", "b/a/x.go")
		s.in(".git/info")
		m := newMirror(s)
		file := func(t *rapid.T) string { return filepath.Join(anyFolder.Draw(t, "folder"), name.Draw(t, "name")) }
		t.Repeat(map[string]func(*rapid.T){
			"write": func(t *rapid.T) { s.write(file(t), rapid.StringN(0, 9, -1).Draw(t, "text")) },
			"save by rename": func(t *rapid.T) {
				rel := file(t)
				s.touch(rel + "~")
				must(t, os.Rename(s.path(rel+"~"), s.path(rel)))
			},
			"remove": func(t *rapid.T) {
				must(t, os.RemoveAll(s.path(rapid.OneOf(folder, rapid.Custom(file)).Draw(t, "path"))))
			},
			"move": func(t *rapid.T) {
				if os.Rename(s.path(folder.Draw(t, "from")), s.path(folder.Draw(t, "to"))) != nil {
					t.Skip("no such move")
				}
			},
			"ignore": func(t *rapid.T) {
				name := rapid.SampledFrom([]string{".gitignore", ".codenaviignore"}).Draw(t, "name")
				s.write(filepath.Join(anyFolder.Draw(t, "folder"), name), rules.Draw(t, "rules"))
			},
			"exclude": func(t *rapid.T) { s.write(".git/info/exclude", rules.Draw(t, "rules")) },
			"track": func(t *rapid.T) {
				rel := file(t)
				s.touch(rel)
				s.in(filepath.Dir(rel)).git("update-index", rapid.SampledFrom([]string{"--add", "--force-remove"}).Draw(t, "how"), filepath.Base(rel))
			},
			"git init": func(t *rapid.T) { s.in(folder.Draw(t, "folder")).init() },
			"un-init":  func(t *rapid.T) { must(t, os.RemoveAll(s.path(folder.Draw(t, "folder")+"/.git"))) },
			"": func(t *rapid.T) {
				if rapid.Bool().Draw(t, "let changes pile up") {
					return
				}
				m.catchUp()
				fresh := s.list()
				equal(t, m.listing.files(), fresh.files()...)
				if !maps.EqualFunc(m.listing, fresh, func(a, b source.Entry) bool { return a.Skip == b.Skip && (a.Dir || a == b) }) {
					t.Fatalf("\nincremental %v\n      fresh %v", m.listing, fresh)
				}
			},
		})
	})
}

func TestBranchSwitchAndNewWorktree(t *testing.T) {
	s := newSandbox(t).init()
	s.touch("old/a.go", "a.log")
	s.commit()
	s.git("switch", "--create", "other")
	s.git("mv", "old", "new")
	s.write(".gitignore", "*.log\n")
	s.commit()
	s.touch("b.log")
	m := newMirror(s)

	s.git("switch", "main")
	s.git("worktree", "add", "inside")
	m.catchUp()
	equal(t, m.listing.files(), "a.log", "b.log", "old/a.go")
	s.git("switch", "other")
	m.catchUp()
	equal(t, m.listing.files(), ".gitignore", "a.log", "new/a.go")
}
