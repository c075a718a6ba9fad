package oracle

import (
	"cmp"
	"maps"
	"slices"

	"github.com/codenavi/codenavi/internal/api"
)

// A Score is how the daemon's edges compare with an oracle's, by the rules in the package's comment.
type Score struct {
	// Calls counts all that the oracle saw, by their sort.
	Calls map[Callee]int
	// Right counts the daemon's right edges, and Found those of them that count in recall.
	Right, Found int
	// Wrong has an item for each wrong edge of the daemon's, and Missed for each edge that it lacks.
	Wrong, Missed []Site
}

// Precision is 0 if the daemon has no edges.
func (s Score) Precision() float64 { return share(s.Right, len(s.Wrong)) }

// Recall is 0 if the oracle has no edges.
func (s Score) Recall() float64 { return share(s.Found, len(s.Missed)) }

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
	for _, site := range pair(files, rows) {
		score.add(*site)
	}
	return score
}

// pair returns the sites of either side in the oracle's files.
func pair(files []File, rows []api.CallRow) []*Site {
	type key struct {
		Place
		name string
	}
	sites, built := map[key]*Site{}, map[string]bool{}
	at := func(file string, line int, name string) *Site {
		k := key{Place{file, line}, name}
		if sites[k] == nil {
			sites[k] = &Site{Place: k.Place, Name: name}
		}
		return sites[k]
	}
	for _, f := range files {
		built[f.Path] = true
		for _, call := range f.Calls {
			site := at(f.Path, call.Line, call.Name)
			site.Theirs = append(site.Theirs, call)
		}
	}
	for _, row := range rows {
		if built[row.FilePath] {
			site := at(row.FilePath, row.Line, row.Name)
			site.Ours = append(site.Ours, row)
		}
	}
	return slices.SortedFunc(maps.Values(sites), func(a, b *Site) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Name, b.Name))
	})
}

func (s *Score) add(site Site) {
	targets := site.targets()
	for i, call := range site.Theirs {
		s.Calls[call.Callee]++
		if slices.ContainsFunc(site.Theirs[:i], call.repeats) {
			continue
		}
		switch found := slices.ContainsFunc(call.Declarations, func(p Place) bool { return targets[p] }); {
		case found && call.Callee == Function:
			s.Right++
			s.Found++
		case found:
			s.Right++
		case call.Callee == Function:
			s.Missed = append(s.Missed, site)
		}
	}
	for target := range targets {
		if !slices.ContainsFunc(site.Theirs, func(c Call) bool { return c.allows(target) }) {
			s.Wrong = append(s.Wrong, site)
		}
	}
}

// targets returns the ends of the daemon's edges.
func (s Site) targets() map[Place]bool {
	targets := map[Place]bool{}
	for _, row := range s.Ours {
		if row.Verdict != "resolved" {
			continue
		}
		for _, t := range row.Targets {
			targets[Place{t.FilePath, t.NameLine}] = true
		}
	}
	return targets
}

func (c Call) repeats(other Call) bool {
	return c.Callee == other.Callee && slices.Equal(c.Declarations, other.Declarations)
}

// allows reports whether an edge to a place is not known to be wrong.
func (c Call) allows(p Place) bool {
	return c.Callee == Unresolved || p == c.Class || slices.Contains(c.Declarations, p)
}
