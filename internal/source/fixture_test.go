package source_test

import (
	"context"
	"flag"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/codenavi/codenavi/internal/source"
)

func TestMain(m *testing.M) {
	// The command line is parsed later, and can still choose another seed.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	goleak.VerifyTestMain(m)
}

// tester is what *testing.T and *rapid.T share.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

func must(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// A sandbox is a folder to make files and run git in.
type sandbox struct {
	t   tester
	dir string
}

// newSandbox returns an empty folder, and hides the user's and the system's git configuration for the rest of the test.
// The home folder is "../home".
func newSandbox(t *testing.T) sandbox {
	t.Helper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") || name == "XDG_CONFIG_HOME" {
			t.Setenv(name, "")
			must(t, os.Unsetenv(name))
		}
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Setenv("HOME", filepath.Join(dir, "home"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	return sandbox{t, dir}.in("root")
}

func (s sandbox) path(rel string) string { return filepath.Join(s.dir, rel) }

// in returns the sandbox for a folder, which it makes.
func (s sandbox) in(rel string) sandbox {
	s.t.Helper()
	must(s.t, os.MkdirAll(s.path(rel), 0o755))
	return sandbox{s.t, s.path(rel)}
}

func (s sandbox) write(rel, text string) {
	s.t.Helper()
	s.in(filepath.Dir(rel))
	must(s.t, os.WriteFile(s.path(rel), []byte(text), 0o644))
}

func (s sandbox) touch(rels ...string) {
	s.t.Helper()
	for _, rel := range rels {
		s.write(rel, "text\n")
	}
}

func (s sandbox) git(args ...string) string {
	s.t.Helper()
	settings := []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always", "-c", "maintenance.auto=false"}
	var stderr strings.Builder
	cmd := exec.CommandContext(context.Background(), "git", append(settings, args...)...)
	cmd.Dir, cmd.Stderr = s.dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("git %q: %v\n%s", args, err, stderr.String())
	}
	return string(out)
}

func (s sandbox) init(args ...string) sandbox {
	s.t.Helper()
	s.git(append([]string{"init", "--template=", "--initial-branch=main"}, args...)...)
	return s
}

func (s sandbox) commit() {
	s.t.Helper()
	s.git("add", "--all")
	s.git("commit", "--allow-empty", "--message=change")
}

// gitFiles returns the files on disk that git lists, with those that it lists in submodules and nested repositories.
func (s sandbox) gitFiles() []string {
	s.t.Helper()
	var files []string
	for rel := range strings.SplitSeq(s.git("ls-files", "-z", "-co", "--exclude-standard"), "\x00") {
		info, err := os.Lstat(s.path(rel))
		if rel == "" || err != nil {
			continue
		}
		if !info.IsDir() {
			files = append(files, rel)
		} else if _, err := os.Lstat(s.path(rel + "/.git")); err == nil {
			for _, nested := range s.in(rel).gitFiles() {
				files = append(files, filepath.Join(rel, nested))
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func (s sandbox) open(opts source.Options) *source.Tree {
	s.t.Helper()
	tree, err := source.Open(s.dir, opts)
	must(s.t, err)
	s.t.Cleanup(func() { must(s.t, tree.Close()) })
	return tree
}

// list walks the folder with a fresh Tree and the default options.
func (s sandbox) list() listing {
	s.t.Helper()
	return walk(s.t, s.open(source.Options{}), "")
}

func (s sandbox) agreesWithGit() listing {
	s.t.Helper()
	found := s.list()
	equal(s.t, found.files(), s.gitFiles()...)
	return found
}

// A listing holds the last visit to each path.
type listing map[string]source.Entry

func walk(t tester, tree *source.Tree, rel string) listing {
	t.Helper()
	found := listing{}
	must(t, tree.Walk(context.Background(), rel, func(e source.Entry) error {
		found[e.Path] = e
		return nil
	}))
	return found
}

// files returns the sorted paths of the files that are not skipped.
func (l listing) files() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l)), func(path string) bool { return l[path].Dir || l[path].Skip.Skipped() })
}

func (l listing) skips(t tester, path string, reason source.Reason, detail string) {
	t.Helper()
	if got := l[path].Skip; got.Reason != reason || !strings.Contains(got.Detail, detail) {
		t.Fatalf("%s has the skip %q, want %s with %q", path, got, reason, detail)
	}
}

func equal(t tester, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("\n got %q\nwant %q", got, want)
	}
}
