package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/bench/harness"
)

// The branches of a repository that a command makes.
const (
	mainBranch  = "main"
	otherBranch = "other"
)

// A corpus is some real files, which are only ever changed in a copy.
type corpus struct {
	root  harness.Tree
	files []harness.File
}

// openCorpus lists the folder that -root names.
func openCorpus(ctx context.Context, root string) (c corpus, err error) {
	if root, err = resolveRoot(ctx, root); err == nil {
		c.root = harness.Tree(root)
		c.files, err = c.root.Files()
	}
	if err == nil && len(c.typical()) == 0 {
		err = fmt.Errorf("%s has no Go file to edit", root)
	}
	if err != nil {
		return c, fmt.Errorf("-root: %w", err)
	}
	return c, nil
}

// sample returns at most n files, evenly spaced, leaving out the few that would take most of the time.
func (c corpus) sample(n int) corpus {
	const largest = 64 << 10
	return corpus{c.root, spread(slices.DeleteFunc(slices.Clone(c.files), func(f harness.File) bool { return f.Size > largest }), n)}
}

// typical returns the Go files outside test data, less the smallest and the largest tenth.
func (c corpus) typical() []harness.File {
	files := slices.DeleteFunc(slices.Clone(c.files), func(f harness.File) bool {
		return filepath.Ext(f.Path) != ".go" || strings.Contains("/"+f.Path, "/testdata/")
	})
	slices.SortStableFunc(files, bySize)
	files = files[len(files)/10 : len(files)-len(files)/10]
	slices.SortFunc(files, func(a, b harness.File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

func bySize(a, b harness.File) int { return cmp.Compare(a.Size, b.Size) }

// repository copies the files to a new git repository, and leaves it on mainBranch.
// On otherBranch, if any files are to be changed, each of those ends in the function branchMarker.
func (c corpus) repository(ctx context.Context, tree harness.Tree, changed []harness.File) error {
	if err := tree.Copy(c.root, "", c.files...); err != nil {
		return err
	}
	if err := tree.Commit(ctx, mainBranch); err != nil || len(changed) == 0 {
		return err
	}
	if err := tree.Copy(c.root, branchMarker.declaration(), changed...); err != nil {
		return err
	}
	if err := tree.Commit(ctx, otherBranch); err != nil {
		return err
	}
	return tree.Git(ctx, "checkout", mainBranch)
}

// readable returns those of the files that the daemon serves. It fails if there are none.
func readable(ctx context.Context, client *harness.Client, files []harness.File) ([]harness.File, error) {
	var served []harness.File
	for _, f := range files {
		_, err := readLookup.ask(ctx, client, question{path: f.Path})
		if err == nil {
			served = append(served, f)
		} else if refusal := new(harness.ToolError); !errors.As(err, &refusal) {
			return nil, err
		}
	}
	if len(served) == 0 {
		return nil, fmt.Errorf("the daemon skips all of the %d files that were picked: choose another -root", len(files))
	}
	return served, nil
}
