package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

const appEntry = `{"name": "app", "path": "/a&b"}`

func app() Codebase { return Codebase{Name: "app", Path: "/a&b"} }

func TestAddCodebaseKeepsTheRest(t *testing.T) {
	for before, want := range map[string]string{
		"":          "{\n  \"codebases\": [\n    APP\n  ]\n}\n",
		"// mine\n": "// mine\n{\n  \"codebases\": [\n    APP\n  ]\n}\n",

		"{\n\t\"port\":1 // why\n}\n":                                     "{\n\t\"port\":1, // why\n  \"codebases\": [\n    APP\n  ]\n}\n",
		"{\n  \"codebases\": [\n    \"/x\" // x\n    // \"/y\"\n  ]\n}\n": "{\n  \"codebases\": [\n    \"/x\", // x\n    // \"/y\"\n    APP\n  ]\n}\n",
		"{\"codebases\": [ /* old */ \"/old/app\", \"/x\"]}\n":            "{\"codebases\": [ /* old */ APP, \"/x\"]}\n",
		"{\"codebases\": null}\n":                                         "{\"codebases\": [\n    APP\n  ]}\n",
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			if before == "" && newline != "\n" {
				continue
			}
			path := save(t, strings.ReplaceAll(before, "\n", newline))
			must(t, AddCodebase(path, app()))
			if got, want := read(t, path), strings.NewReplacer("APP", appEntry, "\n", newline).Replace(want); got != want {
				t.Errorf("from %q\n got %q\nwant %q", before, got, want)
			}
		}
	}
}

func TestRemoveCodebaseKeepsComments(t *testing.T) {
	for before, want := range map[string]string{
		"[\n  \"/app\",\n  \"/x\"\n]":              "[\n  \"/x\"\n]",
		"[\n  \"/x\", // x\n  \"/app\"\n]":         "[\n  \"/x\" // x\n]",
		"[\n  // work\n  \"/app\",\n  \"/x\",\n]":  "[\n  // work\n  \"/x\",\n]",
		"[ // work\n\"/app\" /* mine */ , \"/x\"]": "[ // work\n /* mine */\n \"/x\"]",
		"[ // work\n\"/app\",]":                    "[ // work\n]",
	} {
		path := save(t, `{"codebases": `+before+"}\n")
		for _, wantRemoved := range []bool{true, false} {
			removed, err := RemoveCodebase(path, "app")
			if got := read(t, path); err != nil || removed != wantRemoved || got != `{"codebases": `+want+"}\n" {
				t.Errorf("from %q: got %q, %t, %v", before, got, removed, err)
			}
		}
	}
	path := filepath.Join(t.TempDir(), "codenavi", "settings.json")
	if removed, err := RemoveCodebase(path, "app"); removed || err != nil {
		t.Errorf("without a file: %t, %v", removed, err)
	}
	if _, err := os.Stat(filepath.Dir(path)); err == nil {
		t.Error("removing nothing made a folder")
	}
}

func TestEditsKeepEveryOtherSetting(t *testing.T) {
	t.Setenv("HOME", "/h")
	added := Codebase{
		Name: `a"b`, Path: "/with\nbreak/" + strings.Repeat("long/", 40) + "x",
		Exclude: []string{`\#x`, "y"}, Encoding: "gbk", MaxFileSize: 1 << 40, MaxLineLength: 9,
	}
	for how, text := range asSaved(t, everyKey) {
		path := save(t, text)
		want := load(t, path)
		want.Codebases = append(slices.Delete(want.Codebases, 1, 2), added)
		must(t, AddCodebase(path, added))
		_, err := RemoveCodebase(path, "日本語")
		must(t, err)
		if got := load(t, path); !reflect.DeepEqual(got, want) || !strings.Contains(read(t, path), "// the end") {
			t.Errorf("%s: got %+v from %s", how, got, read(t, path))
		}
	}
}

func TestAddCodebaseKeepsLinksAndModes(t *testing.T) {
	for mode, exists := range map[os.FileMode]bool{0o664: true, 0o600: false} {
		dir := t.TempDir()
		link, target := filepath.Join(dir, "settings.json"), filepath.Join(dir, "dotfiles", "codenavi.json")
		must(t, os.Symlink("dotfiles/codenavi.json", link))
		if exists {
			must(t, os.Mkdir(filepath.Dir(target), 0o755))
			must(t, os.WriteFile(target, nil, mode))
			must(t, os.Chmod(target, mode))
		}
		must(t, AddCodebase(link, app()))
		_, err := os.Readlink(link)
		must(t, err)
		info, err := os.Stat(target)
		must(t, err)
		beside, err := os.ReadDir(filepath.Dir(target))
		must(t, err)
		if info.Mode() != mode || len(beside) != 1 || !strings.Contains(read(t, target), appEntry) {
			t.Errorf("the target has mode %v and text %q, among %v", info.Mode(), read(t, target), beside)
		}
	}
}

func TestRefusedEditsLoseNothing(t *testing.T) {
	for _, c := range []struct {
		text string
		add  Codebase
		want string
	}{
		{`{"port": `, app(), "mend the JSON"},
		{`{"codebases": "x"}`, app(), "give an array"},
		{`{}`, Codebase{Name: "all", Path: "/x"}, "every codebase"},
		{`{}`, Codebase{Name: "x", Path: "/caf\xe9"}, "not valid UTF-8"},
		{`{}`, Codebase{Name: "x", Path: "/x", Exclude: []string{strings.Repeat("x", maxFileSize)}}, "limit of 256 KiB"},
	} {
		path := save(t, c.text)
		wantError(t, AddCodebase(path, c.add), c.want)
		if got := read(t, path); got != c.text {
			t.Errorf("%q became %.80q", c.text, got)
		}
	}
	loop := filepath.Join(t.TempDir(), "loop")
	must(t, os.Symlink("loop", loop))
	wantError(t, AddCodebase(loop, app()), "too many links")
}

func TestConcurrentAddsAllLand(t *testing.T) {
	const n = 16
	path := filepath.Join(t.TempDir(), "codenavi", "settings.json")
	var adds sync.WaitGroup
	for i := range n {
		adds.Go(func() {
			if err := AddCodebase(path, Codebase{Name: fmt.Sprint(i), Path: "/x"}); err != nil {
				t.Error(err)
			}
		})
	}
	adds.Wait()
	if got := load(t, path).Codebases; len(got) != n {
		t.Errorf("%d of %d were saved", len(got), n)
	}
}
