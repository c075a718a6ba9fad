// Package diff reads unified diffs as git, diff -u and svn write them, and fits them to texts.
//
// What surrounds the files of a diff, such as a commit's message, is passed over. A diff in another format, or one whose hunks
// do not add up, is refused: to read a part of it would understate the change.
package diff

import "fmt"

// A File is what a diff says of one file.
type File struct {
	// Old is empty if the file is created, and New if it is deleted. Git's a/ and b/ are taken off, but no other folder.
	// Unless Renamed is set, two paths that differ are those of two copies, as a.go.orig and a.go are.
	Old, New string
	// Rooted is set if the paths start at the root of a checkout, or at a folder in it.
	Rooted  bool
	Renamed bool
	// Opaque is set if the content may have changed in a way that the diff does not show, as a binary file's does.
	Opaque bool
	Hunks  []Hunk
}

// A Side is the text before a change, or that after it.
type Side int

// The sides.
const (
	Before Side = iota
	After
)

// Other returns the opposite side.
func (s Side) Other() Side { return After - s }

// A Hunk is a run of changed lines, with their context.
type Hunk struct {
	// Skipped counts, for each side, the lines that come before the hunk.
	Skipped [2]int
	Lines   []Line
}

// A Line is one of a hunk's, without its mark and its end.
type Line struct {
	// On tells which sides have the line. Context is on both.
	On   [2]bool
	Text string
}

func (l Line) isContext() bool { return l.On[Before] && l.On[After] }

// An Error tells why a text cannot be read as a diff.
type Error struct {
	Line          int // from 1; 0 if the fault is in no one line
	Cause, Remedy string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Cause
	}
	return fmt.Sprintf("line %d of the diff: %s", e.Line, e.Cause)
}
