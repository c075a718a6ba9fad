package oracle

import (
	"maps"
	"testing"

	"github.com/codenavi/codenavi/internal/api"
)

// says returns the oracle's word on a call of f at a.go:1, with the lines of its declarations in b.go.
func says(callee Callee, lines ...int) Call {
	call := Call{Line: 1, Name: "f", Callee: callee}
	for _, line := range lines {
		call.Declarations = append(call.Declarations, Place{"b.go", line})
	}
	return call
}

// finds returns the daemon's word on the same.
func finds(verdict string, lines ...int) api.CallRow {
	row := api.CallRow{FilePath: "a.go", Line: 1, Name: "f", Verdict: verdict}
	for _, line := range lines {
		row.Targets = append(row.Targets, api.CallTarget{FilePath: "b.go", NameLine: line})
	}
	return row
}

func resolves(lines ...int) api.CallRow { return finds(api.Resolved, lines...) }

type counts struct{ right, wrong, missed, indirectRight, indirectMissed, unjudged int }

func TestCompare(t *testing.T) {
	constructor := says(Function, 10)
	constructor.Class = Place{"b.go", 5}
	implicit := says(Function, 5)
	implicit.Class = constructor.Class
	nextLine, unbuilt, elsewhere := resolves(10), resolves(10), resolves(10)
	nextLine.Line, unbuilt.FilePath, elsewhere.Targets[0].FilePath = 2, "c.go", "c.go"
	type theirs = []Call
	type ours = []api.CallRow

	for name, tt := range map[string]struct {
		theirs theirs
		ours   ours
		want   counts
	}{
		"the same declaration":         {theirs{says(Function, 10)}, ours{resolves(10)}, counts{right: 1}},
		"another line":                 {theirs{says(Function, 10)}, ours{resolves(11)}, counts{wrong: 1, missed: 1}},
		"another file":                 {theirs{says(Function, 10)}, ours{elsewhere}, counts{wrong: 1, missed: 1}},
		"another site":                 {theirs{says(Function, 10)}, ours{nextLine}, counts{wrong: 1, missed: 1}},
		"no row":                       {theirs{says(Function, 10)}, nil, counts{missed: 1}},
		"a guess is no edge":           {theirs{says(Function, 10)}, ours{finds("ambiguous", 10, 11)}, counts{missed: 1}},
		"wrong targets beside a right": {theirs{says(Function, 10)}, ours{resolves(10, 11, 12)}, counts{right: 1, wrong: 2}},
		"a repeated edge":              {theirs{says(Function, 10), says(Function, 10)}, ours{resolves(10), resolves(10)}, counts{right: 1}},
		"two callees of one name":      {theirs{says(Function, 10), says(Function, 20)}, ours{resolves(10), resolves(10)}, counts{right: 1, missed: 1}},
		"one of the overloads":         {theirs{says(Function, 10, 11)}, ours{resolves(11)}, counts{right: 1}},
		"all of the overloads":         {theirs{says(Function, 10, 11)}, ours{resolves(10, 11)}, counts{right: 1}},

		"outside, with no edge": {theirs{says(Outside)}, ours{finds("outside")}, counts{}},
		"outside, with an edge": {theirs{says(Outside)}, ours{resolves(10)}, counts{wrong: 1}},

		"indirect and found":      {theirs{says(Indirect, 10)}, ours{resolves(10)}, counts{indirectRight: 1}},
		"indirect, with no edge":  {theirs{says(Indirect, 10)}, ours{finds("indirect")}, counts{indirectMissed: 1}},
		"indirect and mistaken":   {theirs{says(Indirect, 10)}, ours{resolves(11)}, counts{wrong: 1, indirectMissed: 1}},
		"a mention earns nothing": {theirs{says(Mention, 10)}, ours{resolves(10)}, counts{}},
		"a mistaken mention":      {theirs{says(Mention, 10)}, ours{resolves(11)}, counts{wrong: 1}},

		"unresolved":                    {theirs{says(Unresolved)}, ours{resolves(10)}, counts{unjudged: 1}},
		"unresolved beside a right":     {theirs{says(Unresolved), says(Function, 10)}, ours{resolves(11), resolves(10)}, counts{right: 1, unjudged: 1}},
		"unresolved beside a mistake":   {theirs{says(Unresolved), says(Function, 10)}, ours{finds("unknown"), resolves(11)}, counts{wrong: 1, missed: 1}},
		"unresolved beside one outside": {theirs{says(Unresolved), says(Outside)}, ours{resolves(10), resolves(11)}, counts{wrong: 1, unjudged: 1}},
		"a file that was not built":     {nil, ours{unbuilt}, counts{unjudged: 1}},

		"a class with its constructor": {theirs{constructor}, ours{resolves(5, 10)}, counts{right: 1}},
		"a class with another":         {theirs{constructor}, ours{resolves(5, 11)}, counts{wrong: 1, missed: 1}},
		"a class for its constructor":  {theirs{constructor}, ours{resolves(5)}, counts{wrong: 1, missed: 1}},
		"a class that declares none":   {theirs{implicit}, ours{resolves(5)}, counts{right: 1}},
	} {
		s := Compare([]File{{Path: "a.go", Calls: tt.theirs}}, tt.ours)
		if got := (counts{s.Right, len(s.Wrong), len(s.Missed), s.IndirectRight, s.IndirectMissed, s.Unjudged}); got != tt.want {
			t.Errorf("%s: got %+v, want %+v", name, got, tt.want)
		}
	}
}

func TestShares(t *testing.T) {
	calls := []Call{says(Function, 10), says(Function, 11), says(Function, 12), says(Function, 13), says(Indirect, 14), says(Outside), says(Outside)}
	s := Compare([]File{{Path: "a.go", Calls: calls}}, []api.CallRow{resolves(10), resolves(14), resolves(99)})
	if got, want := [3]float64{s.Precision(), s.Recall(), s.RecallWithIndirect()}, [3]float64{0.5, 0.25, 0.4}; got != want {
		t.Errorf("precision, recall and recall with indirect are %v, want %v", got, want)
	}
	if want := map[Callee]int{Function: 4, Indirect: 1, Outside: 2}; !maps.Equal(s.Calls, want) {
		t.Errorf("counted %v, want %v", s.Calls, want)
	}
	if empty := Compare(nil, nil); empty.Precision() != 0 || empty.Recall() != 0 {
		t.Errorf("no edges score %v and %v, want 0", empty.Precision(), empty.Recall())
	}
}
