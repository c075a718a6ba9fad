package change

import (
	"context"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codenavi/codenavi/internal/diff"
	"github.com/codenavi/codenavi/internal/index"
)

// A location is a place in the codebase that a diff's file may have.
type location struct {
	paths [2]string
	// farFetched is set if folders were dropped from the diff's path with no sign that they should be. The text must then bear it out.
	farFetched bool

	file *index.File // what is there, or nil
	fit  *diff.Fit
}

// locateAll returns the likeliest place of each of a diff's files. Those that are on both sides show the folders of the trees that
// were compared, which nothing else does for one that is created, deleted or renamed.
func (c Codebase) locateAll(ctx context.Context, files []diff.File) []location {
	places := make([]location, len(files))
	var trees []string
	for _, whole := range []bool{false, true} {
		for i := 0; i < len(files) && ctx.Err() == nil; i++ {
			f := &files[i]
			if whole != (f.Old == "" || f.New == "" || f.Renamed) {
				continue
			} else if places[i] = c.locate(f, trees); places[i].fit == nil || f.Rooted {
				continue
			}
			for _, name := range []string{f.Old, f.New} {
				if tree, ok := strings.CutSuffix(path.Clean(name), "/"+places[i].file.Path); ok && len(trees) < mostTrees && !slices.Contains(trees, tree) {
					trees = append(trees, tree)
				}
			}
		}
	}
	return places
}

const mostTrees = 8

func (c Codebase) locate(f *diff.File, trees []string) location {
	places := c.places(f, trees)
	best, top := places[0], 0
	for _, at := range places {
		if at.file = c.File(at.paths[diff.After]); at.file == nil {
			at.file = c.File(at.paths[diff.Before])
		}
		if at.file != nil {
			at.fit = f.Fit(at.file.Text.LineRange(1, at.file.Text.Lines()), c.same)
		}
		if merit := c.merit(f, at); merit > top {
			best, top = at, merit
		}
	}
	return best
}

func (c Codebase) merit(f *diff.File, at location) int {
	fits := at.fit != nil && len(f.Hunks) > 0 && at.paths[at.fit.Side] != ""
	switch {
	case fits && len(at.file.Outline.Symbols) > 0: // a.go, and not a.go.orig
		return 5
	case fits:
		return 4
	case at.farFetched:
		return 0
	case at.file != nil:
		return 3
	case slices.ContainsFunc(at.paths[:], func(p string) bool { return p != "" && c.Skips(p) }):
		return 2
	}
	if folder, _ := path.Split(max(at.paths[diff.Before], at.paths[diff.After])); c.hasFolder(folder) {
		return 1
	}
	return 0
}

func (c Codebase) hasFolder(folder string) bool {
	for range c.Files(folder) {
		return true
	}
	return false
}

// places lists where a diff's file may be, the likeliest first.
func (c Codebase) places(f *diff.File, trees []string) (places []location) {
	add := func(before, after string, farFetched bool) {
		if f.Old == "" {
			before = ""
		} else if f.New == "" {
			after = ""
		}
		if paths := [2]string{before, after}; !slices.ContainsFunc(places, func(at location) bool { return at.paths == paths }) {
			places = append(places, location{paths: paths, farFetched: farFetched})
		}
	}
	if f.Renamed {
		from, _ := inTree(f, f.Old, trees)
		to, _ := inTree(f, f.New, trees)
		before, after := c.readings(from), c.readings(to)
		for i := range before {
			add(before[i], after[i], false)
		}
		return places
	}
	for _, name := range []string{f.New, f.Old} {
		if name == "" {
			continue
		} else if p, ok := inTree(f, name, trees); ok {
			add(p, p, false)
			return places
		}
		parts := strings.Split(path.Clean(name), "/")
		if !f.Rooted && len(parts) > 1 && !path.IsAbs(name) && isPrefixed(f) && !c.hasFolder(parts[0]+"/") {
			parts = parts[1:]
		}
		for _, p := range c.readings(strings.Join(parts, "/")) {
			add(p, p, false)
		}
		for i := 1; i < min(len(parts), deepestPrefix) && !f.Rooted; i++ {
			p := strings.Join(parts[i:], "/")
			add(p, p, true)
		}
	}
	return places
}

// inTree returns one of a file's paths from the top of the compared tree that has it, and whether one does.
func inTree(f *diff.File, name string, trees []string) (string, bool) {
	for _, tree := range trees {
		if f.Rooted { // as by git diff --no-index, whose a/ or b/ is gone from this file's paths alone
			_, tree, _ = strings.Cut(tree, "/")
		}
		if rest, ok := strings.CutPrefix(path.Clean(name), tree+"/"); ok && tree != "" {
			return rest, true
		}
	}
	return name, false
}

// deepestPrefix bounds the folders that are dropped from a path.
const deepestPrefix = 32

// isPrefixed reports whether a file's paths may start with the names of two trees that were compared, as old/ and new/.
func isPrefixed(f *diff.File) bool {
	before, _, _ := strings.Cut(f.Old, "/")
	after, _, _ := strings.Cut(f.New, "/")
	return before != after || len(f.Hunks) == 0 || f.Old == "" || f.New == ""
}

// readings returns as many paths for any name: what it means if it starts above the root, at the root, or at a folder on the way
// to the working one. A repository may hold the codebase, or be one of several in it.
func (c Codebase) readings(name string) []string {
	name = path.Clean(name)
	inner := name
	for above := c.Root + "/"; above != ""; _, above, _ = strings.Cut(above, "/") {
		if rest, ok := strings.CutPrefix(name, above); ok && !c.hasFolder(above) {
			inner = rest
			break
		}
	}
	paths := []string{inner, name}
	for dir := c.WorkingDir; dir != "" && dir != path.Dir(dir); dir = path.Dir(dir) {
		paths = append(paths, path.Join(dir, name))
	}
	return paths
}

// same allows for what the index does to a text: it hides secrets, and decodes what a diff has as bytes of another encoding.
func (c Codebase) same(own, given string) bool {
	if own == given || strings.Contains(own, c.Marker) {
		return true
	}
	ascii := func(r rune) rune {
		if r >= utf8.RuneSelf {
			return -1
		}
		return r
	}
	return strings.ContainsAny(given, "\uFFFD\uFEFF") && strings.Map(ascii, own) == strings.Map(ascii, given)
}
