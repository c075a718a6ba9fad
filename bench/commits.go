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
	fewestBodyWords          = 40
	commitsPerQuery          = 50
	mostQueries              = 10_000
	wholeHistory             = -1
)

// A commitsRun is the commits command and its flags.
type commitsRun struct {
	dir, revision, name, existing string
	count                         int
	bodies                        bool

	blobs               map[string]string // the hash of each of the revision's files, by its path
	located, unreadable int
}

func commitsCommand(flags *flag.FlagSet) action {
	var r commitsRun
	flags.StringVar(&r.dir, "git", ".", "the `folder` of a git repository")
	flags.StringVar(&r.revision, "rev", "HEAD", "the `commit` that will be searched")
	flags.StringVar(&r.name, "name", "", "the `name` of its checkout (default the folder's)")
	flags.IntVar(&r.count, "count", 60, "the most queries to make, from the newest commits")
	flags.BoolVar(&r.bodies, "bodies", false, "ask whole messages, of those that have a long body: they read much as bug reports do")
	flags.StringVar(&r.existing, "locate", "", "make no queries, but print this `file` of them with the changed lines of those about -name")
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
	if r.blobs, err = r.listFiles(ctx); err != nil {
		return err
	}
	if r.existing != "" {
		return r.relocate(ctx, w)
	}
	commits, err := r.history(ctx, r.count*commitsPerQuery)
	if err != nil {
		return err
	}
	queries := r.queries(commits)
	if len(queries) == 0 {
		return fmt.Errorf("no recent commit of %s makes a query: one needs a subject of %d words, and 1 to %d changed source files that still exist, "+
			"and with -bodies a body of %d words\nIf the clone is shallow, deepen it with: git fetch --unshallow",
			r.dir, fewestWords, mostTargets, fewestBodyWords)
	}
	for _, q := range queries {
		if err := r.print(ctx, w, q); err != nil {
			return err
		}
	}
	w.progress.Printf("%s: %d queries, %d located, %d unreadable diffs. Save them as DIR/%s, and run: rank -queries DIR -checkouts PARENT",
		r.name, len(queries), r.located, r.unreadable, relevance.CommitsFile)
	return nil
}

// print locates a query, and writes its line.
func (r *commitsRun) print(ctx context.Context, w workbench, q relevance.Query) (err error) {
	if q.Changed, err = r.locate(ctx, q); err != nil {
		return err
	}
	line := json.NewEncoder(w.report)
	line.SetEscapeHTML(false)
	return line.Encode(q)
}

func (r *commitsRun) listFiles(ctx context.Context) (map[string]string, error) {
	// Each file is its mode, type and hash with spaces between them, a tab, its path and a NUL.
	listing, err := harness.Tree(r.dir).GitOutput(ctx, "ls-tree", "-r", "-z", "--end-of-options", r.revision)
	if err != nil {
		return nil, fmt.Errorf("-git and -rev must name a repository and one of its commits: %w", err)
	}
	blobs := map[string]string{}
	for file := range strings.SplitSeq(string(listing), "\x00") {
		if object, path, ok := strings.Cut(file, "\t"); ok {
			blobs[path] = object[strings.LastIndex(object, " ")+1:]
		}
	}
	return blobs, nil
}

type commit struct {
	hash, subject, body string
	paths               []string
}

// history returns at most so many commits that have one parent, the newest first.
func (r *commitsRun) history(ctx context.Context, most int) (commits []commit, err error) {
	// Each commit is a NUL, its hash, subject and body and a NUL, and then a line break and a NUL after each of its paths.
	log, err := harness.Tree(r.dir).GitOutput(ctx, "log", "-z", "--format=%x00%H %s%n%b", "--name-only", "--relative", "--no-renames",
		"--no-show-signature", "--min-parents=1", "--no-merges", fmt.Sprint("--max-count=", most), "--end-of-options", r.revision, "--")
	if err != nil {
		return nil, err
	}
	for entry := range strings.SplitSeq(string(log), "\x00\x00") {
		title, paths, _ := strings.Cut(strings.Trim(entry, "\x00"), "\x00\n")
		hash, message, _ := strings.Cut(title, " ")
		subject, body, _ := strings.Cut(message, "\n")
		commits = append(commits, commit{hash, subject, body, strings.Split(paths, "\x00")})
	}
	return commits, nil
}

func (r *commitsRun) queries(commits []commit) (queries []relevance.Query) {
	asked := map[string]bool{}
	for _, c := range commits {
		q := relevance.Query{Repo: r.name, Text: queryOf(c.subject), Commit: c.hash}
		if r.bodies {
			q.Text = withBody(q.Text, c.body)
		}
		for _, path := range c.paths {
			if isSource(path) {
				q.Relevant = append(q.Relevant, relevance.Place{Path: path})
			}
		}
		gone := slices.ContainsFunc(q.Relevant, func(p relevance.Place) bool { return r.blobs[p.Path] == "" })
		if q.Text != "" && !asked[q.Text] && !gone && len(q.Relevant) >= 1 && len(q.Relevant) <= mostTargets {
			queries, asked[q.Text] = append(queries, q), true
		}
	}
	return queries[:min(len(queries), r.count)]
}

var (
	// upkeep is a subject that says nothing of what the code does.
	upkeep = regexp.MustCompile(`(?i)^(merge|revert|bump|release|fixup|squash|wip)\b|^(chore|ci|docs?|style|tests?)(\(.*?\))?:|\b(typos?|gofmt|lint|whitespace|copyright)\b`)
	// trimmings are a leading "fix(scope):" or "[scope]", which often gives the path away, and the numbers of issues.
	trimmings = regexp.MustCompile(`^(\[.*?\]:?\s*|\S+:\s+)+|\(#\d+\)|\B#\d+`)
	// trailers are the lines of a body that name people, links and issues.
	trailers = regexp.MustCompile(`(?im)^([a-z]+(-[a-z]+)+|refs?|fixes|closes):\s.*$`)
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

// withBody returns a query followed by its commit's body, or nothing if that is short.
func withBody(query, body string) string {
	body = strings.TrimSpace(trailers.ReplaceAllString(body, ""))
	if query == "" || len(strings.Fields(body)) < fewestBodyWords {
		return ""
	}
	return query + "\n\n" + body
}

func isSource(path string) bool {
	id := language.Detect(path, nil)
	return !id.IsDoc() && !slices.Contains(dataLanguages, id) && !aside.MatchString(path)
}
