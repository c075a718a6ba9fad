package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/internal/api"
)

// A staleRun is the stale command and its flags.
type staleRun struct {
	trial
	rounds, clients, files int
	seed                   uint64
}

// A tally counts queries by how they went.
type tally struct {
	queries, errors int
	noted           int // answers with a freshness note
	stale           int
	staleNoted      int // those of the stale ones that had a freshness note
}

// standingProbes are there from the start, so that a write seldom goes to the newest file.
const standingProbes = 5

// lookups are used in turn, each for one pass over the writes.
var lookups = []lookup{grepLookup, symbolLookup, semanticLookup, readLookup}

func staleCommand(flags *flag.FlagSet) action {
	var s staleRun
	s.define(flags)
	flags.IntVar(&s.rounds, "rounds", 1000, "how many writes are each followed by a query")
	flags.IntVar(&s.clients, "clients", 8, "how many other clients query meanwhile")
	flags.IntVar(&s.files, "files", 1000, "how many files are copied")
	flags.Uint64Var(&s.seed, "seed", 1, "decides which file each write goes to")
	return func(ctx context.Context, w workbench) error {
		s.workbench = w
		return s.run(ctx)
	}
}

func (s staleRun) run(ctx context.Context) error {
	if min(s.rounds, s.files) < 1 || s.clients < 0 {
		return errors.New("-rounds and -files must be at least 1, and -clients at least 0")
	}
	source, err := openCorpus(ctx, s.root)
	if err != nil {
		return err
	}
	source = source.sample(s.files)
	tree, setup := s.place("tree")
	if err := source.repository(ctx, tree, nil); err != nil {
		return err
	}
	writer := &scribe{tree: tree, random: rand.New(rand.NewPCG(s.seed, 0))}
	for range standingProbes {
		if _, err := writer.create(); err != nil {
			return err
		}
	}

	d, err := setup.Start()
	if err != nil {
		return err
	}
	defer d.Kill()
	status, err := awaitService(ctx, d)
	if err != nil {
		return err
	}
	start := time.Now()
	own, others, err := s.contend(ctx, d, writer, source.files)
	if err != nil {
		return err
	}
	if err := s.describe(status, own, others, time.Since(start)); err != nil {
		return err
	}
	if failed := own.errors + others.errors; own.stale > 0 || failed > 0 {
		return errors.Join(fmt.Errorf("%d answers were stale, and %d queries failed", own.stale, failed), d.Ended())
	}
	return d.Stop(ctx)
}

// contend plays the rounds while the other clients query.
func (s staleRun) contend(ctx context.Context, d *harness.Daemon, writer *scribe, files []harness.File) (own, others tally, err error) {
	clients := make([]*harness.Client, 1+s.clients)
	for i := range clients {
		if clients[i], err = d.Connect(ctx); err != nil {
			return own, others, err
		}
		defer clients[i].Close()
	}
	if files, err = readable(ctx, clients[0], spread(files, 40)); err != nil {
		return own, others, err
	}

	var crowd sync.WaitGroup
	tallies := make([]tally, s.clients)
	during, end := context.WithCancel(ctx)
	for i := range tallies {
		crowd.Go(func() { tallies[i] = s.chatter(during, clients[1+i], i, files) })
	}
	own, err = s.play(ctx, clients[0], writer)
	end()
	crowd.Wait()
	for _, t := range tallies {
		others.queries, others.errors, others.noted = others.queries+t.queries, others.errors+t.errors, others.noted+t.noted
	}
	return own, others, err
}

// play follows each write with one query, which is not repeated.
func (s staleRun) play(ctx context.Context, client *harness.Client, writer *scribe) (t tally, err error) {
	for round := range s.rounds {
		write, l := writes[round%len(writes)], lookups[round/len(writes)%len(lookups)]
		c, err := write.make(writer)
		if err != nil {
			return t, err
		}
		answer, err := l.ask(ctx, client, c.question())
		if ctx.Err() != nil {
			return t, ctx.Err()
		}
		// That a file is missing is an answer, which may be right or stale.
		if refusal, ok := errors.AsType[*harness.ToolError](err); ok && l.tool == readLookup.tool && strings.Contains(refusal.Text, " has no file ") {
			answer, err = refusal.Text, nil
		}
		if s.count(&t, answer, err); err == nil && !c.shownIn(answer) {
			if t.stale++; hasFreshnessNote(answer) {
				t.staleNoted++
			}
			s.progress.Printf("round %d: %s is stale after %q, %+v: %.1000q", round+1, l.tool, write.name, c, answer)
		}
	}
	return t, nil
}

// chatter queries with no pause until ctx ends. Each client begins at another place in the workload.
func (s staleRun) chatter(ctx context.Context, client *harness.Client, place int, files []harness.File) (t tally) {
	texts := map[string][]string{grepLookup.tool: patterns, symbolLookup.tool: symbols, semanticLookup.tool: queries, readLookup.tool: {""}}
	for n := place; ; n++ {
		l, i := lookups[n%len(lookups)], place+n/len(lookups)
		answer, err := l.ask(ctx, client, question{text: texts[l.tool][i%len(texts[l.tool])], path: files[i%len(files)].Path})
		if ctx.Err() != nil {
			return t
		}
		s.count(&t, answer, err)
	}
}

func (s staleRun) count(t *tally, answer string, err error) {
	const shownErrors = 3 // for each client: once the daemon is gone, every query fails
	t.queries++
	if err != nil {
		if t.errors++; t.errors <= shownErrors {
			s.progress.Print(err)
		}
	} else if hasFreshnessNote(answer) {
		t.noted++
	}
}

func (s staleRun) describe(status api.Status, own, others tally, took time.Duration) error {
	table := newScorecard()
	table.show("Rounds of write, then query", own.queries)
	table.none("Stale answers", own.stale)
	table.show("Stale answers that had a freshness note", own.staleNoted)
	table.show("Answers with a freshness note, stale or not", own.noted)
	table.none("Errors", own.errors)
	table.show(fmt.Sprintf("Queries by %d other clients", s.clients), others.queries)
	table.show("Their answers with a freshness note", others.noted)
	table.none("Their errors", others.errors)

	var kinds, tools []string
	for _, w := range writes {
		kinds = append(kinds, w.name)
	}
	for _, l := range lookups {
		tools = append(tools, "`"+l.tool+"`")
	}
	return s.publish(table, status,
		fmt.Sprintf("Tree: %s. The vectors were not awaited. The seed was %d, and the rounds took %s", describeTree(status), s.seed, seconds(took)),
		fmt.Sprintf("Each write (%s) meets each tool (%s) once in %d rounds, over HTTP and with no pause",
			strings.Join(kinds, ", "), strings.Join(tools, ", "), len(writes)*len(lookups)),
		"An answer is stale if it lacks the new text or path, or has the old")
}
