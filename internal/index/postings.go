package index

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"

	"github.com/codenavi/codenavi/internal/wire"
)

// postings map keys to rising lists of numbers: of chunks, files, blocks or symbols.
// A list is its length and then the gap before each number, all as varints.
// In a list of terms, an Occurrence follows each gap.
type postings struct {
	keys []uint64 // sorted
	ends []uint32 // where each key's list ends in data
	data []byte
}

// A list is the gaps of one key.
type list struct {
	length int
	gaps   []byte
}

func (p *postings) find(key uint64) list {
	if i, ok := slices.BinarySearch(p.keys, key); ok {
		return p.at(i)
	}
	return list{}
}

func (p *postings) at(i int) list {
	data := p.data[:p.ends[i]]
	if i > 0 {
		data = data[p.ends[i-1]:]
	}
	length, size := binary.Uvarint(data)
	return list{int(length), data[size:]}
}

func (l list) numbers() iter.Seq[int] {
	return func(yield func(int) bool) {
		for n, rest := 0, l.gaps; len(rest) > 0; {
			gap, size := binary.Uvarint(rest)
			n, rest = n+int(gap), rest[size:]
			if !yield(n) {
				return
			}
		}
	}
}

func (l list) occurrences() iter.Seq2[int, Occurrence] {
	return func(yield func(int, Occurrence) bool) {
		for n, rest := 0, l.gaps; len(rest) > 0; {
			gap, size := binary.Uvarint(rest)
			n += int(gap)
			if !yield(n, Occurrence(rest[size])) {
				return
			}
			rest = rest[size+1:]
		}
	}
}

// A draft is a list that is still growing.
type draft struct {
	key          uint64
	length, last uint32
	gaps         []byte
}

// add appends n, which must not be below the last number. Adding that one again does nothing.
func (d *draft) add(n int) {
	if d.length > 0 && d.last == uint32(n) {
		return
	}
	d.gaps = binary.AppendUvarint(d.gaps, uint64(uint32(n)-d.last))
	d.length, d.last = d.length+1, uint32(n)
}

// note adds chunk n to a list of terms, and returns the term's occurrence there.
func (d *draft) note(n int) *Occurrence {
	if d.length == 0 || d.last != uint32(n) {
		d.add(n)
		d.gaps = append(d.gaps, 0)
	}
	return (*Occurrence)(&d.gaps[len(d.gaps)-1])
}

// writePostings writes the drafts as their count, each one's gap from the key before and its size, and then all the lists.
func writePostings(w *wire.Writer, drafts []draft) {
	slices.SortFunc(drafts, func(a, b draft) int { return cmp.Compare(a.key, b.key) })
	w.Len(len(drafts))
	var (
		data    []byte
		lastKey uint64
	)
	for _, d := range drafts {
		start := len(data)
		data = append(binary.AppendUvarint(data, uint64(d.length)), d.gaps...)
		w.Uint(d.key - lastKey)
		w.Len(len(data) - start)
		lastKey = d.key
	}
	w.Bytes(data)
}

func readPostings(r *wire.Reader) postings {
	n := r.Len()
	p := postings{keys: make([]uint64, n), ends: make([]uint32, n)}
	var key, end uint64
	for i := range n {
		key += r.Uint()
		end += r.Uint()
		p.keys[i], p.ends[i] = key, uint32(end)
	}
	p.data = slices.Clone(r.Bytes())
	r.Require(uint64(len(p.data)) == end)
	return p
}
