package grammarbuild

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// A registry serves packages as npm does under /npm, and as a Python index does under /simple.
type registry struct {
	*httptest.Server
	files fstest.MapFS
}

func newRegistry(t *testing.T) (*registry, Options) {
	t.Helper()
	r := &registry{files: fstest.MapFS{}}
	r.Server = httptest.NewServer(http.FileServerFS(r.files))
	t.Cleanup(r.Close)
	return r, Options{Cache: t.TempDir(), NPMRegistry: r.URL + "/npm", PackageIndex: r.URL + "/simple/", Log: io.Discard}
}

// publish serves at a path a package whose scanner is the given C, and returns its checksum.
func (r *registry) publish(t *testing.T, path, scanner string) string {
	t.Helper()
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipped)
	err := files.AddFS(fstest.MapFS{
		"package/LICENSE.md":               {Data: []byte("free")},
		"package/src/tree_sitter/parser.h": {Data: []byte("int scan(void);")},
		"package/src/parser.c":             {Data: []byte("#include <tree_sitter/parser.h>\nint parse(void) { return scan(); }")},
		"package/src/scanner.c":            {Data: []byte(scanner)},
		"package/install.js":               {Data: []byte("unwanted")},
	})
	must(t, errors.Join(err, files.Close(), zipped.Close()))
	r.files[path] = &fstest.MapFile{Data: archive.Bytes()}
	return fmt.Sprintf("%x", sha256.Sum256(archive.Bytes()))
}

const goodScanner = "int scan(void) { return 1; }"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// checkFiles compares what lies in the folders of dir, hidden files aside.
func checkFiles(t *testing.T, dir string, want ...string) {
	t.Helper()
	if got, err := fs.Glob(os.DirFS(dir), "*/[^.]*"); err != nil || !slices.Equal(got, want) {
		t.Errorf("got the files %q and error %v, want %q", got, err, want)
	}
}

func TestBuildsOnceAndInstalls(t *testing.T) {
	r, opts := newRegistry(t)
	r.files["simple/tree-sitter-b/index.html"] = &fstest.MapFile{Data: []byte(
		`<a href="../../files/tree_sitter_b-1.0.whl">a wheel</a> <a href="../../files/tree_sitter_b-1.0.tar.gz#sha256=0">the source</a>`)}
	pins := []pin{
		{"a", "@maker/tree-sitter-a", "1.0", false, r.publish(t, "npm/@maker/tree-sitter-a/-/tree-sitter-a-1.0.tgz", goodScanner)},
		{"b", "tree-sitter-b", "1.0", true, r.publish(t, "files/tree_sitter_b-1.0.tar.gz", goodScanner)},
	}
	built, err := build(t.Context(), opts, pins)
	must(t, err)
	want := []string{"a/LICENSE", "a/parser.so", "b/LICENSE", "b/parser.so"}
	checkFiles(t, built, want...)

	r.Close()
	if again, err := build(t.Context(), opts, pins); again != built || err != nil {
		t.Errorf("with no registry, the next build gives %s and error %v", again, err)
	}
	installed := t.TempDir()
	must(t, errors.Join(Install(built, installed), Install(built, installed)))
	checkFiles(t, installed, want...)
	if library, err := os.ReadFile(installed + "/a/parser.so"); err != nil || !bytes.Contains(library, []byte("scan\x00")) {
		t.Errorf("the library lacks its scanner (error %v)", err)
	}
}

func TestOneFailureCostsOneGrammar(t *testing.T) {
	r, opts := newRegistry(t)
	r.files["simple/unlisted/index.html"] = &fstest.MapFile{Data: []byte(`<a href="unlisted-0.9.tar.gz">older</a>`)}
	sum := r.publish(t, "npm/good/-/good-1.0.tgz", goodScanner)
	r.publish(t, "npm/altered/-/altered-1.0.tgz", "int scan(void) { return 2; }")
	pins := []pin{
		{"altered", "altered", "1.0", false, sum},
		{"broken", "broken", "1.0", false, r.publish(t, "npm/broken/-/broken-1.0.tgz", "#error unfinished")},
		{"gone", "gone", "1.0", false, sum},
		{"good", "good", "1.0", false, sum},
		{"unlisted", "unlisted", "1.0", true, sum},
	}
	built, err := build(t.Context(), opts, pins)
	for _, part := range []string{"altered: ", "wrong checksum", "broken: compile", "unfinished", "gone: ", "404", "does not list unlisted-1.0.tar.gz"} {
		if !strings.Contains(fmt.Sprint(err), part) {
			t.Errorf("the error lacks %q: %v", part, err)
		}
	}
	checkFiles(t, built, "good/LICENSE", "good/parser.so")

	r.publish(t, "npm/altered/-/altered-1.0.tgz", goodScanner)
	if _, err := build(t.Context(), opts, pins); strings.Contains(fmt.Sprint(err), "altered") {
		t.Errorf("the right package does not mend it: %v", err)
	}
	checkFiles(t, built, "altered/LICENSE", "altered/parser.so", "good/LICENSE", "good/parser.so")
}

func TestAnotherReleaseIsBuiltAgain(t *testing.T) {
	r, opts := newRegistry(t)
	var folders []string
	for _, version := range []string{"1.0", "1.1"} {
		built, err := build(t.Context(), opts, []pin{{"a", "a", version, false, r.publish(t, "npm/a/-/a-"+version+".tgz", goodScanner)}})
		must(t, err)
		folders = append(folders, built)
	}
	if folders[0] == folders[1] {
		t.Errorf("both are in %s", folders[0])
	}
}
