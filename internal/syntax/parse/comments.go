package parse

// Comments are read from the text and not from the tree: grammars hang them
// wherever the parser happened to be, and a node for each line is slow to fetch.

import (
	"bytes"

	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/syntax/lines"
)

// lead returns where the declaration at start begins once its prefixes are
// counted, and its doc comment, which may stand above or among them.
func (n *nester) lead(start uint32) (uint32, outline.Span) {
	var doc outline.Span
	for {
		top := start
		if above := n.commentAbove(start); above.Len() > 0 {
			doc, top = above, above.Start
		}
		if top <= n.floor {
			return start, doc
		}
		top = n.beforeSpace(top)
		if docStart, ok := n.docs[top]; ok && docStart >= n.floor {
			doc, top = outline.Span{Start: docStart, End: top}, n.beforeSpace(docStart)
		}
		prefix, ok := n.prefixes[top]
		if !ok || prefix < n.floor || prefix >= start {
			return start, doc
		}
		start = prefix
	}
}

func (n *nester) beforeSpace(offset uint32) uint32 {
	for offset > n.floor && lines.IsSpace(n.text.Bytes[offset-1]) {
		offset--
	}
	return offset
}

// commentAbove returns the comment on the lines right above offset, if offset starts its line.
func (n *nester) commentAbove(offset uint32) outline.Span {
	if !n.startsLine(offset) {
		return outline.Span{}
	}
	last := n.text.At(offset) - 1
	for n.lineStartsWith(last, n.table.Directives) {
		last--
	}
	if block := n.blockEndingOn(last); block.Len() > 0 {
		return block
	}
	first := last + 1
	for n.lineStartsWith(first-1, n.table.LineComments) && !n.isAnnotation(n.text.Line(first-1)) {
		first--
	}
	for first <= last && n.lineStartsWith(first, n.table.Directives) {
		first++
	}
	if first <= last {
		return n.text.Trim(outline.Span{Start: n.text.Start(first), End: n.text.Start(last + 1)})
	}
	// A /** comment documents across one blank line, unless it heads the file.
	const headerLines = 3
	if block := n.blockEndingOn(last - 1); block.Len() > 0 && lines.IsBlank(n.text.Line(last)) &&
		bytes.HasPrefix(block.Of(n.text.Bytes), []byte("/**\n")) && n.text.At(block.Start) >= headerLines {
		return block
	}
	return outline.Span{}
}

// blockEndingOn returns the block comment that ends a line and shares its lines with no code.
func (n *nester) blockEndingOn(line int) outline.Span {
	opener, closer := []byte(n.table.BlockComment[0]), []byte(n.table.BlockComment[1])
	if len(closer) == 0 || line < 0 || n.text.Start(line) < n.floor {
		return outline.Span{}
	}
	last := bytes.TrimRight(n.text.Line(line), " \t")
	if !bytes.HasSuffix(last, closer) {
		return outline.Span{}
	}
	end := n.text.Start(line) + uint32(len(last))
	for ; line >= 0 && n.text.Start(line) >= n.floor; line-- {
		indented := n.text.Line(line)
		if _, rest := lines.Indent(indented); bytes.HasPrefix(rest, opener) {
			block := outline.Span{Start: n.text.Start(line) + uint32(len(indented)-len(rest)), End: end}
			if bytes.Index(block.Of(n.text.Bytes), closer) == block.Len()-len(closer) {
				return block
			}
			break
		}
	}
	return outline.Span{}
}

// commentAfter returns the comment that follows offset on its line.
func (n *nester) commentAfter(offset uint32) outline.Span {
	rest := bytes.TrimLeft(n.text.Bytes[offset:n.text.Start(n.text.At(offset-1)+1)], ",; \t")
	opener := n.table.BlockComment[0]
	if !hasAnyPrefix(rest, n.table.LineComments) && (opener == "" || !bytes.HasPrefix(rest, []byte(opener))) {
		return outline.Span{}
	}
	end := n.text.Start(n.text.At(offset-1) + 1)
	return n.text.Trim(outline.Span{Start: end - uint32(len(rest)), End: end})
}

func (n *nester) startsLine(offset uint32) bool {
	before := bytes.TrimRight(n.text.Bytes[:offset], " \t")
	return len(before) > 0 && before[len(before)-1] == '\n'
}

func (n *nester) lineStartsWith(line int, marks []string) bool {
	if line < 0 || n.text.Start(line) < n.floor {
		return false
	}
	_, rest := lines.Indent(n.text.Line(line))
	return hasAnyPrefix(rest, marks)
}

func (n *nester) isAnnotation(line []byte) bool {
	_, rest := lines.Indent(line)
	return n.table.Annotation != "" && bytes.HasPrefix(rest, []byte(n.table.Annotation))
}

func hasAnyPrefix(text []byte, prefixes []string) bool {
	for _, prefix := range prefixes {
		if bytes.HasPrefix(text, []byte(prefix)) {
			return true
		}
	}
	return false
}
