package oracle

import (
	"cmp"
	"maps"
	"slices"

	"github.com/codenavi/codenavi/internal/api"
)

// A Score is how the daemon's edges compare with an oracle's.
type Score struct {
	// Calls counts all that the oracle saw, by their sort.
	Calls map[Callee]int
	// Right counts the oracle's edges to functions that the daemon has too.
	Right int
	// Wrong has an item for each wrong edge of the daemon's, from any sort of call, and Missed for each edge to a function that it lacks.
	Wrong, Missed []Site
	// IndirectRight and IndirectMissed count the oracle's edges from indirect calls.
	IndirectRight, IndirectMissed int
	// Unjudged counts the daemon's edges from calls that the oracle cannot resolve, and from files that it did not build.
	Unjudged int
}

// Precision is 0 if the daemon has no edges.
func (s Score) Precision() float64 { return share(s.Right, len(s.Wrong)) }

// Recall is 0 if the oracle has no edges.
func (s Score) Recall() float64 { return share(s.Right, len(s.Missed)) }

// RecallWithIndirect takes a called parameter, variable or field as a callee too.
func (s Score) RecallWithIndirect() float64 {
	return share(s.Right+s.IndirectRight, len(s.Missed)+s.IndirectMissed)
}

func share(part, rest int) float64 { return float64(part) / float64(max(1, part+rest)) }

// A Site is what both sides say of the calls of one name on one line.
type Site struct {
	Place
	Name   string
	Ours   []api.CallRow
	Theirs []Call
}

// Compare scores the daemon's rows against an oracle's files. Faults are in the order of paths and lines.
func Compare(files []File, rows []api.CallRow) Score {
	score := Score{Calls: map[Callee]int{}}
	built := map[string]bool{}
	for _, f := range files {
		built[f.Path] = true
	}
	for _, site := range pair(files, rows) {
		if built[site.File] {
			score.add(*site)
		} else {
			score.Unjudged += len(site.targets())
		}
	}
	return score
}

// pair returns the sites of either side.
func pair(files []File, rows []api.CallRow) []*Site {
	type key struct {
		Place
		name string
	}
	sites := map[key]*Site{}
	at := func(file string, line int, name string) *Site {
		k := key{Place{file, line}, name}
		if sites[k] == nil {
			sites[k] = &Site{Place: k.Place, Name: name}
		}
		return sites[k]
	}
	for _, f := range files {
		for _, call := range f.Calls {
			site := at(f.Path, call.Line, call.Name)
			site.Theirs = append(site.Theirs, call)
		}
	}
	for _, row := range rows {
		site := at(row.FilePath, row.Line, row.Name)
		site.Ours = append(site.Ours, row)
	}
	return slices.SortedFunc(maps.Values(sites), func(a, b *Site) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Name, b.Name))
	})
}

func (s *Score) add(site Site) {
	targets := site.targets()
	unresolved, unmatched := false, 0
	for i, call := range site.Theirs {
		s.Calls[call.Callee]++
		found := slices.ContainsFunc(call.Declarations, func(p Place) bool { return targets[p] })
		if call.Callee == Unresolved {
			unresolved = true
		} else if !found {
			unmatched++
		}
		switch {
		case slices.ContainsFunc(site.Theirs[:i], call.repeats):
		case call.Callee == Function && found:
			s.Right++
		case call.Callee == Function:
			s.Missed = append(s.Missed, site)
		case call.Callee == Indirect && found:
			s.IndirectRight++
		case call.Callee == Indirect:
			s.IndirectMissed++
		}
	}
	strays := 0
	for target := range targets {
		if !slices.ContainsFunc(site.Theirs, func(c Call) bool { return slices.Contains(c.Declarations, target) }) {
			strays++
		}
	}
	// A line may call one name twice. An unresolved call then excuses no edge that could have come from the other.
	wrong := strays
	if unresolved {
		wrong = min(strays, unmatched)
	}
	s.Wrong = append(s.Wrong, slices.Repeat([]Site{site}, wrong)...)
	s.Unjudged += strays - wrong
}

// targets returns the ends of the daemon's edges. A Java class that a row gives beside its constructor is no edge of its own.
func (s Site) targets() map[Place]bool {
	targets := map[Place]bool{}
	for _, row := range s.Ours {
		if row.Verdict != api.Resolved {
			continue
		}
		for _, t := range row.Targets {
			p := Place{t.FilePath, t.NameLine}
			if len(row.Targets) == 1 || !slices.ContainsFunc(s.Theirs, func(c Call) bool { return c.Class == p && !slices.Contains(c.Declarations, p) }) {
				targets[p] = true
			}
		}
	}
	return targets
}

func (c Call) repeats(other Call) bool {
	return c.Callee == other.Callee && slices.Equal(c.Declarations, other.Declarations)
}
