package source_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/source"
)

func TestEverySourceOfIgnoreRules(t *testing.T) {
	s := newSandbox(t).init()
	s.write(".gitignore", "plugins/*\n!plugins/mine\n.*/\n*.log\n!wanted.swp\n")
	s.write("app/.gitignore", "/out\n!keep.log\n")
	s.write(".git/info/exclude", "scratch\n!mine.bak\n")
	s.write("../home/.config/git/ignore", "*.swp\n*.bak\n")
	s.touch("plugins/mine/a.go", "plugins/theirs/a.go", "plugins/theirs/patched.go", ".idea/x.xml", "app/out/a.js", "app/src/out/a.js", "out/a.js",
		"app/keep.log", "keep.log", "tracked.log", "scratch/a.go", "a.swp", "wanted.swp", "mine.bak", "deploy/a.go", "build/a.go", "node_modules/a.js")
	s.git("add", "--force", "tracked.log", "plugins/theirs/patched.go")

	found := s.agreesWithGit()
	equal(t, found.files(), ".gitignore", "app/.gitignore", "app/keep.log", "app/src/out/a.js", "build/a.go", "deploy/a.go", "mine.bak",
		"node_modules/a.js", "out/a.js", "plugins/mine/a.go", "plugins/theirs/patched.go", "tracked.log", "wanted.swp")
	found.skips(t, "plugins/theirs/a.go", source.Ignored, ".gitignore:1: plugins/*")
	found.skips(t, "app/out", source.Ignored, "app/.gitignore:1: /out")
	found.skips(t, "scratch", source.Ignored, ".git/info/exclude:1: scratch")
	found.skips(t, "a.swp", source.Ignored, s.path("../home/.config/git/ignore")+":1: *.swp")
}

func TestGitConfiguration(t *testing.T) {
	const points = "[core]\nexcludesFile = ~/rules\n"
	for name, test := range map[string]struct {
		user, repository string
		ignored          bool
	}{
		"the user's":              {user: points, ignored: true},
		"as Windows saves it":     {user: "\uFEFF; note\r\n[Core] EXCLUDESFILE = \"~/rules\" # note\r\n", ignored: true},
		"a continued line":        {user: "[core]\nexcludesFile = ~/ru\\\nles", ignored: true},
		"another section":         {user: "[core \"x\"]\nexcludesFile = ~/rules\n"},
		"turned off":              {user: points, repository: "[core]\nexcludesFile = /dev/null\n"},
		"emptied":                 {user: points, repository: "[core]\nexcludesFile =\n"},
		"a relative path":         {repository: "[core]\nexcludesFile = ../home/rules\n", ignored: true},
		"included":                {user: "[include]\npath = more\n", ignored: true},
		"included for the folder": {user: "[includeIf \"gitdir:root/\"]\npath = ~/more\n", ignored: true},
		"included, in any case":   {user: "[includeIf \"gitdir/i:ROOT/.git\"]\npath = ~/more\n", ignored: true},
		"included elsewhere":      {user: "[includeIf \"gitdir:~/work/\"]\npath = ~/more\n"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t).init()
			s.write("../home/rules", "*.tmp\n")
			s.write("../home/more", points)
			s.write("../home/.gitconfig", test.user)
			s.write(".git/config", test.repository)
			s.touch("a.tmp", "a.go")
			if got := s.agreesWithGit()["a.tmp"].Skip; got.Skipped() != test.ignored {
				t.Errorf("a.tmp has the skip %q", got)
			}
		})
	}
}

func TestIgnoreCase(t *testing.T) {
	s := newSandbox(t).init()
	s.git("config", "core.ignoreCase", "true")
	s.write(".gitignore", "Bin/\n*.LOG\n")
	s.touch("bin/a", "BIN/Tracked.go", "a.log", "Z.go")
	s.git("add", "--force", "BIN/Tracked.go")
	equal(t, s.agreesWithGit().files(), ".gitignore", "BIN/Tracked.go", "Z.go")
}

// With everything ignored, the index alone decides.
func TestIndexFormats(t *testing.T) {
	for name, test := range map[string]struct {
		init    []string
		then    []string
		version byte
	}{
		"version 2": {version: 2},
		"version 3": {then: []string{"add --force --intent-to-add new"}, version: 3},
		"version 4": {then: []string{"add --force --intent-to-add new", "update-index --index-version 4"}, version: 4},
		"SHA-256":   {init: []string{"--object-format=sha256"}, version: 2},
		"split": {then: []string{
			"config splitIndex.maxPercentChange 100", "update-index --split-index", "rm -r --cached many/1 日本語", "add --force new",
			"update-index --chmod=+x many/0/0",
		}, version: 2},
		"sparse": {then: []string{"sparse-checkout set --cone --sparse-index many/1"}, version: 3},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t).init(test.init...)
			s.touch("日本語/a b.go", "caf\xe9", "line\nbreak", strings.Repeat("long", 50)+"/"+strings.Repeat("name", 50))
			for i := range 450 {
				s.touch(fmt.Sprintf("many/%d/%d", i%3, i))
			}
			s.commit()
			s.write(".git/info/exclude", "*\n")
			s.touch("new", "many/1/untracked")
			for _, command := range test.then {
				s.git(strings.Fields(command)...)
			}
			index, err := os.ReadFile(s.path(".git/index"))
			must(t, err)
			if index[7] != test.version {
				t.Fatalf("git wrote version %d", index[7])
			}
			if n := len(s.agreesWithGit().files()); n < 150 {
				t.Errorf("only %d files", n)
			}
		})
	}
}

func TestDamagedIndexIsReported(t *testing.T) {
	s := newSandbox(t).init()
	s.write(".gitignore", "*.log\n")
	s.touch("a.go", "a.log")
	s.git("add", "--force", ".")
	index, err := os.ReadFile(s.path(".git/index"))
	must(t, err)
	for size := 0; size < len(index); size += 7 {
		s.write(".git/index", string(index[:size]))
		tree := s.open(source.Options{})
		equal(t, walk(t, tree, "").files(), ".gitignore", "a.go")
		if warnings := tree.Warnings(); len(warnings) != 1 || !strings.Contains(warnings[0], "git status") {
			t.Fatalf("cut to %d bytes, the warnings are %q", size, warnings)
		}
	}
}

func TestSubmodulesAndNestedRepositoriesHaveTheirOwnRules(t *testing.T) {
	s := newSandbox(t).init()
	library := s.in("../library").init()
	library.touch("lib.go", "tracked.o")
	library.commit()
	s.git("submodule", "add", library.dir, "deps/lib")
	s.write(".gitignore", "deps/\n*.log\nhidden\n")
	s.write("deps/lib/.gitignore", "*.o\n")
	s.in("nested").init()
	s.in("hidden").init()
	s.touch("deps/other.go", "deps/lib/a.log", "deps/lib/a.o", "nested/a.log", "hidden/a.go")
	equal(t, s.agreesWithGit().files(),
		".gitignore", ".gitmodules", "deps/lib/.gitignore", "deps/lib/a.log", "deps/lib/lib.go", "deps/lib/tracked.o", "nested/a.log")
	s.in("deps/lib").agreesWithGit()
}

func TestLinkedWorktrees(t *testing.T) {
	s := newSandbox(t).init()
	s.touch("a.go")
	s.commit()
	s.write(".git/info/exclude", "*.log\n")
	for _, dir := range []string{"trees/inside", "../beside"} {
		s.git("worktree", "add", dir)
		worktree := s.in(dir)
		worktree.touch("only_here.go", "a.log", "tracked.log")
		worktree.git("add", "--force", "tracked.log")
		equal(t, worktree.agreesWithGit().files(), "a.go", "only_here.go", "tracked.log")
	}
	s.touch("tracked.log")
	found := s.list()
	equal(t, found.files(), "a.go")
	found.skips(t, "trees/inside", source.Worktree, "worktree")
}

func TestRootBelowTheTopOfACheckout(t *testing.T) {
	s := newSandbox(t).init()
	s.write(".gitignore", "/services/api/gen\n*.log\n/top.go\nvendor/\n")
	s.write("services/.gitignore", "api/*.tmp\n!keep.log\n")
	s.write(".git/info/exclude", "services/**/local\n")
	api := s.in("services/api")
	api.touch("gen/a.go", "gen/tracked.go", "a.log", "keep.log", "top.go", "a.tmp", "x/a.tmp", "x/local")
	api.git("add", "--force", "gen/tracked.go")
	equal(t, api.agreesWithGit().files(), "gen/tracked.go", "keep.log", "top.go", "x/a.tmp")
	equal(t, api.in("gen").agreesWithGit().files(), "tracked.go")

	s.write(".codenaviignore", "services/api/x\n")
	api.list().skips(t, "x", source.Excluded, s.path(".codenaviignore"))

	// Git lists nothing here, but the user asked for this folder.
	vendor := s.in("vendor/lib")
	vendor.touch("a.go", "a.log")
	equal(t, vendor.list().files(), "a.go", "a.log")
}

func TestPlainFolderOfRepositories(t *testing.T) {
	s := newSandbox(t)
	want := []string{"notes.md"}
	s.touch(want...)
	for name, rule := range map[string]string{"one": "*.a\n", "two": "*.b\n"} {
		repo := s.in(name).init()
		repo.write(".git/info/exclude", rule)
		repo.touch("x.a", "x.b", "node_modules/x.js")
		for _, file := range repo.gitFiles() {
			want = append(want, name+"/"+file)
		}
	}
	slices.Sort(want)
	equal(t, s.list().files(), want...)
}

func TestNoRepository(t *testing.T) {
	s := newSandbox(t)
	s.write(".gitignore", "*.log\n")
	s.touch("a.go", "a.log", "vendor/a.go", "build/a.go", "web/node_modules/a.js", "env/pyvenv.cfg", "env/lib/a.py", "target/CACHEDIR.TAG", ".hg/store")
	found := s.list()
	equal(t, found.files(), ".gitignore", "a.go", "build/a.go", "vendor/a.go")
	found.skips(t, "web/node_modules", source.Dependency, "outside git")
	found.skips(t, "env", source.Dependency, "pyvenv.cfg")
	found.skips(t, "target", source.Dependency, "CACHEDIR.TAG")
	found.skips(t, ".hg", source.Excluded, "version control")
}
