package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/bench/harness"
)

func TestFindAdded(t *testing.T) {
	const long = "return pool.Close()"
	added := func(lines ...string) string {
		return "--- a/a.go\n+++ b/a.go\n@@ -1 +1 @@\n-return removed(line)\n+" + strings.Join(lines, "\n+") + "\n"
	}
	for name, tt := range map[string]struct {
		diff, text string
		want       []int
	}{
		"moved and indented": {added(long), "return removed(line)\n\n\t" + long + "\n", []int{3}},
		"saved on Windows":   {added(long, "retry(with, backoff)"), "\ufeffretry(with, backoff)\r\n" + long + "\r\n", []int{1, 2}},
		"in a later hunk":    {added("}") + "@@ -9 +9 @@\n+" + long + "\n", long, []int{1}},
		"like a header":      {added("++ counter.value"), "++ b/a.go\n++ counter.value", []int{2}},
		"twice":              {added(long), long + "\n" + long, nil},
		"gone":               {added(long), "return pool.Open()", nil},
		"12 and 13 long":     {added("größe = 1234", "größe = 12345"), "größe = 1234\ngröße = 12345", []int{2}},
		"59 lines":           {added(slices.Repeat([]string{long}, 59)...), long, []int{1}},
		"60 lines":           {added(slices.Repeat([]string{long}, 60)...), long, nil},
		"no diff":            {"", long, nil},
	} {
		if got := findAdded(tt.diff, tt.text); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %v, want %v", name, got, tt.want)
		}
	}
	lines := []string{"import java.util.List;", "#include <stdio.h>", "pub(crate) use std::io;", "from os import path", "using System.IO;", "user.important = 1"}
	if got := findAdded(added(lines...), strings.Join(lines, "\n")); !slices.Equal(got, []int{6}) {
		t.Errorf("among imports: got %v, want [6]", got)
	}
}

func TestLocate(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	tree := harness.Tree(filepath.Join(t.TempDir(), "pool"))
	hashOf := func(name string) string {
		hash, err := tree.GitOutput(t.Context(), "rev-parse", name)
		must(err)
		return strings.TrimSpace(string(hash))
	}
	commit := func(subject, path, text string) string {
		must(tree.Write(path, []byte(text)))
		must(tree.Git(t.Context(), "add", "--all"))
		must(tree.Git(t.Context(), "commit", "--message", subject))
		return hashOf("HEAD")
	}
	must(tree.Write("lost.go", []byte("a text that the clone lacks\n")))
	must(tree.Commit(t.Context(), "main"))
	lost := hashOf("HEAD:lost.go")
	unreadable := commit("Replace the text that is lost", "lost.go", "the text that replaced it\n")
	retry := commit("pool: retry the dial (#7), with backoff", "[a].go", "retry(with, backoff)\n")
	revert := commit(`Revert "pool: retry the dial (#7), with backoff"`, "[a].go", "// Dial dials only once.\nretry(with, backoff)\n")
	commit("pool: retry the redial, with backoff", "[a].go", "// Dial dials only once.\nretry(with, backoff)\nredial(with, backoff)\n")
	must(os.Remove(tree.Path(".git/objects/" + lost[:2] + "/" + lost[2:])))

	const untouched = `{"repo": "web", "query": "retry the dial", "relevant": ["[a].go"], "note": 1}` + "\n" +
		`{"repo": "pool", "query": "retry the dial", "relevant": ["lost.go"]}` + "\n"
	folder := harness.Tree(t.TempDir())
	must(folder.Write("q.jsonl", []byte(untouched+
		`{"repo": "pool", "query": "retry the dial, with backoff", "relevant": ["[a].go"]}`+"\n"+
		`{"repo": "pool", "query": "other words", "relevant": ["[a].go"], "commit": "`+revert[:10]+`"}`+"\n"+
		`{"repo": "pool", "query": "Replace the text", "relevant": ["lost.go"]}`+"\n")))
	want := untouched + fmt.Sprintf(`{"repo":"pool","query":"retry the dial, with backoff","relevant":["[a].go"],"commit":%q,"changed":{"[a].go":[2]}}
{"repo":"pool","query":"other words","relevant":["[a].go"],"commit":%q,"changed":{"[a].go":[1]}}
{"repo":"pool","query":"Replace the text","relevant":["lost.go"],"commit":%q}
`, retry, revert, unreadable)

	for _, dir := range []string{string(tree), tree.Path(".git")} {
		var got, progress strings.Builder
		r := commitsRun{dir: dir, revision: "HEAD", name: "pool", existing: folder.Path("q.jsonl"), count: 1}
		if err := r.run(t.Context(), workbench{report: &got, progress: log.New(&progress, "", 0)}); err != nil || got.String() != want {
			t.Errorf("%s: got %s%v; want %s", dir, &got, err, want)
		}
		expect(t, progress.String(), "4 queries, 2 located, 1 unreadable diffs, 1 without a commit")
	}
	for want, flags := range map[string][]string{
		"no such file":            {"-locate", folder.Path("absent")},
		`no queries about "shop"`: {"-locate", folder.Path("q.jsonl"), "-name", "shop"},
		"line 1: expected one":    {"-locate", tree.Path("lost.go")},
	} {
		err := run(t.Context(), append([]string{"commits", "-git", string(tree)}, flags...), t.Output(), t.Output())
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", flags, err, want)
		}
	}
}
