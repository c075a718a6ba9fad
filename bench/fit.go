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

// collect adds a suite's explained hits to the sample.
func (r *fitRun) collect(ctx context.Context, d *harness.Daemon, s suite) error {
	origin := fit.Origin{Set: s.set, Repo: s.repo, Weight: setWeights[s.set]}
	for _, q := range s.queries {
		rows, err := explainedHits(ctx, d, q.Text, "")
		if err != nil {
			return err
		}
		var confined [][]api.SearchRow
		for _, path := range slices.Sorted(maps.Keys(q.Changed)) {
			chunks, err := explainedHits(ctx, d, q.Text, path)
			if isNotFound(err) {
				r.progress.Printf("%s: %q is not indexed, so no function is chosen in it", s.repo, path)
				continue
			}
			if err != nil {
				return err
			}
			// The filter is a prefix, so a.js lets a.json in.
			confined = append(confined, slices.DeleteFunc(chunks, func(row api.SearchRow) bool { return row.File != path }))
		}
		if err := r.sample.Add(origin, q, rows, confined...); err != nil {
			return err
		}
		places := make([]relevance.Place, len(rows))
		for i, row := range rows {
			places[i] = relevance.PlaceOf(row.Hit)
		}
		r.served.Add(origin, q.NDCG(places))
		r.served.Function.Add(q.Changed, places)
	}
	return nil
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
