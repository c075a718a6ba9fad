package tools_test

import (
	"os"
	"strings"
	"testing"
)

func TestAChangeThatRaisedNoEventIsMarkedAndThenMended(t *testing.T) {
	f := serving(t, map[string]string{"ship.py": "def ship_parcel():\n    return 'by road'\n"})
	f.must(os.Link(f.path("app/ship.py"), f.path("outside")))
	const query = `{"query": "ship parcel"}`
	if text := f.call("semantic_search", query).Text; strings.Contains(text, "<stale>") || strings.Contains(text, "<index_freshness>") {
		t.Errorf("an answer that is true is not quiet:\n%s", text)
	}

	f.write("outside", "def ship_parcel():\n    return 'by air'\n")
	contains(t, f.call("semantic_search", query).Text, "by road", "<stale>true</stale>")
	text := f.call("semantic_search", query).Text
	if contains(t, text, "by air"); strings.Contains(text, "<stale>") {
		t.Errorf("the file is still marked:\n%s", text)
	}
}

func TestVerifyNamesADifferenceAndRepairsIt(t *testing.T) {
	f := serving(t, map[string]string{"ship.py": "def ship():\n    pass\n"})
	f.must(os.Link(f.path("app/ship.py"), f.path("outside")))
	contains(t, f.call("verify", "").Text, "app equals a fresh index (1 file).")

	f.write("outside", "def send():\n    pass\n")
	contains(t, f.refusal("verify", ""), "differs from a fresh index in 1 place", "ship.py: its text on disk", "verify --repair")
	contains(t, f.call("verify", `{"repair": true}`).Text, "equals a fresh index again, after 1 repair", "ship.py")
	contains(t, f.call("symbol_search", `{"name": "send"}`).Text, "ship.py")
}

func TestHealthReportsAStoreThatDiffers(t *testing.T) {
	f := serving(t, map[string]string{"ship.py": "def ship():\n    pass\n"})
	f.await(func() bool { return f.Health().Integrity.Status == "ok" })

	f.must(f.data.Contents().Clear())
	contains(t, f.refusal("verify", ""), "ship.py: its stored content is missing")
	verdict := f.Health().Integrity
	if app := verdict.Codebases["app"]; verdict.Status != "mismatch" || len(app.Mismatches) != 1 || app.CheckedAt == nil {
		t.Errorf("the verdict is %+v", verdict)
	}

	f.call("reindex_full", "")
	f.await(func() bool { return f.Health().Integrity.Status == "ok" })
}
