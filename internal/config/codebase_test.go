package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestParseCodebase(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "work")
	must(t, os.MkdirAll(filepath.Join(dir, "k=v"), 0o755))
	t.Chdir(dir)
	t.Setenv("HOME", "/home/u")
	for arg, want := range map[string][2]string{
		".":             {"work", dir},
		"sub/../lib/":   {"lib", dir + "/lib"},
		"app=/src//x/":  {"app", "/src/x"},
		"=/src/x":       {"x", "/src/x"},
		"~":             {"u", "/home/u"},
		"app=~/x":       {"app", "/home/u/x"},
		"~x":            {"~x", dir + "/~x"},
		"/src/my 日本語":   {"my 日本語", "/src/my 日本語"},
		"k=v":           {"k=v", dir + "/k=v"},
		"k=w":           {"k", dir + "/w"},
		"/src/a=b":      {"a=b", "/src/a=b"},
		"app=/src/a=b":  {"app", "/src/a=b"},
		"things=/x/all": {"things", "/x/all"},
	} {
		if got, err := ParseCodebase(arg); err != nil || got.Name != want[0] || got.Path != want[1] {
			t.Errorf("%q: got %+v, %v; want %v", arg, got, err, want)
		}
	}
	for arg, want := range map[string]string{
		"":        "names no folder",
		"app=":    "names no folder",
		"/":       "NAME=DIR",
		"/x/All":  "every codebase",
		"..=/x":   "reads as a path",
		"a\nb=/x": "cannot be printed",
		"app =/x": "ends with a space",

		strings.Repeat("n", 256) + "=/x": "longer than 255",
	} {
		_, err := ParseCodebase(arg)
		wantError(t, err, want)
	}
}
