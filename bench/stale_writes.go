package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/codenavi/codenavi/bench/harness"
)

// A probe is a file of one function. Its name is what is asked for, and its version shows which write an answer has seen.
type probe struct {
	folder        string
	name, version marker
}

func (p probe) path() string { return p.folder + "/inner/probe.go" }

// text has the version in the signature, which every tool shows.
func (p probe) text() []byte {
	return fmt.Appendf(nil, "package probe\n\nfunc %s(%s int) {}\n", p.name, p.version)
}

// A change is a probe before and after a write. The first is zero for a new file, and the second for a deleted one.
type change struct{ before, after probe }

func (c change) question() question {
	p := c.after
	if c.deleted() {
		p = c.before
	}
	return question{text: string(p.name), path: p.path()}
}

func (c change) deleted() bool { return c.after == probe{} }

// shownIn reports whether an answer has the new text at the new path, and nothing that the write did away with.
func (c change) shownIn(answer string) bool {
	has := func(s string) bool { return strings.Contains(answer, s) }
	switch {
	case c.deleted():
		return !has(string(c.before.version))
	case !has(string(c.after.version)) || !has(c.after.path()):
		return false
	case c.before == probe{}:
		return true
	case c.before.folder != c.after.folder:
		return !has(c.before.path())
	default:
		return !has(string(c.before.version))
	}
}

// A scribe writes probes to a tree. Each folder and version that it makes is new.
type scribe struct {
	tree   harness.Tree
	random *rand.Rand
	probes []probe
	serial int
}

// writes are made in turn, so that the first and the last keep the number of probes steady.
var writes = []struct {
	name string
	make func(*scribe) (change, error)
}{
	{"new folder", (*scribe).create},
	{"in place", (*scribe).overwrite},
	{"save by rename", (*scribe).save},
	{"same size and mtime", (*scribe).disguise},
	{"folder move", (*scribe).move},
	{"delete", (*scribe).remove},
}

func (s *scribe) marker() marker {
	s.serial++
	return newMarker(s.serial)
}

func (s *scribe) folder() string {
	s.serial++
	return fmt.Sprintf("probes/%d", s.serial)
}

// alter picks a probe and changes what is on record for it.
func (s *scribe) alter(edit func(*probe)) change {
	p := &s.probes[s.random.IntN(len(s.probes))]
	before := *p
	edit(p)
	return change{before, *p}
}

func (s *scribe) revise(p *probe) { p.version = s.marker() }

func (s *scribe) create() (change, error) {
	p := probe{s.folder(), s.marker(), s.marker()}
	s.probes = append(s.probes, p)
	return change{after: p}, s.tree.Write(p.path(), p.text())
}

func (s *scribe) overwrite() (change, error) {
	c := s.alter(s.revise)
	return c, s.tree.Write(c.after.path(), append(c.after.text(), strings.Repeat("\n", s.random.IntN(100))...))
}

func (s *scribe) save() (change, error) {
	c := s.alter(s.revise)
	return c, s.tree.Save(c.after.path(), c.after.text())
}

// disguise changes a file's text, and keeps its inode, size and mtime.
func (s *scribe) disguise() (change, error) {
	c := s.alter(s.revise)
	path := s.tree.Path(c.after.path())
	info, err := os.Stat(path)
	if err != nil {
		return c, err
	}
	text := c.after.text()
	if err := s.tree.Write(c.after.path(), append(text, strings.Repeat("\n", int(info.Size())-len(text))...)); err != nil {
		return c, err
	}
	return c, os.Chtimes(path, time.Time{}, info.ModTime())
}

func (s *scribe) move() (change, error) {
	c := s.alter(func(p *probe) { p.folder = s.folder() })
	return c, os.Rename(s.tree.Path(c.before.folder), s.tree.Path(c.after.folder))
}

// remove deletes a file, and half of the time its folders too.
func (s *scribe) remove() (change, error) {
	i := s.random.IntN(len(s.probes))
	c := change{before: s.probes[i]}
	s.probes = slices.Delete(s.probes, i, i+1)
	if s.random.IntN(2) == 0 {
		return c, os.Remove(s.tree.Path(c.before.path()))
	}
	return c, os.RemoveAll(s.tree.Path(c.before.folder))
}
