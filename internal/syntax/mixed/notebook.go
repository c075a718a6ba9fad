package mixed

import (
	"slices"

	"github.com/codenavi/codenavi/internal/language"
	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/syntax/chunk"
)

// addNotebook adds each cell. A notebook that could not be decoded has none, and is plain text.
func (b *builder) addNotebook() {
	var header outline.Span
	id := language.Unknown
	for n := range b.text.Count() {
		if next, ok := language.OfCellHeader(b.text.Line(n)); ok {
			b.addCell(header, b.text.Start(n), id)
			header, id = outline.Span{Start: b.text.Start(n), End: b.text.Start(n + 1)}, next
		}
	}
	b.addCell(header, b.text.All().End, id)
}

func (b *builder) addCell(header outline.Span, end uint32, id language.ID) {
	body := outline.Span{Start: header.End, End: end}
	body.End = b.text.Trim(body).End // without the blank lines that stand for outputs
	code := body.Of(b.text.Bytes)
	if id == language.Python {
		id, code = withoutMagics(code)
	}
	// The header is added apart, since it would pass for a heading or a doc comment. It then joins the cell's first chunk.
	first := len(b.whole.Chunks)
	b.addPlain(header)
	b.add(body, id, code)
	if chunks := b.whole.Chunks[first:]; header.Len() > 0 && len(chunks) > 1 && chunks[1].Span.End-header.Start <= chunk.Largest {
		chunks[1].Span.Start, chunks[1].Lines.First = header.Start, chunks[0].Lines.First
		b.whole.Chunks = slices.Delete(b.whole.Chunks, first, first+1)
	}
}
