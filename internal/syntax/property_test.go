package syntax

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/codenavi/codenavi/internal/syntax/chunk"
)

// TestInvariantsSurviveEdits damages the samples as a file in mid-edit is damaged.
func TestInvariantsSurviveEdits(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	for _, s := range samples(t) {
		t.Run(s.name(), rapid.MakeCheck(func(t *rapid.T) {
			text := []rune(string(s.text))
			for range rapid.IntRange(1, 6).Draw(t, "edits") {
				text = edit(t, text)
			}
			source := []byte(string(text))
			result, err := s.pool.Analyze(t.Context(), s.lang, source)
			if err != nil || result.Fallback != "" {
				t.Fatalf("got error %v and fallback %q for:\n%s", err, result.Fallback, source)
			}
			if err := checkInvariants(&result.Outline, source); err != nil {
				t.Fatalf("%v in:\n%s", err, source)
			}
		}))
	}
}

var insertions = []string{
	"\n", "\n\n", " ", "\t", "{", "}", "(", ")", "<", `"`, "/*", "*/", "//", "#", "```", "\\", "é", "\x00", "\n===\n", "\n#else\n",
	strings.Repeat("word ", chunk.LongestWholeLine/6), strings.Repeat("語", chunk.Limit), strings.Repeat(" ", chunk.Limit),
}

func edit(t *rapid.T, text []rune) []rune {
	start := rapid.IntRange(0, 1<<20).Draw(t, "start") % (len(text) + 1)
	end := min(start+rapid.IntRange(0, 400).Draw(t, "length"), len(text))
	switch rapid.SampledFrom([]string{"insert", "delete", "repeat", "join", "cut off"}).Draw(t, "edit") {
	case "insert":
		return slices.Insert(text, start, []rune(rapid.SampledFrom(insertions).Draw(t, "insertion"))...)
	case "delete":
		return slices.Delete(text, start, end)
	case "repeat":
		return slices.Insert(text, start, slices.Repeat(text[start:end], rapid.IntRange(1, 20).Draw(t, "times"))...)
	case "join":
		return slices.Replace(text, start, end, []rune(strings.ReplaceAll(string(text[start:end]), "\n", " "))...)
	default:
		return text[:start]
	}
}
