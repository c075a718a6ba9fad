package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/codenavi/codenavi/bench/fit"
	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/bench/relevance"
	"github.com/codenavi/codenavi/internal/api"
	"github.com/codenavi/codenavi/rpc"
)

// candidates is how many hits of each query are ordered again: the most that semantic_search returns.
const candidates = 100

// setWeights is how many times each set's queries count in the loss. Labels are fewer than commits, and more like what
// users ask. The guard's are not learned from, so that it stays a fair test.
var setWeights = map[string]float64{labelQueries: 2, commitQueries: 1, guardQueries: 0}

// A fitRun is the fit command and its flags.
type fitRun struct {
	exam
	l2 float64

	sample fit.Sample
	served fit.Result // in the daemon's own order
}

func fitCommand(flags *flag.FlagSet) action {
	r := fitRun{exam: exam{reranker: "none"}}
	r.define(flags)
	flags.Float64Var(&r.l2, "l2", 1.5e-4, "how strongly weights are pulled towards 0")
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

// collect adds a suite's explained hits to the sample. It asks a few queries at once, and adds them in order so that a fit is repeatable.
func (r *fitRun) collect(ctx context.Context, d *harness.Daemon, s suite) error {
	const atOnce = 8
	origin := fit.Origin{Set: s.set, Repo: s.repo, Weight: setWeights[s.set]}
	for batch := range slices.Chunk(s.queries, atOnce) {
		var asking errgroup.Group
		answers := make([]explained, len(batch))
		for i, q := range batch {
			asking.Go(func() (err error) {
				answers[i], err = r.ask(ctx, d, q)
				return err
			})
		}
		if err := asking.Wait(); err != nil {
			return err
		}
		for i, q := range batch {
			if err := r.sample.Add(origin, q, answers[i].rows, answers[i].confined...); err != nil {
				return err
			}
			var places []relevance.Place
			for _, row := range answers[i].rows {
				places = append(places, relevance.PlaceOf(row.Hit))
			}
			r.served.Add(origin, q.NDCG(places))
			r.served.Function.Add(q.Changed, places)
		}
	}
	return nil
}

// An explained answer is a query's hits in the whole codebase, and in each of its changed files.
type explained struct {
	rows     []api.SearchRow
	confined [][]api.SearchRow
}

func (r *fitRun) ask(ctx context.Context, d *harness.Daemon, q relevance.Query) (answer explained, err error) {
	for _, path := range slices.Sorted(maps.Keys(q.Changed)) {
		rows, err := explainedHits(ctx, d, q.Text, path)
		switch {
		case isNotFound(err):
			r.progress.Printf("%q is not indexed, so no function is chosen in it", path)
		case err != nil:
			return answer, err
		default: // the filter is a prefix, so a.js lets a.json in
			answer.confined = append(answer.confined, slices.DeleteFunc(rows, func(row api.SearchRow) bool { return row.File != path }))
		}
	}
	answer.rows, err = explainedHits(ctx, d, q.Text, "")
	return answer, err
}

func explainedHits(ctx context.Context, d *harness.Daemon, query, prefix string) (rows []api.SearchRow, err error) {
	args := api.SearchArgs{Query: query, Limit: candidates, Filters: api.Filters{SourceFilter: prefix}, MaxChars: math.MaxInt32, Explain: true}
	err = d.Admin(ctx, api.SemanticSearch.Name, args, &api.Answer{Data: &rows})
	return rows, err
}

func isNotFound(err error) bool {
	var failure api.Error
	reply, ok := errors.AsType[*rpc.Error](err)
	return ok && json.Unmarshal(reply.Data, &failure) == nil && failure.Code == api.CodeNotFound
}
