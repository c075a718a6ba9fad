package main

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/bench/relevance"
)

const (
	// shortestLine is the fewest characters by which a line is known again.
	shortestLine = 13
	// mostAdded is the most lines that a commit may add to a file, and still be about one place in it.
	mostAdded = 59
)

// importLine says nothing of which function a commit is about.
var importLine = regexp.MustCompile(`^(import|using|#\s*(include|import)|(pub(\(\w+\))? )?use|from \S+ import)\b`)

// relocate prints a file of queries again, with the changed lines of those that are about the repository.
func (r *commitsRun) relocate(ctx context.Context, w workbench) error {
	if _, err := os.Stat(r.existing); err != nil {
		return fmt.Errorf("-locate: %w", err)
	}
	lines, err := relevance.ReadLines(r.existing)
	if err != nil {
		return fmt.Errorf("-locate: %s: %w", r.existing, err)
	}
	if !slices.ContainsFunc(lines, func(l relevance.Line) bool { return l.Query.Repo == r.name }) {
		return fmt.Errorf("-locate: %s has no queries about %q: give the repository's -name", r.existing, r.name)
	}
	commits, err := r.history(ctx, wholeHistory)
	if err != nil {
		return err
	}
	var ours, unmatched int
	for _, line := range lines {
		q, i := line.Query, -1
		if q.Repo == r.name {
			ours++
			if i = slices.IndexFunc(commits, originOf(q)); i < 0 {
				unmatched++
			}
		}
		if i < 0 {
			_, err = fmt.Fprintf(w.report, "%s\n", line.Text)
		} else {
			q.Commit = commits[i].hash
			err = r.print(ctx, w, q)
		}
		if err != nil {
			return err
		}
	}
	w.progress.Printf("%s: %d queries, %d located, %d unreadable diffs, %d without a commit", r.name, ours, r.located, r.unreadable, unmatched)
	return nil
}

// originOf returns a test for the commit that a query was made from.
// Without a hash, that is one which changed all its files, and whose subject holds its words but does not revert them.
func originOf(q relevance.Query) func(commit) bool {
	if q.Commit != "" {
		return func(c commit) bool { return strings.HasPrefix(c.hash, q.Commit) }
	}
	return func(c commit) bool {
		reverts := strings.HasPrefix(c.subject, "Revert") && !strings.HasPrefix(q.Text, "Revert")
		return !reverts && !slices.ContainsFunc(q.Relevant, func(p relevance.Place) bool { return !slices.Contains(c.paths, p.Path) }) &&
			strings.Contains(bareWords(c.subject), bareWords(q.Text))
	}
}

// filler is what a query may have lost of its subject: the numbers of issues, and the punctuation around them.
var filler = regexp.MustCompile(`(#\d+|[^\pL\pN])+`)

func bareWords(text string) string { return filler.ReplaceAllString(" "+text+" ", " ") }

// locate returns where the lines that a query's commit added are now.
// A partial clone lacks some texts, so a file that git cannot read is counted and passed over.
func (r *commitsRun) locate(ctx context.Context, q relevance.Query) (relevance.Changes, error) {
	changes := relevance.Changes{}
	for _, target := range q.Relevant {
		lines, err := r.changedLines(ctx, q.Commit, target.Path)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			r.unreadable++
		case len(lines) > 0:
			changes[target.Path] = lines
		}
	}
	if len(changes) > 0 {
		r.located++
	}
	return changes, nil
}

func (r *commitsRun) changedLines(ctx context.Context, hash, path string) ([]int, error) {
	blob, exists := r.blobs[path]
	if !exists {
		return nil, nil
	}
	tree := harness.Tree(r.dir)
	diff, err := tree.GitOutput(ctx, "diff-tree", "--patch", "--unified=0", "--no-renames", hash, "--", ":(literal)"+path)
	if err != nil {
		return nil, err
	}
	text, err := tree.GitOutput(ctx, "cat-file", "blob", blob)
	if err != nil {
		return nil, err
	}
	return findAdded(string(diff), string(text)), nil
}

// findAdded returns the numbers of a text's lines that one file's diff adds, and that can be told from all its other lines.
func findAdded(diff, text string) (numbers []int) {
	_, hunks, _ := strings.Cut(diff, "\n@@")
	added := strings.Split(hunks, "\n+")[1:]
	if len(added) > mostAdded {
		return nil
	}
	places := map[string][]int{}
	for i, line := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		line = strings.TrimSpace(line)
		places[line] = append(places[line], i+1)
	}
	for _, line := range added {
		line, _, _ = strings.Cut(strings.TrimPrefix(line, "\ufeff"), "\n")
		line = strings.TrimSpace(line)
		if len(places[line]) == 1 && utf8.RuneCountInString(line) >= shortestLine && !importLine.MatchString(line) {
			numbers = append(numbers, places[line][0])
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
