package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/bench/oracle"
	"github.com/codenavi/codenavi/internal/api"
)

// A graphRun is the graph command and its flags.
type graphRun struct {
	workbench
	checkouts, table, repos, data string
	heldOut                       bool
	faults                        int
}

// A gradedRepo is a repository with its score.
type gradedRepo struct {
	graphRepo
	tree   harness.Tree
	oracle oracle.Oracle
	score  oracle.Score
}

func graphCommand(flags *flag.FlagSet) action {
	var g graphRun
	flags.StringVar(&g.checkouts, "checkouts", "", "the `folder` that holds each repository under its name")
	flags.StringVar(&g.table, "table", "", "a `file` that lists the repositories (default bench/testdata/graph.json)")
	flags.StringVar(&g.repos, "repos", "", "only the repositories with these `names` or languages, separated by commas")
	flags.StringVar(&g.data, "data", "", "a `folder` in which to keep the oracles' answers for the next run")
	flags.BoolVar(&g.heldOut, "held-out", false, "score the held-out repositories in place of those for tuning")
	flags.IntVar(&g.faults, "faults", 0, "list this `many` of each repository's wrong edges, and as many missed ones")
	return func(ctx context.Context, w workbench) error {
		g.workbench = w
		return g.run(ctx)
	}
}

func (g graphRun) run(ctx context.Context) error {
	switch {
	case g.checkouts == "":
		return errors.New("give -checkouts")
	case g.faults < 0:
		return errors.New("-faults must be at least 0")
	case g.faults > 0 && g.heldOut:
		return errors.New("-faults does not go with -held-out: a repository whose faults were seen is no longer held out")
	}
	repos, err := g.chosenRepos()
	if err != nil {
		return err
	}
	graded := make([]gradedRepo, len(repos))
	for i, repo := range repos {
		if graded[i], err = g.grade(ctx, repo); err != nil {
			return fmt.Errorf("%s: %w", repo.Name, err)
		}
	}
	return g.describe(graded)
}

func (g graphRun) grade(ctx context.Context, repo graphRepo) (graded gradedRepo, err error) {
	o, err := oracle.For(repo.Language)
	if err != nil {
		return graded, err
	}
	root, err := resolveRoot(ctx, filepath.Join(g.checkouts, repo.Name))
	if err != nil && repo.GitHub == "" {
		return graded, fmt.Errorf("-checkouts: %w", err)
	} else if err != nil {
		return graded, fmt.Errorf("-checkouts: %w\nCheck out commit %s of github.com/%s there, or leave it out with -repos", err, repo.Commit, repo.GitHub)
	}
	g.progress.Printf("%s: asking %s", repo.Name, o.Description)
	files, err := o.Answers(ctx, root, repo.Project, cmp.Or(g.data, g.scratch))
	if err != nil {
		return graded, err
	}
	files = slices.DeleteFunc(files, func(f oracle.File) bool { return !strings.HasPrefix(f.Path, repo.Under) })
	if len(files) == 0 {
		return graded, fmt.Errorf("the oracle built no file whose path starts with %q", repo.Under)
	}
	g.progress.Printf("%s: indexing", repo.Name)
	rows, err := g.index(ctx, repo, root)
	return gradedRepo{repo, harness.Tree(root), o, oracle.Compare(files, rows)}, err
}

// index returns the calls that a new daemon finds. No index is kept, so a score never comes from an older build's outlines.
func (g graphRun) index(ctx context.Context, repo graphRepo, root string) ([]api.CallRow, error) {
	setup := harness.Setup{Bin: g.bin, Home: filepath.Join(g.scratch, repo.Name), Args: []string{"--embedding-model", "none", "subject=" + root}}
	d, err := setup.Start()
	if err != nil {
		return nil, err
	}
	defer d.Kill()
	if _, err := d.WaitSearchable(ctx); err != nil {
		return nil, err
	}
	return d.Calls(ctx, repo.Under)
}
