package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/bench/relevance"
	"github.com/codenavi/codenavi/internal/api"
)

// everydayQuestions are off-topic for nearly any codebase. The later ones share words with code.
var everydayQuestions = []string{
	"how long should I roast a chicken",
	"best hiking trails in the Scottish highlands",
	"symptoms of vitamin D deficiency",
	"who won the football world cup in 1998",
	"banana bread recipe",
	"why do cats purr",
	"when to prune apple trees",
	"causes of the French revolution",
	"how do I get a red wine stain out of a white shirt",
	"what is the interest rate on a fixed mortgage",
	"how to change a flat tire on a bicycle",
	"file a tax return after the deadline",
	"open a bank account for a child",
	"replace a broken window handle",
	"train a dog to return when called",
	"set the table for a dinner party",
}

// A rankRun is the rank command and its flags.
type rankRun struct {
	exam
	skipPeer bool
	worst    int

	// offTopic holds, for each set, the answers of all its repositories to everydayQuestions.
	offTopic map[string][]ranking
}

// A ranking is one side's answer to a query.
type ranking struct {
	Hits []relevance.Place
	// Offsets holds the characters that come before each hit, and lastly those of the whole answer.
	Offsets []int

	firstName                string // of the first hit's symbol
	lowSignal, rerankSkipped bool
}

// An outcome is a query and what it was answered with.
type outcome struct {
	suite        *suite
	query        relevance.Query
	ours, theirs ranking
}

func rankCommand(flags *flag.FlagSet) action {
	var r rankRun
	r.define(flags)
	flags.StringVar(&r.reranker, "reranker", "", "the `name` to give the daemon as RERANKER_MODEL, or none (default the daemon's)")
	flags.BoolVar(&r.skipPeer, "skip-peer", false, "do not run semble")
	flags.IntVar(&r.worst, "worst", 15, "how many of each set's worst queries to list")
	return func(ctx context.Context, w workbench) error {
		suites, err := r.open(ctx, w)
		if err != nil {
			return err
		}
		return r.run(ctx, suites)
	}
}

func (r *rankRun) run(ctx context.Context, suites []suite) (err error) {
	var (
		outcomes []outcome
		status   api.Status
		peer     = peerRanker{exam: &r.exam}
	)
	r.offTopic = map[string][]ranking{}
	for _, s := range suites {
		var answers []ranking
		status, err = r.serve(ctx, s, func(d *harness.Daemon) (err error) {
			answers, err = askAll(ctx, d, append(s.texts(), everydayQuestions...))
			return err
		})
		if err != nil {
			return err
		}
		r.offTopic[s.set] = append(r.offTopic[s.set], answers[len(s.queries):]...)

		theirs := make([]ranking, len(s.queries))
		if !r.skipPeer {
			if theirs, err = peer.rank(ctx, s); err != nil {
				return fmt.Errorf("%w\nLeave semble out with -skip-peer", err)
			}
		}
		for i, q := range s.queries {
			outcomes = append(outcomes, outcome{&s, q, answers[i], theirs[i]})
		}
	}
	_, err = io.WriteString(r.report, r.render(outcomes, status))
	return err
}

func askAll(ctx context.Context, d *harness.Daemon, queries []string) ([]ranking, error) {
	client, err := d.Connect(ctx)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	answers := make([]ranking, len(queries))
	for i, query := range queries {
		if answers[i], err = askRanking(ctx, client, query); err != nil {
			return nil, err
		}
	}
	return answers, nil
}

// hitStart cannot match in a hit's code, which is escaped.
var hitStart = regexp.MustCompile(`(?m)^<result[ >]`)

func askRanking(ctx context.Context, client *harness.Client, query string) (ranking, error) {
	reply, err := client.Call(ctx, api.SemanticSearch.Name, struct {
		Query string `json:"query"`
	}{query})
	if err != nil {
		return ranking{}, err
	}
	var result api.SearchResult
	if err := json.Unmarshal(reply.Structured, &result); err != nil {
		return ranking{}, err
	}
	starts := hitStart.FindAllStringIndex(reply.Text, -1)
	if len(starts) != len(result.Results) {
		return ranking{}, fmt.Errorf("the answer to %q has %d hits, but its text shows %d", query, len(result.Results), len(starts))
	}
	r := ranking{lowSignal: slices.Contains(result.Diagnostics, "low_signal"), rerankSkipped: result.RerankSkipped}
	for i, hit := range result.Results {
		r.Hits = append(r.Hits, relevance.PlaceOf(hit))
		r.Offsets = append(r.Offsets, utf8.RuneCountInString(reply.Text[:starts[i][0]]))
	}
	r.Offsets = append(r.Offsets, utf8.RuneCountInString(reply.Text))
	if len(result.Results) > 0 {
		r.firstName = result.Results[0].ChunkName
	}
	return r, nil
}

// tokensBefore estimates what is read before the first relevant hit: the whole answer, if there is none.
func (r ranking) tokensBefore(q relevance.Query) float64 {
	const charsPerToken = 4
	passed := len(r.Hits)
	if ranks := q.Ranks(r.Hits); len(ranks) > 0 {
		passed = ranks[0] - 1
	}
	return float64(r.Offsets[passed]) / charsPerToken
}
