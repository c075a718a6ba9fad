package change_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/codenavi/codenavi/internal/change"
	"github.com/codenavi/codenavi/internal/diff"
	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/snapshottest"
)

func TestMain(m *testing.M) { snapshottest.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func codebaseOf(t *testing.T, texts map[string]string) change.Codebase {
	return change.Codebase{
		Snapshot: snapshottest.Of(t, texts), Root: "/home/repo/shop", Marker: "[REDACTED]", Skips: func(string) bool { return false },
		Analyze: func(_ context.Context, path string, text []byte) (*index.Content, error) {
			return snapshottest.File(t, path, string(text)).Content, nil
		},
	}
}

func describe(t *testing.T, c change.Codebase, text string) string {
	t.Helper()
	files, err := diff.Parse(text)
	must(t, err)
	made, err := change.Of(t.Context(), c, files)
	must(t, err)
	var lines []string
	for _, f := range made.Files {
		line := f.Path + " " + string(f.Status)
		if f.OldPath != "" {
			line += " from " + f.OldPath
		}
		if f.Loose {
			line += " (loose)"
		}
		var symbols []string
		for _, s := range f.Symbols {
			if made.Snapshots[s.Side()].File(s.Path) != s.File {
				t.Errorf("%s is not of its side's snapshot", s.Path)
			}
			symbols = append(symbols, fmt.Sprint(s.Status, " ", s.Outline.QualifiedName(s.Index, ".")))
		}
		doubt := map[change.Doubt]string{change.Absent: " (absent)", change.Unshown: " (unshown)", change.Misfit: " (misfit)"}[f.Doubt]
		lines = append(lines, line+doubt+": "+strings.Join(symbols, ", ")+"\n")
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

// shop writes the folders before and after, and returns their texts and what a diff of them should come to.
func shop(t *testing.T, dir, lineEnd string) (sides map[string]map[string]string, want string) {
	archive, err := txtar.ParseFile("testdata/shop.txtar")
	must(t, err)
	sides = map[string]map[string]string{"before": {}, "after": {}}
	for _, f := range archive.Files[1:] {
		side, path, _ := strings.Cut(f.Name, "/")
		sides[side][path] = string(f.Data)
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, f.Name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, f.Name), []byte(strings.ReplaceAll(string(f.Data), "\n", lineEnd)), 0o644))
	}
	return sides, string(archive.Files[0].Data)
}

// run returns what a script prints. To diff, a status of 1 means that there are differences.
func run(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1", "TZ=EST5")
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && (exit.ExitCode() != 1 || len(out) == 0) {
		t.Fatalf("%s: %v\n%s", script, err, exit.Stderr)
	}
	return string(out)
}

// TestEveryFormOnEitherSide holds the diffs that real programs write to one result, whether or not the change is on disk.
func TestEveryFormOnEitherSide(t *testing.T) {
	for _, lineEnd := range []string{"\n", "\r\n"} {
		dir := t.TempDir()
		sides, want := shop(t, dir, lineEnd)
		run(t, dir, `git init -q repo; cd repo; git config user.name a; git config user.email a@example.com
			for side in before after; do rm -rf shop; cp -r ../$side shop; git add -A; git commit -qm "$side"; done`)
		const git = "cd repo/shop; git "
		diffs := map[string]string{}
		for _, script := range []string{
			git + "diff --relative HEAD~", git + "diff HEAD~", git + "diff --relative --no-prefix HEAD~", git + "diff -U0 HEAD~", git + "diff -W HEAD~",
			git + "-c diff.mnemonicPrefix=true -c core.quotePath=false diff HEAD~", git + "show --stat -p", git + "format-patch -1 --stdout",
			git + "diff --no-renames HEAD~", "git diff --no-index --no-renames before after", "git diff --no-index before after",
			"diff -ruN before after", "diff -rN -U0 ./before/ $PWD/after",
		} {
			diffs[script] = run(t, dir, script)
		}
		for _, name := range []string{"svn.diff", "svn-git.diff"} { // as svn 1.14 wrote them
			text, err := os.ReadFile(filepath.Join("testdata", name))
			must(t, err)
			diffs[name] = string(text)
		}
		for side, texts := range sides {
			c := codebaseOf(t, texts)
			for _, form := range slices.Sorted(maps.Keys(diffs)) {
				want := want
				if !strings.Contains(diffs[form], "rename from") {
					want = strings.Replace(want, "renamed from lib/old.py: modified stays", "added: added stays\nlib/old.py removed: removed stays", 1)
				}
				if got := describe(t, c, diffs[form]); got != want {
					t.Errorf("%s, with %q and %s on disk:\n%swant:\n%s", form, lineEnd, side, got, want)
				}
			}
		}
	}
}

func TestOddFiles(t *testing.T) {
	c := codebaseOf(t, map[string]string{
		"a.py": "def one():\n    return 1\n\ndef two():\n    return 2\n", "a.py.orig": "def one():\n    return 0\n",
		"lib/b.py": "def key():\n    token = \"[REDACTED]\"\n    return 'café'\n",
		"go.go":    "//go:build linux\n\n// A remark.\n\npackage p\n", "c.c": "# include \"a.h\"\n/* A remark. */\n",
		"Over.java": "class Over {\n  void f(int a) {}\n  void f(long a) {\n    g();\n  }\n}\n",
	})
	c.WorkingDir = "lib"
	const one = "@@ -1,2 +1,2 @@\n def one():\n-    return 0\n+    return 1\n"
	for text, want := range map[string]string{
		"--- a.py.orig\n+++ a.py\n" + one:                                                  "a.py modified: modified one",
		"--- a.py\n+++ a.py.orig\n@@ -2 +2 @@\n-    return 1\n+    return 0\n":             "a.py modified: modified one",
		"--- /tmp/copy\n+++ /home/repo/shop/a.py\n" + one:                                  "a.py modified: modified one",
		"--- a.py\n+++ a.py\n@@ -2 +2 @@\n-    return 7\n+    return 8\n":                  "a.py modified (misfit): modified one, modified two",
		"--- a.py\n+++ a.py\n" + one + "--- a.py\n+++ a.py\n" + one:                        "a.py modified (misfit): modified one, modified two",
		"Binary files old/a.py and new/a.py differ\n":                                      "a.py modified (unshown): modified one, modified two",
		"diff --git a/a.py b/a.py\nold mode 100644\nnew mode 100755\n":                     "a.py modified: ",
		"diff --git a/far/a.py b/far/a.py\n--- a/far/a.py\n+++ b/far/a.py\n" + one:         "far/a.py modified (absent): ",
		"--- b.py\n+++ b.py\n@@ -2,2 +2 @@\n-    token = \"x\"\n     return 'caf\uFFFD'\n": "lib/b.py modified: modified key",
		"--- Over.java\n+++ Over.java\n@@ -2 +1,0 @@\n-  void f(int a) {}\n":               "Over.java modified: removed Over.f",
		"--- a.py\n+++ a.py\n@@ -2 +2 @@\n-    return 1\n+        return 1\n":              "a.py modified: modified one",
		"--- a.py\n+++ a.py\n@@ -2 +2 @@\n-        return 1\n+    return 1\n":              "a.py modified: modified one",
		"--- go.go\n+++ go.go\n@@ -1 +1 @@\n-//go:build linux\n+//go:build unix\n":         "go.go modified (loose): ",
		"--- go.go\n+++ go.go\n@@ -3 +3 @@\n-// A remark.\n+// Another.\n":                 "go.go modified: ",
		"--- c.c\n+++ c.c\n@@ -1 +1 @@\n-# include \"a.h\"\n+# include \"b.h\"\n":          "c.c modified (loose): ",
		"--- c.c\n+++ c.c\n@@ -2 +2 @@\n-/* A remark. */\n+/* Another. */\n":               "c.c modified: ",
	} {
		if got := describe(t, c, text); got != want+"\n" {
			t.Errorf("%sgot %swant %s", text, got, want)
		}
	}
}
