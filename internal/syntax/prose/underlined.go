package prose

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codenavi/codenavi/internal/syntax/lines"
)

// An adornment is a way to mark titles. Levels follow the order in which a document first uses them.
type adornment struct {
	mark     byte
	overline bool
}

func scanUnderlined(text *lines.Text) []heading {
	var headings []heading
	var levels []adornment
	free := 0 // the first line after the last heading
	for n := 1; n < text.Count(); n++ {
		rule := ruleOf(text.Line(n))
		if rule == nil || n-1 < free || !isTitle(text.Line(n-1), len(rule)) {
			continue
		}
		first := n - 1
		style := adornment{mark: rule[0], overline: first > free && bytes.Equal(ruleOf(text.Line(first-1)), rule)}
		if style.overline {
			first--
		} else if lines.IsSpace(text.Line(first)[0]) {
			continue
		}
		if above := text.Line(first - 1); first > free && !lines.IsBlank(above) && !bytes.HasPrefix(above, []byte(".. ")) {
			continue
		}
		if !slices.Contains(levels, style) {
			levels = append(levels, style)
		}
		headings = append(headings, heading{
			level: slices.Index(levels, style),
			span:  trimmedLines(text, first, n),
			title: trimmedLines(text, n-1, n-1),
		})
		free = n + 1
	}
	return headings
}

// ruleOf returns line without trailing white space if it repeats one punctuation mark, or else nil.
func ruleOf(line []byte) []byte {
	n := leadingRun(line)
	if n < 2 || strings.IndexByte("=-~^\"'`#*+_:.", line[0]) < 0 || !lines.IsBlank(line[n:]) {
		return nil
	}
	return line[:n]
}

// isTitle reports whether a rule of the given length makes line a title. As in
// docutils, a rule of four marks will do even if the title is longer.
func isTitle(line []byte, rule int) bool {
	title := bytes.TrimSpace(line)
	return len(title) <= longestTitle && rule >= min(utf8.RuneCount(title), 4) &&
		bytes.ContainsFunc(title, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
