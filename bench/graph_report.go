package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/bench/oracle"
)

// describe prints the faults first, so that the scores are the last thing on the screen.
func (g graphRun) describe(repos []gradedRepo) error {
	var report strings.Builder
	table := newGrid("Repository", "Language", "Precision", "Recall", "Target", "Met", "Right", "Wrong", "Missed",
		"Indirect", "Outside", "Unresolved", "Unjudged", "Recall with indirect")
	var notes []string
	for _, r := range repos {
		s, o := r.score, r.oracle
		for _, list := range []struct {
			title string
			sites []oracle.Site
		}{{"wrong", s.Wrong}, {"missed", s.Missed}} {
			if g.faults == 0 || len(list.sites) == 0 {
				continue
			}
			faults, err := faultTable(r.tree, spread(list.sites, g.faults))
			if err != nil {
				return err
			}
			fmt.Fprintf(&report, "## %s: %d %s\n\n%s\n%s\n", r.Name, len(list.sites), list.title, commonestNames(list.sites), faults)
		}
		met := "no"
		if s.Precision() >= o.Precision && s.Recall() >= o.Recall {
			met = "yes"
		}
		cells := []string{r.Name, r.Language, roundDown(s.Precision()), roundDown(s.Recall()), fmt.Sprintf("%.2f / %.2f", o.Precision, o.Recall), met}
		for _, n := range []int{s.Right, len(s.Wrong), len(s.Missed), s.Calls[oracle.Indirect], s.Calls[oracle.Outside], s.Calls[oracle.Unresolved], s.Unjudged} {
			cells = append(cells, strconv.Itoa(n))
		}
		table.add(append(cells, roundDown(s.RecallWithIndirect()))...)
		if note := "Oracle for " + o.Language + ": " + o.Description; !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	notes = append(notes, "Right, wrong and missed count edges. Indirect, outside and unresolved count calls that the oracle follows to no function of the codebase",
		"Unjudged counts CodeNavi's edges from unresolved calls, and from files that the oracle did not build",
		"Recall with indirect takes a called parameter, variable or field as a callee too")
	_, err := io.WriteString(g.report, report.String()+table.String()+footnotes(notes))
	return err
}

// roundDown never shows a share as having reached a target that it missed.
func roundDown(share float64) string { return fmt.Sprintf("%.3f", math.Floor(share*1000)/1000) }

// commonestNames returns a table of one row, which counts the sites of each name.
func commonestNames(sites []oracle.Site) string {
	const most = 30
	counts := map[string]int{}
	for _, s := range sites {
		counts[s.Name]++
	}
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	names = names[:min(most, len(names))]
	for i, name := range names {
		names[i] = fmt.Sprintf("%s %d", name, counts[name])
	}
	table := newGrid("Commonest names")
	table.add(strings.Join(names, ", "))
	return table.String()
}

func faultTable(tree harness.Tree, sites []oracle.Site) (string, error) {
	table := newGrid("Site", "Name", "Source", "CodeNavi", "Oracle")
	for _, s := range slices.CompactFunc(sites, func(a, b oracle.Site) bool { return a.Place == b.Place && a.Name == b.Name }) {
		text, err := os.ReadFile(tree.Path(s.File))
		if err != nil {
			return "", err
		}
		var source string
		if lines := strings.Split(string(text), "\n"); s.Line <= len(lines) {
			source = fmt.Sprintf("%.140s", strings.TrimSpace(lines[s.Line-1]))
		}
		table.add(s.String(), s.Name, source, ourAnswer(s), oracleAnswer(s))
	}
	return table.String(), nil
}

func ourAnswer(s oracle.Site) string {
	const mostTargets = 3
	var answers []string
	for _, row := range s.Ours {
		answer := row.Verdict
		for _, t := range row.Targets[:min(mostTargets, len(row.Targets))] {
			answer += fmt.Sprintf(" %s (%s:%d)", t.QualifiedName, t.FilePath, t.NameLine)
		}
		if more := len(row.Targets) - mostTargets; more > 0 {
			answer += fmt.Sprintf(" and %d more", more)
		}
		answers = append(answers, answer)
	}
	return joinAnswers(answers)
}

func oracleAnswer(s oracle.Site) string {
	var answers []string
	for _, call := range s.Theirs {
		answer := string(call.Callee)
		for _, place := range call.Declarations {
			answer += " " + place.String()
		}
		answers = append(answers, answer)
	}
	return joinAnswers(answers)
}

func joinAnswers(answers []string) string {
	return cmp.Or(strings.Join(slices.Compact(answers), "; "), "no call")
}
