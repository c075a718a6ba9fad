package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/internal/api"
	"github.com/codenavi/codenavi/internal/entrypoint"
	"github.com/codenavi/codenavi/internal/index"
)

// The most that an overview lists of each.
const (
	mostFolders     = 100
	mostLargest     = 15
	fewEntryPoints  = 12
	mostEntryPoints = 100
)

func (c call) codebaseOverview(ctx context.Context, args api.OverviewArgs) (api.Answer, error) {
	codebases, err := c.orAll(args.Codebase)
	if err != nil {
		return api.Answer{}, err
	}
	r, err := c.read(ctx, codebases)
	if err != nil {
		return api.Answer{}, err
	}
	var (
		p         page
		overviews []api.Overview
	)
	for _, v := range r.views {
		o := overviewOf(v, args.Section)
		most := mostEntryPoints
		if args.Section == "structure" {
			most = fewEntryPoints
		}
		renderOverview(&p, o, most)
		overviews = append(overviews, o)
	}
	return withRemarks(api.Answer{
		Text: p.String(), Data: overviews, Count: len(overviews), Total: len(overviews),
		Message: "Overview of " + counted(len(overviews), "codebase"), Notes: r.freshness,
	}), nil
}

func overviewOf(v view, section string) api.Overview {
	wants := func(names ...string) bool { return section == "all" || slices.Contains(names, section) }
	o := api.Overview{Codebase: v.of.Name, Files: v.Totals().Files, Chunks: v.Totals().Chunks}
	if wants("structure") {
		o.Directories = tallyBy(v, func(f *index.File) string {
			if top, _, nested := strings.Cut(f.Path, "/"); nested {
				return top + "/"
			}
			return "./"
		})
	}
	if wants("languages") {
		o.Languages = tallyBy(v, languageOf)
	}
	if wants("files") {
		o.LargestFiles = head(tallyBy(v, pathOf), mostLargest)
	}
	if wants("symbols") {
		kinds := map[string]int{}
		for f := range v.Files("") {
			for i := range f.Outline.Symbols {
				kinds[f.Outline.Symbols[i].Kind.String()]++
			}
		}
		o.SymbolKinds = byCount(kinds)
	}
	if wants("structure", "entrypoints") {
		o.EntryPoints = entrypoint.Find(v.Snapshot)
	}
	return o
}

func languageOf(f *index.File) string { return string(f.Language) }
func pathOf(f *index.File) string     { return f.Path }

// tallyBy groups a view's files by name, and returns the groups with the most chunks first.
func tallyBy(v view, name func(*index.File) string) []api.Tally {
	tallies, at := []api.Tally{}, map[string]int{}
	for f := range v.Files("") {
		i, ok := at[name(f)]
		if !ok {
			i, at[name(f)] = len(tallies), len(tallies)
			tallies = append(tallies, api.Tally{Name: name(f)})
		}
		tallies[i].Files++
		tallies[i].Chunks += len(f.Outline.Chunks)
	}
	slices.SortFunc(tallies, func(a, b api.Tally) int { return cmp.Or(b.Chunks-a.Chunks, strings.Compare(a.Name, b.Name)) })
	return tallies
}

func renderOverview(p *page, o api.Overview, entryPoints int) {
	p.line("# %s: %s, %s", o.Codebase, counted(o.Files, "file"), counted(o.Chunks, "chunk"))
	renderTallies(p, "Top-level directories", o.Directories)
	renderTallies(p, "Languages", o.Languages)
	renderLargest(p, o.LargestFiles)
	renderCounts(p, "Symbols", o.SymbolKinds)
	if o.EntryPoints != nil {
		p.line("\n## Entry points")
		for _, e := range head(o.EntryPoints, entryPoints) {
			p.line("- %s (%s)", shownPath(e.FilePath), strings.TrimSuffix(e.Kind+": "+shownPath(e.Detail), ": "))
		}
		if more := len(o.EntryPoints) - entryPoints; more > 0 {
			p.line("- and %d more", more)
		} else if len(o.EntryPoints) == 0 {
			p.line("None found.")
		}
	}
	p.line("")
}

func renderTallies(p *page, title string, tallies []api.Tally) {
	if len(tallies) == 0 {
		return
	}
	p.line("\n## %s", title)
	for _, t := range head(tallies, mostFolders) {
		p.line("- %s: %s, %s", shownPath(t.Name), counted(t.Chunks, "chunk"), counted(t.Files, "file"))
	}
	if more := len(tallies) - mostFolders; more > 0 {
		p.line("- and %d smaller", more)
	}
}

func renderLargest(p *page, files []api.Tally) {
	if len(files) > 0 {
		p.line("\n## Files with the most chunks")
	}
	for _, f := range files {
		p.line("- %s: %d", shownPath(f.Name), f.Chunks)
	}
}

func renderCounts(p *page, title string, counts []api.Count) {
	if len(counts) > 0 {
		p.line("\n## %s", title)
	}
	for _, c := range counts {
		p.line("- %s: %d", c.Name, c.Count)
	}
}
