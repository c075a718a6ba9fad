package layers

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	module = "github.com/codenavi/codenavi/"
	root   = "../.."
)

// A pkg is what go list says of a package, without its tests. Paths in this module are cut to their folders,
// and the standard library's internal ones are put under std.
type pkg struct {
	ImportPath              string
	Standard                bool
	Imports, Deps, CgoFiles []string
}

func list(t *testing.T, args ...string) map[string]pkg {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"list", "-json=ImportPath,Standard,Imports,Deps,CgoFiles"}, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = root, append(os.Environ(), "CGO_ENABLED=1"), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	packages := map[string]pkg{}
	out = []byte(strings.NewReplacer(`"`+module, `"`, `"internal/`, `"std/internal/`).Replace(string(out)))
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p pkg
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		packages[p.ImportPath] = p
	}
	// go test answers from its cache unless a folder that the test itself has read is changed.
	if _, err := filepath.Glob(root + "/[a-z]*/*/*/*/*"); err != nil {
		t.Fatal(err)
	}
	return packages
}

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

// family returns the package whose folder a package is in or below.
func family(path string) string {
	names := strings.Split(path, "/")
	if names[0] == "internal" || names[0] == "cmd" {
		return names[0] + "/" + names[1]
	}
	return names[0]
}

func heights() map[string]int {
	height := map[string]int{}
	for i, layer := range layers {
		for _, r := range layer {
			height[r.pkg] = i
		}
	}
	return height
}

func TestTableHasEveryPackage(t *testing.T) {
	packages, height := list(t, "./..."), heights()
	for path := range packages {
		if _, ok := height[path]; !ok {
			t.Errorf("%s has no layer: give it one in table_test.go, and say what it must not know", path)
		}
	}
	for path := range height {
		if _, ok := packages[path]; !ok {
			t.Errorf("%s is in table_test.go, but does not exist", path)
		}
	}
}

// The map may give a package by the last part of its path, after another in the same folder.
func TestCodeMapNamesEveryPackage(t *testing.T) {
	page, err := os.ReadFile(root + "/docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, codeMap, _ := strings.Cut(string(page), "## Code map")
	codeMap, _, _ = strings.Cut(codeMap, "\n## ")
	for path := range heights() {
		name := filepath.Base(path) + "`"
		if !within(path, "bench") && !strings.Contains(codeMap, "`"+name) && !strings.Contains(codeMap, "/"+name) {
			t.Errorf("the code map in docs/architecture.md lacks %s", path)
		}
	}
}

func TestImportsPointDown(t *testing.T) {
	height := heights()
	for path, p := range list(t, "./...") {
		own, listed := height[path]
		for _, imported := range p.Imports {
			if other, ours := height[imported]; listed && ours && other >= own && family(imported) != family(path) {
				t.Errorf("%s imports %s, which is not in a lower layer", path, imported)
			}
			for library, owner := range owners {
				if within(imported, library) && !within(path, owner) {
					t.Errorf("%s imports %s, which only %s may", path, imported, owner)
				}
			}
		}
	}
}

func TestWhatPackagesMustNotKnow(t *testing.T) {
	packages := list(t, "./...")
	forbid := func(from, verb string, paths, forbidden []string) {
		for _, path := range paths {
			if family(path) != family(from) && slices.ContainsFunc(forbidden, func(f string) bool { return within(path, f) }) {
				t.Errorf("%s %s %s, which it must not know", from, verb, path)
			}
		}
	}
	for _, r := range slices.Concat(layers...) {
		forbid(r.pkg, "links", packages[r.pkg].Deps, r.never)
		forbid(r.pkg, "imports", packages[r.pkg].Imports, r.notItself)
	}
}

// The standard library's uses of cgo all have twins in pure Go.
func TestClientLinksNoCgo(t *testing.T) {
	for path, p := range list(t, "-deps", "./cmd/codenavictl") {
		if !p.Standard && len(p.CgoFiles) > 0 {
			t.Errorf("codenavictl links %s, which needs cgo", path)
		}
	}
}

func TestTopLevelFolders(t *testing.T) {
	entries, err := os.ReadDir(root)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && !strings.HasPrefix(name, ".") && !slices.Contains(topLevel, name) {
			t.Errorf("the top-level folders are fixed, and %s is not one: move it under internal", name)
		}
	}
}
