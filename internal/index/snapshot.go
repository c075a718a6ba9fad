package index

import (
	"iter"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/internal/bitset"
)

// A Snapshot is a codebase's index at one moment. No path is live in more than one of its parts. The zero value is empty.
type Snapshot struct{ parts []Part }

// A Part is a segment as a snapshot sees it.
type Part struct {
	*Segment
	// Live is the set of files that have not been changed or removed since the segment was built. It must not be modified.
	Live   bitset.Set
	Totals Totals
}

// Totals are sums over live files.
type Totals struct {
	Files, Bytes, Chunks, DocChunks, Symbols int
	// Terms is the sum of the chunks' lengths.
	Terms int
}

func (t *Totals) add(other Totals, sign int) {
	t.Files += sign * other.Files
	t.Bytes += sign * other.Bytes
	t.Chunks += sign * other.Chunks
	t.DocChunks += sign * other.DocChunks
	t.Symbols += sign * other.Symbols
	t.Terms += sign * other.Terms
}

func (s *Segment) totalsOf(file int) Totals {
	f := &s.files[file]
	t := Totals{Files: 1, Bytes: f.Text.Size(), Chunks: len(f.Outline.Chunks), Symbols: len(f.Outline.Symbols), Terms: s.FileLength(file)}
	if f.Language.IsDoc() {
		t.DocChunks = t.Chunks
	}
	return t
}

// Parts returns the snapshot's parts, which must not be modified.
func (s *Snapshot) Parts() []Part { return s.parts }

// Totals returns the sums over all files.
func (s *Snapshot) Totals() Totals {
	var t Totals
	for _, p := range s.parts {
		t.add(p.Totals, +1)
	}
	return t
}

// File returns the file at path, or nil.
func (s *Snapshot) File(path string) *File {
	if part, file, ok := s.locate(path); ok {
		return part.File(file)
	}
	return nil
}

func (s *Snapshot) locate(path string) (part *Part, file int, ok bool) {
	for i := range s.parts {
		if file, found := s.parts[i].find(path); found && s.parts[i].Live.Has(file) {
			return &s.parts[i], file, true
		}
	}
	return nil, 0, false
}

// Files yields the files whose paths start with prefix, in no particular order.
func (s *Snapshot) Files(prefix string) iter.Seq[*File] {
	return func(yield func(*File) bool) {
		for _, p := range s.parts {
			for file, _ := p.find(prefix); file < len(p.files) && strings.HasPrefix(p.files[file].Path, prefix); file++ {
				if p.Live.Has(file) && !yield(&p.files[file]) {
					return
				}
			}
		}
	}
}

// Without returns a snapshot that lacks the files at some paths.
func (s *Snapshot) Without(paths []string) *Snapshot {
	next := &Snapshot{}
	for _, p := range s.parts {
		shared := true
		for _, path := range paths {
			file, found := p.find(path)
			if !found || !p.Live.Has(file) {
				continue
			}
			if shared {
				p.Live, shared = slices.Clone(p.Live), false
			}
			p.Live.Remove(file)
			p.Totals.add(p.totalsOf(file), -1)
		}
		if p.Totals.Files > 0 {
			next.parts = append(next.parts, p)
		}
	}
	return next
}

// With returns a snapshot that has a segment's files, in place of any others at their paths.
func (s *Snapshot) With(segment *Segment) *Snapshot {
	return s.with(segment, func(f *File) bool { return f.Content != nil })
}

// Adopt returns a snapshot of the same files, in which a segment serves those that it has too.
// It lets a segment be built in the background: files that changed meanwhile stay where they are.
func (s *Snapshot) Adopt(segment *Segment) *Snapshot {
	return s.with(segment, func(f *File) bool {
		current := s.File(f.Path)
		return current != nil && f.Content != nil && current.Key == f.Key
	})
}

func (s *Snapshot) with(segment *Segment, live func(*File) bool) *Snapshot {
	part := Part{Segment: segment, Live: bitset.New(len(segment.files))}
	var paths []string
	for file := range segment.files {
		if f := segment.File(file); live(f) {
			part.Live.Add(file)
			part.Totals.add(segment.totalsOf(file), +1)
			paths = append(paths, f.Path)
		}
	}
	next := s.Without(paths)
	if len(paths) > 0 {
		next.parts = append(next.parts, part)
	}
	return next
}
