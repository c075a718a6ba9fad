package search

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/codenavi/codenavi/internal/contain"
)

// A Match is a line that matches a pattern.
type Match struct {
	File
	Line int
	Text string
	// Column is the offset in Text at which the first match starts.
	Column int
}

// A Tally counts all that a search found, however little it returned.
type Tally struct{ Found, Files int }

// Grep returns the first limit lines that match, in the order of their paths. It fails only if ctx ends.
func (s *Scope) Grep(ctx context.Context, p *Pattern, limit int) ([]Match, Tally, error) {
	files, tally, err := s.count(ctx, p, func(m *matcher, f *matchingFile) {
		m.match(ctx, &f.Text, f.blocks, func(line) bool {
			f.found++
			return true
		})
	})
	if err != nil {
		return nil, Tally{}, err
	}
	var matches []Match
	m := &matcher{Pattern: p}
	for i := 0; i < len(files) && len(matches) < limit; i++ {
		f := files[i]
		m.match(ctx, &f.Text, f.blocks, func(l line) bool {
			if at := find(ctx, p.re, l.text); !p.multiline && at != nil {
				l.column = at[0]
			}
			matches = append(matches, Match{File: f.File, Line: l.number, Text: string(l.text), Column: l.column})
			return len(matches) < limit
		})
	}
	if ctx.Err() != nil {
		return nil, Tally{}, context.Cause(ctx)
	}
	return matches, tally, nil
}

// A matchingFile is a file, the blocks of it that may match, and how much was found in them.
type matchingFile struct {
	File
	blocks  []int
	found   int
	defines bool // the name that was sought
}

// count calls tally, on every core, for each file that may match. It returns those in which that found something, in order.
// Counting first, and collecting only from the first few files, keeps the memory of a search apart from the number of its matches.
func (s *Scope) count(ctx context.Context, p *Pattern, tally func(*matcher, *matchingFile)) ([]matchingFile, Tally, error) {
	var files []matchingFile
	for _, part := range s.parts {
		candidates := p.candidates(part)
		for file := range part.admitted.All() {
			first, end := part.Blocks(file)
			if blocks := blocksOf(candidates, first, end); blocks != nil {
				files = append(files, matchingFile{File: part.file(file), blocks: blocks})
			}
		}
	}

	var (
		next    atomic.Int64
		workers errgroup.Group
	)
	work := func() error {
		m := &matcher{Pattern: p}
		for i := int(next.Add(1)) - 1; i < len(files) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			tally(m, &files[i])
		}
		return context.Cause(ctx)
	}
	for range min(runtime.GOMAXPROCS(0), len(files)) {
		workers.Go(func() error { return contain.Run(work) })
	}
	if err := workers.Wait(); err != nil {
		return nil, Tally{}, err
	}

	files = slices.DeleteFunc(files, func(f matchingFile) bool { return f.found == 0 })
	slices.SortFunc(files, func(a, b matchingFile) int { return compareFiles(a.File, b.File) })
	total := Tally{Files: len(files)}
	for _, f := range files {
		total.Found += f.found
	}
	return files, total, nil
}
