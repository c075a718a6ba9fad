package diff

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// A Fit is a file's hunks, placed in a text that is one of their sides.
type Fit struct {
	// Side is the one that the text is: After if the change has been made in it.
	Side Side
	// Texts has the lines of both sides, and Changed the numbers, from 1, of those that the other side lacks.
	Texts   [2][]string
	Changed [2][]int

	drift, matched int
	// respaced counts the changed lines that the text has with other white space around them.
	respaced int
}

// isBetter prefers the side with more lines, since one that is only context, or nothing, is found wherever the other is.
// Where only indentation changes, nothing but that tells the sides apart.
func (f *Fit) isBetter(other *Fit) bool {
	return cmp.Or(f.drift-other.drift, other.matched-f.matched, f.respaced-other.respaced) < 0
}

// mostComparisons bounds the search for the places of a file's hunks, which repetitive text would make quadratic.
const mostComparisons = 2_000_000

// Fit places the hunks in a text, which may be from before the change or after it, and may have other changes too.
// same tells whether a line of the text is one of the diff's. The result is nil if neither side is there.
func (f *File) Fit(text []string, same func(own, given string) bool) *Fit {
	for _, context := range []int{math.MaxInt32, 1} {
		var best *Fit
		for _, side := range []Side{After, Before} {
			s := search{text: text, same: same, budget: mostComparisons}
			if fit := s.fit(f.Hunks, side, context); fit != nil && (best == nil || fit.isBetter(best)) {
				best = fit
			}
		}
		if best != nil {
			return best
		}
	}
	return nil
}

type search struct {
	text   []string
	same   func(own, given string) bool
	budget int
}

func (s *search) fit(hunks []Hunk, side Side, context int) *Fit {
	fit := &Fit{Side: side}
	done, shift := 0, 0
	for _, whole := range hunks {
		h := whole.narrowed(context)
		wanted := h.texts(side)
		at := s.find(wanted, h.Skipped[side]+shift, done)
		if at < 0 {
			return nil
		}
		moved := at - h.Skipped[side] - shift
		shift, fit.drift, fit.matched = shift+moved, fit.drift+max(moved, -moved), fit.matched+len(wanted)
		fit.keep(s.text[done:at])
		for _, l := range h.Lines {
			if l.On[side] {
				if !l.isContext() && l.Text != strings.TrimSuffix(s.text[at], "\r") {
					fit.respaced++
				}
				l.Text, at = s.text[at], at+1
			}
			fit.add(l)
		}
		done = at
	}
	fit.keep(s.text[done:])
	return fit
}

// find returns the index, from least on, nearest to expected at which the text has some lines, or -1.
func (s *search) find(lines []string, expected, least int) int {
	most := len(s.text) - len(lines)
	expected = min(max(expected, least), most)
	for distance := 0; s.budget > 0 && least <= most && (expected-distance >= least || expected+distance <= most); distance++ {
		for _, at := range [...]int{expected - distance, expected + distance} {
			if least <= at && at <= most && slices.EqualFunc(s.text[at:at+len(lines)], lines, s.compare) {
				return at
			}
		}
	}
	return -1
}

func (s *search) compare(own, given string) bool {
	s.budget--
	return s.same(strings.TrimSpace(own), strings.TrimSpace(given))
}

func (f *Fit) keep(lines []string) {
	f.Texts[Before], f.Texts[After] = append(f.Texts[Before], lines...), append(f.Texts[After], lines...)
}

func (f *Fit) add(l Line) {
	for side, on := range l.On {
		if !on {
			continue
		}
		if f.Texts[side] = append(f.Texts[side], l.Text); !l.isContext() {
			f.Changed[side] = append(f.Changed[side], len(f.Texts[side]))
		}
	}
}

// Whole returns the fit of a file that is created or deleted, and so is all in its hunks, to the side that has no text.
func (f *File) Whole() *Fit {
	fit := &Fit{Side: Before}
	if f.New == "" {
		fit.Side = After
	}
	for _, h := range f.Hunks {
		for _, l := range h.Lines {
			fit.add(l)
		}
	}
	return fit
}
