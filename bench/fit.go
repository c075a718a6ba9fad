package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"math"

	"github.com/codenavi/codenavi/bench/fit"
	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/bench/relevance"
	"github.com/codenavi/codenavi/internal/api"
)

// candidates is how many hits of each query are ordered again: the most that semantic_search returns.
const candidates = 100

// A fitRun is the fit command and its flags.
type fitRun struct {
	exam
	l2 float64

	sample fit.Sample
	served map[string]relevance.Scores // by set, in the daemon's own order
}

func fitCommand(flags *flag.FlagSet) action {
	r := fitRun{exam: exam{reranker: "none"}, served: map[string]relevance.Scores{}}
	r.define(flags)
	flags.Float64Var(&r.l2, "l2", 1e-4, "how strongly weights are pulled towards 0")
	return func(ctx context.Context, w workbench) error {
		if !(r.l2 > 0 && r.l2 <= 1) {
			return fmt.Errorf("-l2 is %v, but must be more than 0 and at most 1", r.l2)
		}
		suites, err := r.open(ctx, w)
		if err != nil {
			return err
		}
		return r.run(ctx, suites)
	}
}

func (r *fitRun) run(ctx context.Context, suites []suite) (err error) {
	var status api.Status
	for _, s := range suites {
		if status, err = r.serve(ctx, s, func(d *harness.Daemon) error { return r.collect(ctx, d, s) }); err != nil {
			return err
		}
	}
	r.progress.Printf("fitting %d signals", len(r.sample.Signals))
	study, err := r.sample.Study(r.l2)
	if err != nil {
		return err
	}
	_, err = io.WriteString(r.report, r.render(study, status))
	return err
}

// collect adds a suite's explained hits to the sample. The guard's are not learned from, so that it stays a fair test.
func (r *fitRun) collect(ctx context.Context, d *harness.Daemon, s suite) error {
	if r.served[s.set] == nil {
		r.served[s.set] = relevance.Scores{}
	}
	for _, q := range s.queries {
		var rows []api.SearchRow
		args := api.SearchArgs{Query: q.Text, Limit: candidates, MaxChars: math.MaxInt32, Explain: true}
		if err := d.Admin(ctx, api.SemanticSearch.Name, args, &api.Answer{Data: &rows}); err != nil {
			return err
		}
		if err := r.sample.Add(fit.Origin{Set: s.set, Repo: s.repo, ScoredOnly: s.set == guardQueries}, q, rows); err != nil {
			return err
		}
		places := make([]relevance.Place, len(rows))
		for i, row := range rows {
			places[i] = relevance.PlaceOf(row.Hit)
		}
		r.served[s.set].Add(s.repo, q.NDCG(places))
	}
	return nil
}
