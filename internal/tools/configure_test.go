package tools_test

import (
	"os"
	"testing"

	"github.com/codenavi/codenavi/internal/api"
)

func TestRefusedAddChangesNothing(t *testing.T) {
	f := serving(t, shop)
	f.write("other/app/a.py", "x = 1\n")
	before, err := os.ReadFile(f.SettingsPath)
	f.must(err)
	for want, params := range map[string]api.AddParams{
		"is not absolute":       {Path: "other"},
		"does not exist":        {Path: f.path("nowhere")},
		"the name app is taken": {Path: f.path("other/app")},
		"already served as app": {Name: "twin", Path: f.path("app")},
		`"all"`:                 {Name: "all", Path: f.path("other")},
	} {
		if _, err := f.Add(t.Context(), params); err == nil {
			t.Errorf("%+v was added", params)
		} else {
			contains(t, err.Error(), want)
		}
	}
	after, err := os.ReadFile(f.SettingsPath)
	if f.must(err); string(after) != string(before) || len(f.Codebases.All()) != 1 {
		t.Errorf("%d codebases are served, and the settings are:\n%s", len(f.Codebases.All()), after)
	}
}

func TestAddingAgainKeepsExclusions(t *testing.T) {
	f := serving(t, map[string]string{"a.py": "x = 1\n", "old/b.py": "walrus = 2\n"})
	for _, exclude := range [][]string{{"old/"}, nil} {
		_, err := f.Add(t.Context(), api.AddParams{Path: f.path("app"), Exclude: exclude})
		f.must(err)
		contains(t, f.call("grep_search", `{"pattern": "walrus"}`).Text, "No matches", "1 folder(s) (excluded)")
		settings, err := os.ReadFile(f.SettingsPath)
		f.must(err)
		contains(t, string(settings), `"old/"`)
	}
}

func TestVanishedRootIsReportedAndOthersAnswer(t *testing.T) {
	f := serving(t, shop)
	f.write("web/a.py", "total = 1\n")
	f.serve("web")
	f.must(os.Rename(f.path("app"), f.path("away")))

	contains(t, f.call("grep_search", `{"pattern": "total"}`).Text, "[web] a.py", "app cannot answer", "unavailable")
	contains(t, f.refusal("read_file", `{"path": "cart.py", "codebase": "app"}`), "unavailable")
	contains(t, f.call("list_codebases", "").Text, "(1 code chunks) — unavailable")

	f.must(os.Rename(f.path("away"), f.path("app")))
	contains(t, f.call("read_file", `{"path": "cart.py", "codebase": "app"}`).Text, "def total")
}
