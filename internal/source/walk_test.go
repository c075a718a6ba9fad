package source_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/source"
)

func TestOwnRulesApplyToTrackedFiles(t *testing.T) {
	s := newSandbox(t).init()
	s.write(".gitignore", "*.log\n")
	s.write(".codenaviignore", "*.snap\n!a.log\n")
	s.write("app/.codenaviignore", "!keep.snap\n!x.sql\n")
	s.touch("a.snap", "a.log", "app/keep.snap", "app/x.sql", "app/docs/a.md", "docs/a.md", "schema.sql")
	s.commit()
	s.in("nested").init().touch("a.snap")

	found := walk(t, s.open(source.Options{Exclude: []string{"./docs/", "*.sql", "!schema.sql", ".*ignore"}}), "")
	equal(t, found.files(), "app/docs/a.md", "app/keep.snap", "schema.sql")
	found.skips(t, "nested/a.snap", source.Excluded, ".codenaviignore:1: *.snap")
	found.skips(t, "app/x.sql", source.Excluded, "exclude:2: *.sql")
	found.skips(t, "a.log", source.Ignored, "*.log")
}

func TestIgnoreFilesAsEditorsSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"BOM and CRLF":     "\uFEFF*.log\r\nout/\r\n",
		"UTF-16":           utf16LE("*.log\r\nout/\r\n"),
		"no final newline": "*.log\nout/",
		"stray spaces":     "# notes\n\n*.log  \nout/ \n",
	} {
		for _, file := range []string{".gitignore", ".codenaviignore"} {
			t.Run(name+" "+file, func(t *testing.T) {
				s := newSandbox(t)
				s.write(file, text)
				s.touch("a.go", "a.log", "out/a.go")
				equal(t, s.list().files(), file, "a.go")
			})
		}
	}
}

func TestIgnoredFoldersAreNotEntered(t *testing.T) {
	s := newSandbox(t).init()
	s.write(".gitignore", "cache/\n")
	for i := range 50 {
		s.in(fmt.Sprint("src", i))
		s.in(fmt.Sprint("cache/", i, "/deep"))
	}
	if found := s.list(); len(found) != 53 {
		t.Errorf("visited %d entries, want the root, .gitignore, cache and 50 folders", len(found))
	}
}

func TestWalkOfOnePath(t *testing.T) {
	s := newSandbox(t).init()
	s.write(".gitignore", "out\n*.log\n")
	s.touch("a/b/c.go", "a/b/c.log", "a/d.go", "out/e.go", "../outside.go")
	must(t, os.Symlink("a", s.path("link")))
	tree := s.open(source.Options{})
	equal(t, walk(t, tree, "a/b").files(), "a/b/c.go")
	equal(t, walk(t, tree, "a/d.go").files(), "a/d.go")
	walk(t, tree, "out").skips(t, "out", source.Ignored, "out")
	for _, rel := range []string{"gone", "gone/x", "a/d.go/x", "out/e.go", ".git", ".git/HEAD", "link/d.go", "../outside.go", "/a"} {
		if found := walk(t, tree, rel); len(found) > 0 {
			t.Errorf("Walk(%q) visited %v", rel, found)
		}
	}
}

func TestFolderIsVisitedBeforeItIsRead(t *testing.T) {
	s := newSandbox(t)
	s.touch("a/old.log", "a/vanishes.go")
	var files []string
	must(t, s.open(source.Options{}).Walk(t.Context(), "", func(e source.Entry) error {
		switch e.Path {
		case "a":
			s.write("a/.gitignore", "*.log\n")
			s.touch("a/new.go")
		case "a/new.go":
			must(t, os.Remove(s.path("a/vanishes.go")))
		}
		if !e.Dir && !e.Skip.Skipped() {
			files = append(files, e.Path)
		}
		return nil
	}))
	equal(t, files, "a/.gitignore", "a/new.go")
}

func TestWalkStops(t *testing.T) {
	s := newSandbox(t)
	s.touch("a/1", "a/2", "b")
	stop := errors.New("stop")
	for _, want := range []error{stop, context.Canceled} {
		ctx, cancel := context.WithCancel(t.Context())
		var last string
		err := s.open(source.Options{}).Walk(ctx, "", func(e source.Entry) error {
			if last = e.Path; last != "a/1" {
				return nil
			} else if errors.Is(want, stop) {
				return stop
			}
			cancel()
			return nil
		})
		cancel()
		if !errors.Is(err, want) || last != "a/1" {
			t.Errorf("stopped at %s with %v, want a/1 and %v", last, err, want)
		}
	}
}

func TestVanishedRootIsNotAnEmptyOne(t *testing.T) {
	s := newSandbox(t)
	s.touch("a.go")
	tree := s.open(source.Options{})
	if tree.Moved() {
		t.Fatal("Moved before any change")
	}
	must(t, os.RemoveAll(s.dir))
	if err := tree.Walk(t.Context(), "", func(source.Entry) error { return nil }); err == nil || !tree.Moved() {
		t.Errorf("Walk gave %v and Moved %t", err, tree.Moved())
	}
	s.touch("a.go")
	if !tree.Moved() {
		t.Error("another folder passes for the root")
	}
}

func TestOpenNamesTheRemedy(t *testing.T) {
	s := newSandbox(t)
	s.touch("file")
	for _, test := range []struct {
		root string
		opts source.Options
		want string
	}{
		{root: "missing", want: "create the folder"},
		{root: "file", want: "name the folder"},
		{opts: source.Options{Encoding: "klingon"}, want: "latin1"},
		{opts: source.Options{Exclude: []string{"[abc"}}, want: "not closed"},
		{opts: source.Options{Exclude: []string{`out\`}}, want: "separated by /"},
		{opts: source.Options{Exclude: []string{"a\nb"}}, want: "by itself"},
		{opts: source.Options{MaxFileSize: -1}, want: "0 for the default"},
		{opts: source.Options{MaxLineLength: -1}, want: "0 for the default"},
	} {
		if _, err := source.Open(s.path(test.root), test.opts); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("Open(%q, %+v) gave %v, want %q", test.root, test.opts, err, test.want)
		}
	}
}
