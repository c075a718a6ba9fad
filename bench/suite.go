package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/bench/relevance"
	"github.com/codenavi/codenavi/internal/api"
)

// The sets of queries, which are scored apart.
const (
	labelQueries  = "labels"
	commitQueries = "commits"
	guardQueries  = "guard"
)

var querySets = []string{labelQueries, commitQueries, guardQueries}

// A suite is the queries of one set that are asked of one folder.
type suite struct {
	set, repo, language string
	root                string // absolute
	index               string // names the root among those whose data is kept
	queries             []relevance.Query
}

// texts returns what the queries ask.
func (s suite) texts() []string {
	texts := make([]string, len(s.queries))
	for i, q := range s.queries {
		texts[i] = q.Text
	}
	return texts
}

// An exam is what the commands that ask labelled queries have in common.
type exam struct {
	workbench
	queries, checkouts, repos, set string
	model, reranker, data          string
	guard                          bool
}

func (e *exam) define(flags *flag.FlagSet) {
	flags.StringVar(&e.queries, "queries", "", "the `folder` of labels/NAME.json, commit-queries.jsonl and repos.tsv")
	flags.StringVar(&e.checkouts, "checkouts", "", "the `folder` that holds each repository under its NAME")
	flags.StringVar(&e.repos, "repos", "", "only the repositories with these `names`, separated by commas")
	flags.StringVar(&e.set, "set", "both", "the `queries` to ask: labels, commits or both")
	flags.BoolVar(&e.guard, "guard", false, "ask the built-in queries about Go's own source tree")
	flags.StringVar(&e.model, "model", "", "the embedding model's `name`, or none (default the daemon's)")
	flags.StringVar(&e.data, "data", "", "a `folder` in which to keep indexes and semble's answers for the next run")
}

// open checks the flags, and returns the suites that they choose.
func (e *exam) open(ctx context.Context, w workbench) (suites []suite, err error) {
	e.workbench = w
	if e.data, err = filepath.Abs(cmp.Or(e.data, e.scratch)); err != nil {
		return nil, err
	}
	if e.queries != "" || e.checkouts != "" || !e.guard {
		if suites, err = e.readSuites(); err != nil {
			return nil, err
		}
	}
	if e.guard {
		s, err := guardSuite(ctx, harness.Tree(filepath.Join(e.data, "guard-tree")))
		if err != nil {
			return nil, fmt.Errorf("-guard: %w", err)
		}
		suites = append(suites, s)
	}
	return suites, nil
}

func (e *exam) readSuites() ([]suite, error) {
	if e.queries == "" || e.checkouts == "" {
		return nil, errors.New("give both -queries and -checkouts, or -guard alone")
	}
	if !slices.Contains([]string{labelQueries, commitQueries, "both"}, e.set) {
		return nil, fmt.Errorf("-set is %q, but must be labels, commits or both", e.set)
	}
	repos, err := e.chosenRepos()
	if err != nil {
		return nil, err
	}
	var suites []suite
	for _, repo := range repos {
		for _, s := range []suite{
			{set: labelQueries, root: repo.Root, queries: repo.Labels},
			{set: commitQueries, root: ".", queries: repo.Commits},
		} {
			if len(s.queries) == 0 || e.set != "both" && e.set != s.set {
				continue
			}
			folder := filepath.Join(repo.Name, s.root)
			if s.root, err = filepath.Abs(filepath.Join(e.checkouts, folder)); err == nil {
				_, err = os.ReadDir(s.root)
			}
			if err != nil {
				return nil, fmt.Errorf("-checkouts: %w\nCheck %s out there, or leave it out with -repos", err, repo.Name)
			}
			s.repo, s.language, s.index = repo.Name, repo.Language, folder
			suites = append(suites, s)
		}
	}
	if len(suites) == 0 {
		return nil, fmt.Errorf("-set: the repositories have no queries in the set %s", e.set)
	}
	return suites, nil
}

func (e *exam) chosenRepos() ([]relevance.Repo, error) {
	repos, err := relevance.Read(e.queries)
	if err != nil {
		return nil, fmt.Errorf("-queries: %w", err)
	}
	names := strings.Fields(strings.ReplaceAll(e.repos, ",", " "))
	for _, name := range names {
		if !slices.ContainsFunc(repos, func(r relevance.Repo) bool { return r.Name == name }) {
			return nil, fmt.Errorf("-repos: %s has no queries about %q", e.queries, name)
		}
	}
	return slices.DeleteFunc(repos, func(r relevance.Repo) bool { return len(names) > 0 && !slices.Contains(names, r.Name) }), nil
}

// serve runs a daemon on a suite's root alone, and calls ask once it has every vector and its centrality.
// Each root and model has its own data, so that no choice of flags discards what another run has made.
func (e *exam) serve(ctx context.Context, s suite, ask func(*harness.Daemon) error) (api.Status, error) {
	e.progress.Printf("%s: %d queries (%s)", s.repo, len(s.queries), s.set)
	setup := harness.Setup{
		Bin: e.bin, Home: filepath.Join(e.scratch, "daemon"), Args: []string{"subject=" + s.root},
		Data: filepath.Join(e.data, "indexes", url.PathEscape(cmp.Or(e.model, "default")), url.PathEscape(s.index)),
	}
	if e.model != "" {
		setup.Args = append(setup.Args, "--embedding-model", e.model)
	}
	if e.reranker != "" {
		setup.Env = []string{"RERANKER_MODEL=" + e.reranker}
	}
	d, err := setup.Start()
	if err != nil {
		return api.Status{}, err
	}
	defer d.Kill()
	status, err := awaitService(ctx, d)
	if err == nil {
		_, err = d.WaitVectors(ctx)
	}
	if err == nil {
		err = d.WaitSurvey(ctx)
	}
	if err == nil {
		err = ask(d)
	}
	if err != nil {
		return status, fmt.Errorf("%s: %w", s.repo, err)
	}
	return status, d.Stop(ctx)
}
