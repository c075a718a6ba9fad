package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// An Entry is a file or folder met by Walk.
type Entry struct {
	Path string
	Dir  bool
	Stat Stat
	Skip Skip
}

// Walk visits rel, a file or a folder, and all below it, in the order of names. It stops at the first error from visit.
//
// A folder is visited before it is listed and before its rules are read, so a watch added then misses nothing.
// A skipped folder is visited with its Skip, and not entered. If the cause only arises after the visit, as when a worktree
// is being made, the folder is visited a second time, with the Skip.
//
// If rel does not exist, or lies in a skipped folder or in .git, nothing is visited. Things that vanish meanwhile are no error.
func (t *Tree) Walk(ctx context.Context, rel string, visit func(Entry) error) error {
	w := walker{Tree: t, visit: visit}
	if rel == "" {
		return w.walkRoot(ctx)
	}
	var walkErr error
	_, err := t.inFolderOf(rel, func(f *folder, dir *os.Root) { walkErr = w.walk(ctx, f, dir, rel) })
	if err != nil && !isGone(err) {
		return fmt.Errorf("walk %s: %w", t.absolute(rel), err)
	}
	return walkErr
}

type walker struct {
	*Tree
	visit func(Entry) error
}

// walkRoot fails if the root cannot be listed: that is no proof that its files are gone.
func (w walker) walkRoot(ctx context.Context) error {
	info, err := w.root.Stat(".")
	if err != nil {
		return fmt.Errorf("walk %s: %w", w.path, err)
	}
	if err := w.visit(Entry{Dir: true, Stat: statOf(info)}); err != nil {
		return err
	}
	names, err := list(w.root)
	if err != nil {
		return fmt.Errorf("walk %s: %w", w.path, err)
	}
	return w.walkNames(ctx, w.freshRulesOf(nil, "", w.root), w.root, names)
}

func (w walker) walkNames(ctx context.Context, f *folder, dir *os.Root, names []string) error {
	for _, name := range names {
		if err := w.walk(ctx, f, dir, join(f.rel, name)); err != nil {
			return err
		}
	}
	return nil
}

// walk visits the entry rel of the folder f, open as dir.
func (w walker) walk(ctx context.Context, f *folder, dir *os.Root, rel string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	_, name := split(rel)
	if name == gitName {
		return nil
	}
	info, err := dir.Lstat(name)
	if err != nil {
		return w.visitFailed(Entry{Path: rel}, err)
	}
	entry := Entry{Path: rel, Dir: info.IsDir(), Stat: statOf(info), Skip: w.judge(f, rel, info)}
	if !entry.Dir || entry.Skip.Skipped() {
		return w.visit(entry)
	}
	sub, err := openFolder(dir, name, info)
	if err != nil {
		return w.visitFailed(entry, err)
	}
	return errors.Join(w.walkFolder(ctx, f, sub, entry), sub.Close())
}

func (w walker) walkFolder(ctx context.Context, parent *folder, dir *os.Root, entry Entry) error {
	entry.Skip = w.judgeContents(parent, entry.Path, dir)
	if err := w.visit(entry); err != nil || entry.Skip.Skipped() {
		return err
	}
	f := w.freshRulesOf(parent, entry.Path, dir)
	if entry.Skip = f.skip; entry.Skip.Skipped() {
		return w.visit(entry)
	}
	names, err := list(dir)
	if err != nil {
		return w.visitFailed(entry, err)
	}
	return w.walkNames(ctx, f, dir, names)
}

func (w walker) visitFailed(entry Entry, err error) error {
	if isGone(err) {
		return nil
	}
	entry.Skip = unreadable(err)
	return w.visit(entry)
}

func list(dir *os.Root) ([]string, error) {
	file, err := dir.Open(".")
	if err != nil {
		return nil, err
	}
	names, err := file.Readdirnames(-1)
	slices.Sort(names)
	return names, errors.Join(err, file.Close())
}

// openFolder opens the folder that Lstat described as info. os.Root would follow a link that took its place meanwhile.
func openFolder(parent *os.Root, name string, info fs.FileInfo) (*os.Root, error) {
	dir, err := parent.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	opened, err := dir.Stat(".")
	if err == nil && !os.SameFile(info, opened) {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, errors.Join(err, dir.Close())
	}
	return dir, nil
}

// inFolderOf goes down to the folder that holds rel, and calls do with its rules and the open folder.
// If a folder on the way is left out, it returns that folder's Skip instead.
func (t *Tree) inFolderOf(rel string, do func(*folder, *os.Root)) (Skip, error) {
	if !isClean(rel) {
		return Skip{}, fs.ErrNotExist
	}
	return t.descend(t.rulesOf(nil, "", t.root), t.root, rel, do)
}

func (t *Tree) descend(f *folder, dir *os.Root, rest string, do func(*folder, *os.Root)) (Skip, error) {
	name, rest, deeper := strings.Cut(rest, "/")
	if f.skip.Skipped() {
		return f.skip, nil
	} else if !deeper {
		do(f, dir)
		return Skip{}, nil
	}
	info, err := dir.Lstat(name)
	if err != nil {
		return skipUnlessGone(err)
	} else if !info.IsDir() {
		return Skip{}, fs.ErrNotExist
	}
	rel := join(f.rel, name)
	if skip := t.judge(f, rel, info); skip.Skipped() {
		return skip, nil
	}
	sub, err := openFolder(dir, name, info)
	if err != nil {
		return skipUnlessGone(err)
	}
	skip, err := t.descend(t.rulesOf(f, rel, sub), sub, rest, do)
	return skip, errors.Join(err, sub.Close())
}

func skipUnlessGone(err error) (Skip, error) {
	if isGone(err) {
		return Skip{}, fs.ErrNotExist
	}
	return unreadable(err), nil
}
