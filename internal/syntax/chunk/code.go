package chunk

import (
	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/syntax/lines"
)

// Sizes in bytes up to which an undocumented declaration is packed with its neighbours.
const (
	tinyFunction = 160 // or type
	smallValue   = 600
)

// Code cuts source code along its symbols, and large symbols between statements.
func Code(text *lines.Text, symbols []outline.Symbol, statements Starts) []outline.Chunk {
	l := layout{text: text, symbols: symbols, next: nextSiblings(symbols)}
	l.divide(text.All(), outline.None)

	c := cutter{text: text, starts: statements}
	for _, p := range attachCrumbs(text, l.pieces) {
		if p.role == whole {
			c.cut(p.span, p.symbol, Limit+p.attached)
		} else {
			c.cut(p.span, p.symbol, packLimit+p.attached)
		}
	}
	return c.chunks
}

// A piece is a span that no chunk reaches out of.
type piece struct {
	span     outline.Span
	symbol   int32
	role     role
	attached int // how many of its bytes are crumbs
}

type role uint8

const (
	filler role = iota // text between symbols
	run                // small declarations, or the head of a type
	whole              // one declaration
)

// A layout divides a text into pieces, which follow each other without gaps.
type layout struct {
	text    *lines.Text
	symbols []outline.Symbol
	next    []int32 // for each symbol, the index past its descendants
	pieces  []piece
}

func nextSiblings(symbols []outline.Symbol) []int32 {
	next := make([]int32, len(symbols))
	for i := int32(len(symbols)) - 1; i >= 0; i-- {
		next[i] = max(next[i], i+1)
		if parent := symbols[i].Parent; parent != outline.None {
			next[parent] = max(next[parent], next[i])
		}
	}
	return next
}

// divide lays out span, which holds the children of parent.
func (l *layout) divide(span outline.Span, parent int32) {
	end := int32(len(l.symbols))
	pack := packing{start: span.Start, parent: parent}
	if parent != outline.None {
		end = l.next[parent]
		pack.head = l.symbols[parent].Kind != outline.Module || l.symbols[parent].Doc.Len() > 0
	}
	for i := parent + 1; i < end; {
		var main int32
		var extent outline.Span
		main, extent, i = l.sharingLines(i, end)
		extent = outline.Span{Start: max(extent.Start, pack.start), End: min(extent.End, span.End)}

		dominates := l.extent(main).Len()*2 > extent.Len() || l.symbols[main].Lines.First < l.symbols[main].Lines.Last
		opens := dominates && l.opens(main)
		if !opens && (!dominates || !l.standsAlone(main)) {
			pack.count++
			pack.last, pack.lastExtent = main, extent
			continue
		}
		l.flush(pack, extent.Start)
		if opens {
			l.divide(extent, main)
		} else {
			l.pieces = append(l.pieces, piece{span: extent, symbol: main, role: whole})
		}
		pack = packing{start: extent.End, parent: parent}
	}
	l.flush(pack, span.End)
}

// A packing is a run of small declarations in the making.
type packing struct {
	start      uint32
	parent     int32
	head       bool // it begins with the parent's own declaration
	count      int
	last       int32
	lastExtent outline.Span
}

func (l *layout) flush(pack packing, end uint32) {
	// A crumb after the last declaration may open what follows, as `impl Shape {` does.
	tail := outline.Span{Start: pack.lastExtent.End, End: end}
	if size := l.text.Trim(tail).Len(); pack.count > 0 && 0 < size && size < crumbSize {
		l.flush(pack, tail.Start)
		l.pieces = append(l.pieces, piece{span: tail, symbol: pack.parent})
		return
	}
	p := piece{span: outline.Span{Start: pack.start, End: end}, symbol: pack.parent}
	size := l.text.Trim(p.span).Len()
	switch {
	case size == 0:
		return
	case pack.head:
		p.role = whole
	case pack.count == 1 && size-pack.lastExtent.Len() < crumbSize:
		p.role, p.symbol = whole, pack.last
	case pack.count > 0:
		p.role = run
	}
	l.pieces = append(l.pieces, p)
}

// sharingLines takes symbol i and those of its siblings before end that no line
// break parts from it. It returns the largest, their whole lines, and the next sibling.
func (l *layout) sharingLines(i, end int32) (largest int32, extent outline.Span, next int32) {
	largest = i
	extent.Start = l.text.Start(l.text.At(l.extent(i).Start))
	lastLine := l.symbols[i].Lines.Last
	for next = l.next[i]; next < end && l.symbols[next].Lines.First <= lastLine; next = l.next[next] {
		lastLine = l.symbols[next].Lines.Last
		if l.symbols[next].Span.Len() > l.symbols[largest].Span.Len() {
			largest = next
		}
	}
	extent.End = l.text.Start(int(lastLine))
	return largest, extent, next
}

// extent returns a symbol's span with the doc comment that precedes it.
func (l *layout) extent(i int32) outline.Span {
	s := &l.symbols[i]
	if s.Doc.Len() > 0 && s.Doc.Start < s.Span.Start {
		return outline.Span{Start: s.Doc.Start, End: s.Span.End}
	}
	return s.Span
}

// standsAlone reports whether a symbol deserves a chunk of its own.
func (l *layout) standsAlone(i int32) bool {
	s := &l.symbols[i]
	if s.Kind.IsCallable() || s.Kind.IsType() || s.Kind == outline.Module {
		return s.Doc.Len() > 0 || s.Span.Len() > tinyFunction
	}
	return l.extent(i).Len() > smallValue
}

// opens reports whether a symbol's children get chunks of their own.
func (l *layout) opens(i int32) bool {
	s := &l.symbols[i]
	large := l.extent(i).Len() > Limit
	if s.Lines.First == s.Lines.Last || s.Kind.IsCallable() && !large {
		return false
	}
	for j := i + 1; j < l.next[i]; j++ {
		inner := &l.symbols[j]
		hasBody := inner.Kind.IsCallable() && inner.HasBody()
		if (large || hasBody || s.Kind == outline.Module) && l.standsAlone(j) {
			return true
		}
	}
	return false
}
