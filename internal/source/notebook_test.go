package source_test

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/source"
)

const notebookText = "\n\n\n# %% [python]\ndef ship():\n    return 'café'\n"

func notebookWithImage(size int) string {
	return `{"cells": [{
 "cell_type": "code",
 "outputs": [{"data": {"image/png": "` + strings.Repeat("iVBORw0K", size/8) + `"}}],
 "source": [
  "def ship():\n",
  "    return 'café'"
 ]
}]}
`
}

func TestNotebookReadsAlikeHoweverItIsSaved(t *testing.T) {
	s, saved := newSandbox(t), notebookWithImage(50_000)
	tree := s.open(source.Options{Encoding: "latin1", MaxFileSize: 1000, MaxLineLength: 100})
	for name, content := range map[string]string{
		"plain.ipynb": saved,
		"UPPER.IPYNB": saved,
		"bom.ipynb":   "\uFEFF" + saved,
		"crlf.ipynb":  strings.ReplaceAll(saved, "\n", "\r\n"),
		"cr.ipynb":    strings.ReplaceAll(saved, "\n", "\r"),
		"inner.ipynb": strings.ReplaceAll(saved, `\n`, `\r\n`),
		"ascii.ipynb": strings.ReplaceAll(saved, "é", `\u00e9`),
		"wide.ipynb":  utf16LE(saved),
	} {
		s.write(name, content)
		if got := read(t, tree, name); string(got.Text) != notebookText || got.Warning != "" || walk(t, tree, name)[name].Skip.Skipped() {
			t.Errorf("%s: text %q, skip %q, warning %q", name, got.Text, got.Skip, got.Warning)
		}
	}
}

func TestOutputsTakeNoMemory(t *testing.T) {
	s := newSandbox(t)
	s.write("a.ipynb", notebookWithImage(source.DefaultMaxFileSize+1000))
	tree := s.open(source.Options{})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := read(t, tree, "a.ipynb")
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; string(got.Text) != notebookText || used > 1<<20 {
		t.Errorf("text %q and skip %q, after allocating %d bytes", got.Text, got.Skip, used)
	}
}

func TestSkippedNotebookNamesTheCause(t *testing.T) {
	s := newSandbox(t)
	s.touch("huge.ipynb")
	must(t, os.Truncate(s.path("huge.ipynb"), source.MaxNotebookSize+1))
	s.write("cells.ipynb", strings.Replace(notebookWithImage(0), "ship", strings.Repeat("a", 1000), 1))
	s.write("cut.ipynb", notebookWithImage(5000)[:2000])
	s.write("cut-line.ipynb", strings.ReplaceAll(notebookWithImage(5000), "\n", "")[:500])
	tree := s.open(source.Options{MaxFileSize: 1000, MaxLineLength: 100})
	for name, want := range map[string]source.Skip{
		"huge.ipynb":     {Reason: source.TooLarge, Detail: "over the limit of 268435456 bytes"},
		"cells.ipynb":    {Reason: source.TooLarge, Detail: "over the limit of 1000 bytes, even without its outputs"},
		"cut.ipynb":      {Reason: source.TooLarge, Detail: "not valid JSON (line 3: unexpected end of JSON input), and as plain text: over"},
		"cut-line.ipynb": {Reason: source.LongLines, Detail: "not valid JSON (line 1: unexpected end of JSON input), and as plain text: most"},
	} {
		if got := read(t, tree, name); got.Skip.Reason != want.Reason || !strings.HasPrefix(got.Skip.Detail, want.Detail) || got.Text != nil {
			t.Errorf("%s has the skip %q, want %q", name, got.Skip, want)
		}
	}
}
