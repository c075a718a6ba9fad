package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/internal/api"
)

// renderCallers is told how many guesses and other references there are in all.
func renderCallers(r *api.CallersResult, guesses, others int) *page {
	p := &page{}
	p.line("Callers of %s — codebase: %s", quoted(r.Symbol), r.Codebase)
	if r.Ambiguous {
		p.line("Ambiguous: the name has %d definitions. Pick one as Type.member or path:line.", len(r.Definitions))
	}
	var uncalled []api.Definition
	for i, d := range r.Definitions {
		switch {
		case d.Calls > 0:
			p.line("\n%s: %s", describeDefinition(d), counted(d.Calls, "call site"))
			p.sites(where(r.CallSites, func(s api.CallSite) bool { return s.Depth == 1 && (!r.Ambiguous || s.Definition == i+1) }))
		case r.Ambiguous:
			uncalled = append(uncalled, d)
		default:
			p.line("\n%s: no resolved call site", describeDefinition(d))
		}
	}
	if len(uncalled) > 0 {
		p.line("\nWith no resolved call site:")
	}
	for _, d := range uncalled {
		p.line("  %s", describeDefinition(d))
	}
	for depth := 2; depth <= mostHops; depth++ {
		if sites := where(r.CallSites, func(s api.CallSite) bool { return s.Depth == depth }); len(sites) > 0 {
			p.line("\nHop %d:", depth)
			p.sites(sites)
		}
	}
	if guesses > 0 {
		p.line("\nGuesses (the name matches, but the call could not be resolved):")
		p.sites(r.Guesses)
		p.more(guesses - len(r.Guesses))
	}
	if others > 0 {
		p.line("\nReferred to without a call:")
		p.sites(r.OtherReferences)
		p.more(others - len(r.OtherReferences))
	}
	if r.CoverageNote != "" {
		p.line("\n%s", r.CoverageNote)
	}
	return p
}

// sites lists those of tests last, and those of one caller that differ only in their lines together.
func (p *page) sites(sites []api.CallSite) {
	var order []api.CallSite
	lines := map[api.CallSite][]string{}
	for _, s := range sites {
		line := fmt.Sprint(s.Line)
		if s.Line = 0; lines[s] == nil {
			order = append(order, s)
		}
		lines[s] = append(lines[s], line)
	}
	indent := "  "
	for _, s := range order {
		if s.IsTest && indent == "  " {
			p.line("  Tests:")
			indent = "    "
		}
		detail := ""
		if s.Callee != "" {
			detail = ", calls " + shownPath(s.Callee)
		}
		if s.Through != "" {
			detail += " (through " + shownPath(s.Through) + ")"
		}
		p.line("%s%s:%s in %s%s", indent, shownPath(s.File), strings.Join(slices.Compact(lines[s]), ","), shownPath(s.Caller), detail)
	}
}

func where[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !keep(item) })
}
