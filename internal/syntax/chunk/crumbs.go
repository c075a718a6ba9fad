package chunk

import (
	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/syntax/lines"
)

// attachCrumbs gives text that says nothing alone to a neighbour: closing
// brackets to the piece before, and the like of `impl Shape {` to the piece after.
func attachCrumbs(text *lines.Text, pieces []piece) []piece {
	kept := pieces[:0]
	for i, p := range pieces {
		var before *piece
		if len(kept) > 0 {
			before = &kept[len(kept)-1]
			if end := endOfClosers(text, p.span); end > p.span.Start {
				before.grow(outline.Span{Start: p.span.Start, End: end})
				p.span.Start = end
			}
		}
		size := text.Trim(p.span).Len()
		switch {
		case size == 0:
		case p.role != filler || size >= crumbSize:
			kept = append(kept, p)
		case i+1 < len(pieces):
			pieces[i+1].grow(p.span)
		case before != nil:
			before.grow(p.span)
		default:
			kept = append(kept, p)
		}
	}
	return kept
}

// grow extends the piece over a crumb beside it.
func (p *piece) grow(crumb outline.Span) {
	p.span = outline.Span{Start: min(p.span.Start, crumb.Start), End: max(p.span.End, crumb.End)}
	p.attached = min(p.attached+crumb.Len(), 2*crumbSize)
}

// endOfClosers returns the end of the lines at the start of span that only close blocks.
func endOfClosers(text *lines.Text, span outline.Span) uint32 {
	end := span.Start
	for n := text.At(span.Start); text.Start(n) < span.End; n++ {
		_, line := lines.Indent(text.Line(n))
		if len(line) == 0 {
			continue
		}
		if !isCloser(line) || len(line) > crumbSize || line[len(line)-1] == '{' {
			break
		}
		end = text.Start(n + 1)
	}
	return end
}
