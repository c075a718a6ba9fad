package graph

import (
	"context"
	"slices"

	"github.com/codenavi/codenavi/internal/centrality"
	"github.com/codenavi/codenavi/internal/facts"
	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/language"
	"github.com/codenavi/codenavi/internal/resolve"
)

// A Survey is what only the whole graph of a snapshot shows. It is immutable, and the zero value knows nothing.
type Survey struct {
	Centrality *centrality.Scores
	Calls      map[language.ID]Tally
}

// A Tally counts call sites.
type Tally struct {
	All, Resolved int
	// Unclear are those that are ambiguous or unknown. The rest call something outside the codebase, or a variable's value.
	Unclear int
}

// surveyBatch is how many bytes of facts one resolver is given. A resolver forgets nothing, so this bounds a survey's memory.
const surveyBatch = 512 << 10

// TakeSurvey resolves every site of a snapshot, on one core.
func TakeSurvey(ctx context.Context, snapshot *index.Snapshot, o Options) (Survey, error) {
	files := slices.SortedFunc(snapshot.Files(""), compareFiles)
	edges, calls := centrality.NewBuilder(files), map[language.ID]Tally{}
	g, room := New(snapshot, o), surveyBatch
	for _, f := range files {
		if ctx.Err() != nil {
			return Survey{}, context.Cause(ctx)
		} else if !g.Covers(f) {
			continue
		} else if room -= len(f.Outline.Facts); room < 0 {
			g, room = New(snapshot, o), surveyBatch
		}
		tally := calls[f.Language]
		for _, s := range g.resolver.Facts(f).Sites {
			site := g.resolve(f, s)
			if tally.add(site); site.Verdict != resolve.Resolved {
				continue
			}
			for _, target := range site.Targets {
				edges.Add(site.Caller(), target, site.Relation == facts.Calls)
			}
		}
		calls[f.Language] = tally
	}
	return Survey{Centrality: edges.Scores(), Calls: calls}, nil
}

func (t *Tally) add(site Site) {
	if site.Relation != facts.Calls {
		return
	}
	switch t.All++; site.Verdict {
	case resolve.Resolved:
		t.Resolved++
	case resolve.Ambiguous, resolve.Unknown:
		t.Unclear++
	case resolve.Outside, resolve.Indirect:
	}
}
