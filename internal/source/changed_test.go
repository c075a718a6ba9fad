package source_test

import (
	"os"
	"testing"

	"github.com/codenavi/codenavi/internal/source"
)

func TestChangedNamesWhatToWalkAgain(t *testing.T) {
	write := func(rel, text string) func(sandbox) { return func(s sandbox) { s.write(rel, text) } }
	git := func(args ...string) func(sandbox) { return func(s sandbox) { s.git(args...) } }
	for name, test := range map[string]struct {
		change func(sandbox)
		path   string
		want   []string
	}{
		"a source file":           {write("app/a.go", "edited"), "app/a.go", nil},
		"the root's ignore file":  {write(".gitignore", "app\n"), ".gitignore", []string{""}},
		"a new ignore file":       {write("app/.gitignore", "*.go\n"), "app/.gitignore", []string{"app"}},
		"a .codenaviignore":       {write("app/.codenaviignore", "*.go\n"), "app/.codenaviignore", []string{"app"}},
		"a folder":                {write("app/.gitignore", "*.go\n"), "app", []string{"app"}},
		"info/exclude":            {write(".git/info/exclude", "a.go\n"), ".git/info", []string{""}},
		"the global file":         {write("../home/.config/git/ignore", "a.go\n"), "../home/.config/git/ignore", []string{""}},
		"a setting that matters":  {git("config", "core.ignoreCase", "true"), ".git/config", []string{""}},
		"another setting":         {git("config", "color.ui", "never"), ".git/config", nil},
		"git add":                 {git("add", "app/a.go"), ".git/index", nil},
		"git add -f":              {git("add", "-f", "app/a.log"), ".git/index", []string{"app/a.log"}},
		"git add -f, in a folder": {git("add", "-f", "out/deep/a.js"), ".git/index", []string{"out"}},
		"git rm --cached":         {git("rm", "--cached", "tracked.log"), ".git/index", []string{"tracked.log"}},
		"git init":                {git("init", "app"), "app/.git", []string{"app"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t).init()
			s.write(".gitignore", "*.log\nout/\n")
			s.touch("app/a.go", "app/a.log", "out/deep/a.js", "out/b.js", "tracked.log")
			s.git("add", "-f", "tracked.log")
			tree := s.open(source.Options{})
			before := walk(t, tree, "")

			test.change(s)
			equal(t, tree.Changed(s.path(test.path)), test.want...)
			// Read must follow the new rules at once, without a walk.
			now := s.list()
			for _, path := range append(before.files(), now.files()...) {
				entry, listed := now[path]
				if skip := read(t, tree, path).Skip; skip.Skipped() != (!listed || entry.Skip.Skipped()) {
					t.Errorf("%s has the skip %q", path, skip)
				}
			}
		})
	}
}

func TestRuleDirsAndChangesThroughALinkedRoot(t *testing.T) {
	s := newSandbox(t).init()
	s.touch("app/a.go")
	link := sandbox{t, s.path("../link")}
	must(t, os.Symlink(s.path("app"), link.dir))
	tree := link.open(source.Options{})
	equal(t, walk(t, tree, "").files(), "a.go")
	equal(t, tree.RuleDirs(), s.path("../home/.config/git"), s.dir, s.path(".git"), s.path(".git/info"))

	for _, path := range []string{s.path(".gitignore"), link.path(".gitignore")} {
		must(t, os.WriteFile(path, []byte("a.go\n"), 0o600))
		equal(t, tree.Changed(path), "")
		walk(t, tree, "").skips(t, "a.go", source.Ignored, "a.go")
	}
}

func TestForgetDropsRulesThatChangedUnseen(t *testing.T) {
	s := newSandbox(t).init()
	s.touch("a.go")
	tree := s.open(source.Options{})
	equal(t, walk(t, tree, "").files(), "a.go")
	s.write(".git/info/exclude", "a.go\n")
	tree.Forget()
	equal(t, walk(t, tree, "").files())
}
