package oracle

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/codenavi/codenavi/bench/harness"
)

// unpack writes out a language's archive, whose comment is its Project. It returns the calls that the files mark:
//
//	want NAME CALLEE DECLARATION...; NAME CALLEE DECLARATION...
func unpack(t *testing.T, language string) (root harness.Tree, p Project, marked []string) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/" + language + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(archive.Comment, &p); err != nil {
		t.Fatal(err)
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	root = harness.Tree(filepath.Join(dir, "my café"))
	for _, f := range archive.Files {
		if err := root.Write(f.Name, f.Data); err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(f.Data), "\n") {
			if _, calls, ok := strings.Cut(line, " want "); ok {
				for call := range strings.SplitSeq(calls, "; ") {
					marked = append(marked, fmt.Sprintf("%s:%d %s", f.Name, i+1, call))
				}
			}
		}
	}
	slices.Sort(marked)
	return root, p, marked
}

// listed returns the calls of some files as unpack does.
func listed(files []File) (calls []string) {
	for _, f := range files {
		for _, call := range f.Calls {
			places := slices.SortedFunc(slices.Values(call.Declarations), func(a, b Place) int { return a.Line - b.Line })
			text := fmt.Sprintf("%s:%d %s %s", f.Path, call.Line, call.Name, call.Callee)
			for _, p := range slices.Compact(places) {
				text += " " + p.String()
			}
			calls = append(calls, text)
		}
	}
	slices.Sort(calls)
	return calls
}

func TestOraclesNameWhatIsMarked(t *testing.T) {
	for _, o := range oracles {
		t.Run(o.Language, func(t *testing.T) {
			t.Parallel()
			root, p, want := unpack(t, o.Language)
			before, err := root.Files()
			if err != nil {
				t.Fatal(err)
			}
			files, err := o.Answers(t.Context(), string(root), p, t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			if got := listed(files); len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("got:\n%s\n\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
			if i := slices.IndexFunc(files, func(f File) bool { return strings.Contains(f.Path, "unbuilt") }); i >= 0 {
				t.Errorf("%s is outside the build, but would be judged", files[i].Path)
			}
			if after, err := root.Files(); err != nil || !slices.Equal(before, after) {
				t.Errorf("the oracle left %v in the codebase, which had %v: %v", after, before, err)
			}
		})
	}
}

func TestAnswersAreKeptUntilAFileChanges(t *testing.T) {
	root, data := harness.Tree(t.TempDir()), t.TempDir()
	if err := errors.Join(root.Write("go.mod", []byte("module m\n")), root.Write("f.go", []byte("package m\n\nfunc f() { f() }\n"))); err != nil {
		t.Fatal(err)
	}
	want := []string{"f.go:3 f function f.go:3"}
	ask := func() []string {
		files, err := golang.Answers(t.Context(), string(root), Project{}, data)
		if err != nil {
			t.Fatal(err)
		}
		return listed(files)
	}
	ask()
	path := os.Getenv("PATH")
	t.Setenv("PATH", "") // so that the oracle cannot run
	if got := ask(); !slices.Equal(got, want) {
		t.Errorf("the kept answers are %q, want %q", got, want)
	}
	t.Setenv("PATH", path)
	if err := root.Copy(root, "func g() { f() }\n", harness.File{Path: "f.go"}); err != nil {
		t.Fatal(err)
	}
	if got := ask(); len(got) != len(want)+1 {
		t.Errorf("after an edit that adds a call, got %q", got)
	}
}

func TestProjectsThatCannotBeBuilt(t *testing.T) {
	for want, p := range map[string]Project{
		"choose from go, typescript, python, java": {Language: "cobol"},
		"such as tsconfig.json":                    {Language: "typescript"},
		"absent.json":                              {Language: "typescript", Build: []string{"absent.json"}},
		"such as src/main/java":                    {Language: "java"},
		"built no file":                            {Language: "python"},
	} {
		o, err := For(p.Language)
		if err == nil {
			_, err = o.Answers(t.Context(), t.TempDir(), p, t.TempDir())
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", p, err, want)
		}
	}
}
