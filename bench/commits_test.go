package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/bench/relevance"
)

func TestCommits(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	body := strings.Repeat("It gave up. ", 14) + "Now it waits."
	tree := harness.Tree(filepath.Join(t.TempDir(), "pool"))
	must(tree.Write("a.go", nil))
	must(tree.Commit(t.Context(), "the/very/first/commit"))
	for _, commit := range [][]string{
		{"Close connections that are idle", "old.go"},
		{"Retry the dial with backoff", "b.go"},
		{"Retry the dial with backoff\n\n" + body + "\n\nSigned-off-by: someone", "a.go", "a_test.go", "README.md", "go.mod", "tests/x.py", "src/PoolTest.java"},
		{"A commit that changes no file"},
		{"", "a.go"},
		{"Rename things all over the place", "a.go", "b.go", "c.go", "d.go"},
		{"Explain the pool in the manual", "docs/conf.py", "README.md"},
		{"Fix a typo in a comment", "a.go"},
		{"pool: fix it (#7)", "a.go"},
		{"fix(pool): keep <T> \"quoted\" in logs (#12)", "src/größe one.go", "latest.go"},
	} {
		for _, path := range commit[1:] {
			must(tree.Write(path, []byte(strings.Join(commit, " "))))
		}
		must(tree.Git(t.Context(), "add", "--all"))
		must(tree.Git(t.Context(), "commit", "--allow-empty", "--allow-empty-message", "--message", commit[0]))
	}
	must(tree.Git(t.Context(), "rm", "old.go"))
	must(tree.Git(t.Context(), "commit", "--message", "Drop the code for idle connections"))

	hash := regexp.MustCompile(`,"commit":"[0-9a-f]{40}"`)
	commits := func(flags ...string) (string, error) {
		var lines strings.Builder
		err := run(t.Context(), append([]string{"commits", "-git", string(tree)}, flags...), &lines, t.Output())
		return hash.ReplaceAllString(lines.String(), ""), err
	}
	const (
		newer = `{"repo":"pool","query":"keep <T> \"quoted\" in logs","relevant":["latest.go","src/größe one.go"],"changed":{"latest.go":[1],"src/größe one.go":[1]}}` + "\n"
		older = `{"repo":"pool","query":"Retry the dial with backoff","relevant":["a.go"]}` + "\n"
	)
	for want, flags := range map[string][]string{
		newer + older: nil,
		newer:         {"-count", "1"},
		strings.Replace(older, "backoff", `backoff\n\n`+body, 1):                                                                 {"-bodies"},
		`{"repo":"p","query":"Close connections that are idle","relevant":["old.go"],"changed":{"old.go":[1]}}` + "\n":           {"-rev", "HEAD~10", "-name", "p"},
		`{"repo":"src","query":"keep <T> \"quoted\" in logs","relevant":["größe one.go"],"changed":{"größe one.go":[1]}}` + "\n": {"-git", tree.Path("src")},
	} {
		got, err := commits(flags...)
		if got != want || err != nil {
			t.Errorf("%q: got %s%v; want %s", flags, got, err, want)
		}
		folder := harness.Tree(t.TempDir())
		must(folder.Write(relevance.CommitsFile, []byte(got)))
		if repos, err := relevance.Read(string(folder)); err != nil || len(repos[0].Commits) != strings.Count(want, "\n") {
			t.Errorf("%q: read back as %+v, %v", flags, repos, err)
		}
	}
	for want, flags := range map[string][]string{
		"not a git repository": {"-git", t.TempDir()},
		"one of its commits":   {"-rev", "absent"},
		"no recent commit":     {"-rev", "HEAD~11"},
		"must be from 1":       {"-count", "0"},
		"the name of a folder": {"-name", "../pool"},
	} {
		if _, err := commits(flags...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", flags, err, want)
		}
	}
}
