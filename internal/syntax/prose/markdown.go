package prose

import (
	"bytes"
	"strings"

	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/syntax/lines"
)

// codeIndent is the indentation from which a Markdown line is code.
const codeIndent = 4

// scanMarkdown returns the headings, and the starts of the blocks that a blank line precedes.
func scanMarkdown(text *lines.Text) (headings []heading, paragraphs []uint32) {
	block := -1 // the first line of the block being read, if any
	for n := endOfFrontMatter(text); n < text.Count(); n++ {
		indent, line := lines.Indent(text.Line(n))
		line = bytes.TrimRight(line, " \t")
		if len(line) == 0 {
			block = -1
			continue
		}
		if block < 0 {
			block = n
			paragraphs = append(paragraphs, text.Start(n))
		}
		if last, ok := endOfVerbatim(text, n, indent, line); ok {
			n, block = last, -1
			continue
		}
		if indent >= codeIndent {
			continue
		}
		h, ok := atxHeading(text, n, line)
		if !ok {
			h, ok = setextHeading(text, block, n, line)
		}
		if ok {
			block = -1
			if 0 < h.title.Len() && h.title.Len() <= longestTitle {
				headings = append(headings, h)
			}
		}
	}
	return headings, paragraphs
}

// endOfFrontMatter returns the first line after a YAML or TOML header.
func endOfFrontMatter(text *lines.Text) int {
	mark := string(bytes.TrimSpace(text.Line(0)))
	if mark != "---" && mark != "+++" || lines.IsBlank(text.Line(1)) {
		return 0
	}
	for n := 1; n < text.Count(); n++ {
		if line := bytes.TrimRight(text.Line(n), " \t"); string(line) == mark || string(line) == "..." {
			return n + 1
		}
	}
	return 0
}

// endOfVerbatim returns the last line of the code fence or HTML comment that
// line n opens. One that is never closed runs to the end of the text.
func endOfVerbatim(text *lines.Text, n, indent int, line []byte) (last int, ok bool) {
	if indent < codeIndent && bytes.HasPrefix(line, []byte("<!--")) {
		for n < text.Count() && !bytes.Contains(text.Line(n), []byte("-->")) {
			n++
		}
		return n, true
	}
	unlisted := bytes.TrimLeft(line, "-*+.)0123456789 ") // a fence may open a list item
	indent += len(line) - len(unlisted)
	fence := unlisted[:leadingRun(unlisted)]
	if len(fence) < 3 || fence[0] != '`' && fence[0] != '~' || bytes.IndexByte(unlisted[len(fence):], fence[0]) >= 0 {
		return 0, false
	}
	for n++; n < text.Count(); n++ {
		columns, rest := lines.Indent(text.Line(n))
		if columns < indent+codeIndent && bytes.HasPrefix(rest, fence) && lines.IsBlank(rest[leadingRun(rest):]) {
			break
		}
		if indent >= codeIndent && columns == 0 && len(rest) > 0 {
			return n - 1, true // the list item or indented code that held it has ended
		}
	}
	return n, true
}

// atxHeading reads a heading of the form `## Title`.
func atxHeading(text *lines.Text, n int, line []byte) (heading, bool) {
	const deepest = 6
	level := leadingRun(line)
	if line[0] != '#' || level > deepest || level < len(line) && !lines.IsSpace(line[level]) {
		return heading{}, false
	}
	if open := bytes.TrimRight(line, "#"); len(open) > 0 && lines.IsSpace(open[len(open)-1]) {
		line = open
	}
	span := trimmedLines(text, n, n)
	title := outline.Span{Start: span.Start + uint32(level), End: span.Start + uint32(len(line))}
	return heading{level: level, span: span, title: text.Trim(title)}, true
}

// setextHeading reads the paragraph that starts at line first as a title, if
// line n underlines it. A rule that underlines nothing has an empty title.
func setextHeading(text *lines.Text, first, n int, line []byte) (heading, bool) {
	level := strings.IndexByte("=-", line[0]) + 1
	if level == 0 || leadingRun(line) < len(line) {
		return heading{}, false
	}
	if indent, start := lines.Indent(text.Line(first)); first == n || indent >= codeIndent || !startsParagraph(start) {
		return heading{}, true
	}
	return heading{level: level, span: trimmedLines(text, first, n), title: trimmedLines(text, first, n-1)}, true
}

// startsParagraph reports whether a line begins no list, quotation, table or HTML.
func startsParagraph(line []byte) bool {
	if line[0] == '>' || line[0] == '|' || line[0] == '<' {
		return false
	}
	marker, _, _ := bytes.Cut(line, []byte(" "))
	switch string(bytes.TrimLeft(marker, "0123456789")) {
	case "-", "*", "+", ".", ")":
		return false
	}
	return true
}
