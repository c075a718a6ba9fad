package main

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/bench/relevance"
	"github.com/codenavi/codenavi/internal/language"
)

// What makes a commit a fair query, and how far back such commits are looked for.
const (
	fewestWords, mostTargets = 4, 3
	commitsPerQuery          = 50
	mostQueries              = 10_000
)

// A commitsRun is the commits command's flags.
type commitsRun struct {
	dir, revision, name string
	count               int
}

func commitsCommand(flags *flag.FlagSet) action {
	var r commitsRun
	flags.StringVar(&r.dir, "git", ".", "the `folder` of a git repository")
	flags.StringVar(&r.revision, "rev", "HEAD", "the `commit` that will be searched")
	flags.StringVar(&r.name, "name", "", "the `name` of its checkout (default the folder's)")
	flags.IntVar(&r.count, "count", 60, "the most queries to make, from the newest commits")
	return r.run
}

// run prints the lines of a relevance.CommitsFile.
func (r *commitsRun) run(ctx context.Context, w workbench) (err error) {
	if r.count < 1 || r.count > mostQueries {
		return fmt.Errorf("-count is %d, but must be from 1 to %d", r.count, mostQueries)
	}
	if r.dir, err = filepath.Abs(r.dir); err != nil {
		return err
	}
	if r.name = cmp.Or(r.name, filepath.Base(r.dir)); !filepath.IsLocal(r.name) {
		return fmt.Errorf("-name is %q, but must be the name of a folder", r.name)
	}
	queries, err := r.queries(ctx)
	if err != nil {
		return err
	}
	if len(queries) == 0 {
		return fmt.Errorf("no recent commit of %s makes a query: one needs a subject of %d words, and 1 to %d changed source files that still exist\n"+
			"If the clone is shallow, deepen it with: git fetch --unshallow", r.dir, fewestWords, mostTargets)
	}
	lines := json.NewEncoder(w.report)
	lines.SetEscapeHTML(false)
	for _, q := range queries {
		if err := lines.Encode(q); err != nil {
			return err
		}
	}
	w.progress.Printf("%s: %d queries. Save them as DIR/%s, and run: rank -queries DIR -checkouts PARENT", r.name, len(queries), relevance.CommitsFile)
	return nil
}

func (r *commitsRun) queries(ctx context.Context) ([]relevance.Query, error) {
	tree := harness.Tree(r.dir)
	listing, err := tree.GitOutput(ctx, "ls-tree", "-r", "-z", "--name-only", "--end-of-options", r.revision)
	if err != nil {
		return nil, fmt.Errorf("-git and -rev must name a repository and one of its commits: %w", err)
	}
	exists := map[string]bool{}
	for path := range strings.SplitSeq(string(listing), "\x00") {
		exists[path] = true
	}
	// Each commit is a NUL, its subject and a NUL, and then a line break and a NUL after each of its paths.
	history, err := tree.GitOutput(ctx, "log", "-z", "--format=%x00%s", "--name-only", "--relative", "--no-renames", "--no-show-signature",
		"--min-parents=1", "--no-merges", fmt.Sprint("--max-count=", r.count*commitsPerQuery), "--end-of-options", r.revision, "--")
	if err != nil {
		return nil, err
	}

	var queries []relevance.Query
	asked := map[string]bool{}
	for commit := range strings.SplitSeq(string(history), "\x00\x00") {
		subject, paths, _ := strings.Cut(strings.TrimLeft(commit, "\x00"), "\x00\n")
		q := relevance.Query{Repo: r.name, Text: queryOf(subject)}
		for path := range strings.SplitSeq(paths, "\x00") {
			if isSource(path) {
				q.Relevant = append(q.Relevant, relevance.Place{Path: path})
			}
		}
		gone := slices.ContainsFunc(q.Relevant, func(p relevance.Place) bool { return !exists[p.Path] })
		if q.Text != "" && !asked[q.Text] && !gone && len(q.Relevant) >= 1 && len(q.Relevant) <= mostTargets {
			queries, asked[q.Text] = append(queries, q), true
		}
	}
	return queries[:min(len(queries), r.count)], nil
}

var (
	// upkeep is a subject that says nothing of what the code does.
	upkeep = regexp.MustCompile(`(?i)^(merge|revert|bump|release|fixup|squash|wip)\b|^(chore|ci|docs?|style|tests?)(\(.*?\))?:|\b(typos?|gofmt|lint|whitespace|copyright)\b`)
	// trimmings are a leading "fix(scope):" or "[scope]", which often gives the path away, and the numbers of issues.
	trimmings = regexp.MustCompile(`^(\[.*?\]:?\s*|\S+:\s+)+|\(#\d+\)|\B#\d+`)
	// aside is a path of tests, examples, documents or other projects' code.
	aside = regexp.MustCompile(`(?i:(^|[/_.-])(tests?|specs?|testdata|fixtures?)[/_.-]|(^|/)(docs?|examples?|vendor|third_party|node_modules|\.[^/]+)/)|[a-z](Tests?|Spec)[./]`)

	dataLanguages = []language.ID{language.Unknown, "csv", "diff", "gomod", "ini", "json", "requirements", "toml", "xml", "yaml"}
)

// queryOf returns the words of a commit's subject that describe its change, or nothing if there are too few.
func queryOf(subject string) string {
	words := strings.Fields(trimmings.ReplaceAllString(subject, ""))
	if len(words) < fewestWords || upkeep.MatchString(subject) {
		return ""
	}
	return strings.Join(words, " ")
}

func isSource(path string) bool {
	id := language.Detect(path, nil)
	return !id.IsDoc() && !slices.Contains(dataLanguages, id) && !aside.MatchString(path)
}
