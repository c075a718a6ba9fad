package graph_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/codenavi/codenavi/internal/graph"
	"github.com/codenavi/codenavi/internal/snapshottest"
	"github.com/codenavi/codenavi/internal/syntax"
)

func TestKeySymbols(t *testing.T) {
	texts := map[string]string{
		"store.py": "class Store:\n    def __init__(self):\n        pass\n\n" +
			"def save():\n    pass\n\ndef wipe():\n    pass\n\ndef _pad():\n    pass\n\ndef unused():\n    pass\n",
		"mail.py":        "class Letter:\n    pass\n",
		"main.py":        "import mail\nmail.Letter()\n",
		"vendor/help.py": "def assist():\n    pass\n",
	}
	for i := range 4 {
		texts[fmt.Sprintf("p%d.py", i)] = "import store, vendor.help\nstore.Store()\nstore.save()\nstore._pad()\nvendor.help.assist()\n"
		texts[fmt.Sprintf("tests/test_%d.py", i)] = "import store\nstore.wipe()\nstore.wipe()\n"
		texts[fmt.Sprintf("tests/test_more_%d.py", i)] = "import store\nstore.wipe()\n"
	}
	snapshot := snapshottest.Of(t, texts)
	survey, err := graph.TakeSurvey(t.Context(), snapshot, graph.Options{Dialects: syntax.Dialects()})
	if err != nil {
		t.Fatal(err)
	}
	types, functions := survey.Centrality.Key(snapshot.Files(""), 10)
	var got []string
	for _, s := range slices.Concat(types, functions) {
		got = append(got, s.Declaration().Name)
	}
	if want := []string{"Store", "Letter", "save", "wipe", "_pad"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
