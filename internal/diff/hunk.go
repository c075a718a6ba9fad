package diff

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var hunkHeader = regexp.MustCompile(`^@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@`)

// usualContext is how many lines of context a hunk ends with. If they are blank, whatever trims a text takes them off.
const usualContext = 3

const miscounted = "A diff that was edited, cut short or written with --word-diff cannot be read. " + usualRemedy

func (p *parser) readHunk() (Hunk, error) {
	m := hunkHeader.FindStringSubmatch(p.peek(0))
	if m == nil {
		return Hunk{}, p.fault("a hunk must start with its line numbers, as in @@ -10,6 +10,7 @@", usualRemedy)
	}
	var h Hunk
	var left [2]int
	for side := range left {
		start, _ := strconv.Atoi(m[1+2*side]) // the pattern admits only numbers that fit
		left[side], _ = strconv.Atoi(cmp.Or(m[2+2*side], "1"))
		if h.Skipped[side] = start; left[side] > 0 {
			h.Skipped[side] = max(start-1, 0)
		}
	}
	header := p.next
	for p.next++; left != [2]int{}; p.next++ {
		if !p.more() && left[Before] == left[After] && left[Before] <= usualContext {
			break
		} else if strings.HasPrefix(p.peek(0), `\`) { // No newline at end of file
			continue
		}
		line, ok := lineOf(p.peek(0))
		if !p.more() || !ok || line.On[Before] && left[Before] == 0 || line.On[After] && left[After] == 0 {
			return Hunk{}, p.fault("the hunk of line "+strconv.Itoa(header+1)+" does not have the lines that its header counts", miscounted)
		}
		for side, on := range line.On {
			if on {
				left[side]--
			}
		}
		h.Lines = append(h.Lines, line)
	}
	p.take(`\`)
	if p.runsOn() {
		return Hunk{}, p.fault("the hunk of line "+strconv.Itoa(header+1)+" has more lines than its header counts", miscounted)
	} else if !slices.ContainsFunc(h.Lines, func(l Line) bool { return !l.isContext() }) {
		return Hunk{}, &Error{header + 1, "this hunk neither adds nor removes a line", miscounted}
	}
	return h, nil
}

// lineOf takes an empty line for context that has lost its space.
func lineOf(text string) (Line, bool) {
	switch {
	case text == "":
		return Line{On: [2]bool{true, true}}, true
	case text[0] == ' ', text[0] == '-', text[0] == '+':
		return Line{[2]bool{text[0] != '+', text[0] != '-'}, text[1:]}, true
	}
	return Line{}, false
}

// runsOn reports whether the line after a hunk looks like one of its own. Two dashes start the signature of a mail.
func (p *parser) runsOn() bool {
	next := strings.TrimRight(p.peek(0), " \t")
	_, marked := lineOf(next)
	return marked && next != "" && next != "--" && !p.atNames()
}

// texts returns the lines that a side has.
func (h *Hunk) texts(side Side) (texts []string) {
	for _, l := range h.Lines {
		if l.On[side] {
			texts = append(texts, l.Text)
		}
	}
	return texts
}

// narrowed returns the hunk with no more than some lines of context at either end.
func (h *Hunk) narrowed(context int) Hunk {
	first, end := 0, len(h.Lines)
	for h.Lines[first].isContext() {
		first++
	}
	for h.Lines[end-1].isContext() {
		end--
	}
	first, end = max(first-context, 0), min(end+context, len(h.Lines))
	return Hunk{[2]int{h.Skipped[Before] + first, h.Skipped[After] + first}, h.Lines[first:end]}
}
