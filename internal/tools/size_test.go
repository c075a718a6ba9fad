package tools_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/api"
	"github.com/codenavi/codenavi/internal/codebase"
	"github.com/codenavi/codenavi/internal/source"
)

func checkSize(t *testing.T, what string, answer api.Answer) {
	t.Helper()
	if len(answer.Text) > 12<<10 {
		t.Errorf("%s answers with %d bytes", what, len(answer.Text))
	}
}

func TestGrepOfManyMatchesAndALongLine(t *testing.T) {
	f := newFixture(t)
	padding := strings.Repeat("pad é ", 1<<20/14)
	f.write("app/a.txt", padding+"before needle after "+padding+"\n")
	f.write("app/b.txt", strings.Repeat("a needle\n", 49_999))
	f.serveWithLongLines("app")

	answer := f.call("grep_search", `{"pattern": "needle"}`)
	if !strings.HasPrefix(answer.Text, "Found 50000 match(es)") || answer.Total != 50_000 {
		t.Errorf("the total, %d, does not come first:\n%.300s", answer.Total, answer.Text)
	}
	contains(t, answer.Text, "L1: …", "before needle after")
	checkSize(t, "grep_search", answer)
	checkSize(t, "find_references", f.call("find_references", `{"name": "needle"}`))
	contains(t, f.call("read_file", `{"path": "a.txt"}`).Text, "line 1 is cut")
}

func (f *fixture) serveWithLongLines(name string) {
	spec := codebase.Spec{Name: name, Root: f.path(name), Options: source.Options{MaxLineLength: 2 << 20, MaxFileSize: 2 << 20}}
	c, err := f.Codebases.Add(spec)
	f.must(err)
	f.must(c.Sync(f.t.Context()))
}

func TestReportsOnManySkippedFiles(t *testing.T) {
	files := map[string]string{"main.go": "package main\n"}
	for i := range 5000 {
		files[fmt.Sprintf("blobs/%d.x%d", i, i%500)] = "\x00\x01\x02"
	}
	f := serving(t, files)
	f.call("reindex_incremental", "")
	f.awaitRun(api.RunCompleted)
	for tool, want := range map[string]string{"index_stats": "5000 skipped", "reindex_status": "Skipped: 5000", "list_directory": "5002 entries"} {
		answer := f.call(tool, "")
		contains(t, answer.Text, want)
		checkSize(t, tool, answer)
	}
	contains(t, f.call("list_directory", `{"path": "blobs"}`).Text, "Only the first 500 of 5000 entries")
}

func TestReadingGoesOnWhereItStopped(t *testing.T) {
	var text strings.Builder
	for i := range 4500 {
		fmt.Fprintf(&text, "line %d\n", i+1)
	}
	f := serving(t, map[string]string{"long.txt": text.String()})
	contains(t, f.call("read_file", `{"path": "long.txt"}`).Text, "(lines 1-2000 of 4500)", "2000\tline 2000\n\n", "call again with start_line=2001")
	contains(t, f.call("read_file", `{"path": "long.txt", "start_line": 2001}`).Text, "(lines 2001-4000 of 4500)", "start_line=4001")
	if all := f.call("read_file", `{"path": "long.txt", "end_line": 9999}`); all.Truncated || all.Data.(api.FileText).Content != text.String() {
		t.Errorf("an end_line does not lift the cap: %s", all.Message)
	}
}
