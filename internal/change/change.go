// Package change finds the symbols that a diff changes.
//
// It works out the codebase as it is before the diff and as it is after, whichever of the two is on disk. What a removed function
// leaves dangling can be found only in the former, and what a new method overrides only in the latter.
package change

import (
	"context"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/internal/diff"
	"github.com/codenavi/codenavi/internal/index"
)

// A Status is what a diff does to a file or a symbol.
type Status string

// The statuses.
const (
	Modified Status = "modified"
	Added    Status = "added"
	Removed  Status = "removed"
	Renamed  Status = "renamed" // a file, and perhaps modified too
)

// A Doubt is why a file's change is not known line by line.
type Doubt uint8

// The doubts.
const (
	// Absent means that the snapshot lacks the file, so nothing is known.
	Absent Doubt = iota + 1
	// Unshown means that the diff does not show the lines. Every symbol counts as changed.
	Unshown
	// Misfit means that the file is neither side of the diff. Every symbol counts as changed.
	Misfit
)

// A Change is what a diff does to a codebase.
type Change struct {
	Files []File
	// Snapshots has the codebase on each side of the diff.
	Snapshots [2]*index.Snapshot
}

// A File is one that a diff changes.
type File struct {
	// Path is from the codebase's root. It is the new one of a file that is renamed, and OldPath is then set.
	Path, OldPath string
	Status        Status
	Doubt         Doubt
	// Version is the file on one side or the other. It is nil if the file is Absent.
	Version *index.File
	Symbols []Symbol
	// Loose is set if code outside any symbol changes, such as an import.
	Loose bool
}

// A Symbol is one that a diff changes. It belongs to the snapshot of Side.
type Symbol struct {
	index.Symbol
	Status Status
}

// Side is After for a symbol that is added, and otherwise Before.
func (s Symbol) Side() diff.Side {
	if s.Status == Added {
		return diff.After
	}
	return diff.Before
}

// A Codebase is what a diff is read against.
type Codebase struct {
	*index.Snapshot
	// Root is absolute, and WorkingDir is from there: the folder in which the diff may have been made, or "".
	Root, WorkingDir string
	// Skips reports whether a path is there, and is not indexed.
	Skips func(path string) bool
	// Analyze returns the content that a text would have at a path.
	Analyze func(ctx context.Context, path string, text []byte) (*index.Content, error)
	// Marker is what indexed text has in place of a secret.
	Marker string
}

// A revision is a file that is being worked out.
type revision struct {
	File
	paths    [2]string         // "" on a side that lacks the file
	contents [2]*index.Content // likewise nil
	// fit is nil if the lines that change are not known, or are all of them.
	fit *diff.Fit
}

// Of returns what the files of a diff do to a codebase.
func Of(ctx context.Context, c Codebase, files []diff.File) (*Change, error) {
	var revisions []*revision
	byPath := map[string]*revision{}
	for i, at := range c.locateAll(ctx, files) {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		r, err := c.revise(ctx, &files[i], at)
		if err != nil {
			return nil, err
		} else if first := byPath[r.Path]; first == nil {
			revisions, byPath[r.Path] = append(revisions, r), r
		} else if first.Doubt == 0 { // as in a series of commits, whose versions cannot all be had
			first.Doubt, first.fit = Misfit, nil
		}
	}
	change := &Change{}
	for side := range change.Snapshots {
		change.Snapshots[side] = c.on(diff.Side(side), revisions)
	}
	for _, r := range revisions {
		if r.Doubt != Absent {
			r.findSymbols(change.Snapshots)
		}
		change.Files = append(change.Files, r.File)
	}
	return change, nil
}

// on returns the codebase as it is on one side.
func (c Codebase) on(side diff.Side, revisions []*revision) *index.Snapshot {
	var gone []string
	own := map[string]*index.Content{}
	for _, r := range revisions {
		if r.Doubt != Absent {
			gone = append(gone, r.paths[side.Other()])
			if r.contents[side] != nil {
				own[r.paths[side]] = r.contents[side]
			}
		}
	}
	var files []index.File
	for path, content := range own {
		if f := c.File(path); f == nil || f.Content != content {
			files = append(files, index.NewFile(path, content))
		}
	}
	snapshot := c.Without(slices.DeleteFunc(gone, func(path string) bool { return own[path] != nil }))
	if len(files) == 0 {
		return snapshot
	}
	segment, _ := index.Build(files)
	return snapshot.With(segment)
}

// revise finds the contents of a file on both sides.
func (c Codebase) revise(ctx context.Context, f *diff.File, at location) (r *revision, err error) {
	r = &revision{File: File{Path: at.paths[diff.After], Status: Modified}, paths: at.paths, fit: at.fit}
	switch {
	case f.Old == "":
		r.Status = Added
	case f.New == "":
		r.Status, r.Path = Removed, at.paths[diff.Before]
	case f.Renamed:
		r.Status, r.OldPath = Renamed, at.paths[diff.Before]
	}
	whole := r.Status == Added || r.Status == Removed
	switch {
	case at.file == nil && (!whole || f.Opaque || c.Skips(r.Path)):
		r.Doubt = Absent
		return r, nil
	case at.file == nil:
		r.fit = f.Whole()
	case whole:
		r.fit = nil
	case f.Opaque:
		r.Doubt, r.fit = Unshown, nil
	case r.fit == nil:
		r.Doubt = Misfit
	}
	for side, path := range r.paths {
		switch {
		case path == "":
		case r.fit == nil, at.file != nil && at.file.Path == path && (diff.Side(side) == r.fit.Side || len(f.Hunks) == 0):
			r.contents[side] = at.file.Content
		default:
			if r.contents[side], err = c.Analyze(ctx, path, []byte(strings.Join(r.fit.Texts[side], "\n")+"\n")); err != nil {
				return nil, err
			}
		}
	}
	return r, nil
}
