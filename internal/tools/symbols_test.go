package tools_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/api"
)

func TestSourceOfSymbolsOnOneLongLine(t *testing.T) {
	var text strings.Builder
	for i := range 200 {
		fmt.Fprintf(&text, "function step%d(){return %d};pad('%s');", i, i, strings.Repeat("x ", 4500))
	}
	f := newFixture(t)
	f.write("app/bundle.js", text.String())
	f.serveWithLongLines("app")

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	rows := f.call("symbol_search", `{"name": "step", "include_source": true, "limit": 200}`).Data.([]api.SymbolRow)
	runtime.ReadMemStats(&after)
	if len(rows) != 200 || rows[0].Code != "function step0(){return 0}" {
		t.Fatalf("got %d rows: %.200v", len(rows), rows[:min(len(rows), 1)])
	}
	if copies := int(after.TotalAlloc-before.TotalAlloc) / text.Len(); copies > 20 {
		t.Errorf("the answer took as much memory as %d copies of the file", copies)
	}
}

func TestProgramsGetNoNearMatches(t *testing.T) {
	f := serving(t, map[string]string{"a.py": "def publish():\n    pass\n"})
	answer := f.call("symbol_search", `{"name": "publsh"}`)
	if !answer.NotFound || len(answer.Data.([]api.SymbolRow)) > 0 || answer.Hint != "Near matches: publish (a.py:1)" {
		t.Errorf("got %+v", answer)
	}
}
