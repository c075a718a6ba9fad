package search

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode"

	"github.com/codenavi/codenavi/internal/bitset"
	"github.com/codenavi/codenavi/internal/index"
)

// A Pattern is a regular expression and what is known of the text that it needs. It is safe for concurrent use.
//
// It is matched against one line at a time, unless it spells out a line end. Then it is matched against whole files,
// and a match belongs to the line where it starts.
type Pattern struct {
	re        *regexp.Regexp
	multiline bool
	// resume, for a multi-line pattern, matches any one rune and then re, as group 1. The rune is what ^ and \b look back at.
	resume  *regexp.Regexp
	clauses []clause
	// needles are the strongest clause, and the letters that could hide it. Only lines that hold one are given to re,
	// which is a hundred times slower than finding them.
	needles [][]byte
}

// Compile parses an expression in RE2's syntax. The error is a *syntax.Error.
func Compile(expr string, caseSensitive bool) (*Pattern, error) {
	if _, err := syntax.Parse(expr, syntax.Perl); err != nil {
		return nil, err // in the terms of what the user wrote, without the flags
	}
	flags := "(?mi)"
	if caseSensitive {
		flags = "(?m)"
	}
	parsed, err := syntax.Parse(flags+expr, syntax.Perl)
	if err != nil {
		return nil, err
	}
	p := &Pattern{multiline: spellsLineEnd(parsed), clauses: literalsOf(parsed).needs()}
	for _, needle := range strongest(p.clauses) {
		p.needles = append(p.needles, []byte(needle))
	}
	if p.needles != nil {
		p.needles = append(p.needles, index.OddLetters()...)
	}
	if p.multiline {
		if p.resume, err = regexp.Compile("(?s:.)(" + parsed.String() + ")"); err != nil {
			return nil, err
		}
	}
	p.re, err = regexp.Compile(flags + expr)
	return p, err
}

// spellsLineEnd reports whether an expression asks for a line end, as \n, [\r\n], [\s\S] and (?s). do.
// A class that merely includes one, as \s and [^x] do, is told apart by having the form feed too.
func spellsLineEnd(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral:
		return slices.Contains(re.Rune, '\n')
	case syntax.OpCharClass:
		return inClass(re.Rune, '\n') && !inClass(re.Rune, '\f') || slices.Equal(re.Rune, []rune{0, unicode.MaxRune})
	case syntax.OpAnyChar:
		return true
	default:
		return slices.ContainsFunc(re.Sub, spellsLineEnd)
	}
}

// inClass reports whether a class, given as pairs of bounds, has r.
func inClass(ranges []rune, r rune) bool {
	for bounds := range slices.Chunk(ranges, 2) {
		if bounds[0] <= r && r <= bounds[1] {
			return true
		}
	}
	return false
}

// candidates returns the blocks of a part in which a match may start.
func (p *Pattern) candidates(part *part) bitset.Set {
	blocks := part.AllBlocks()
	for _, c := range p.clauses {
		if c.shortest() < 3 {
			continue
		}
		holders := part.BlocksWith(c[0])
		for _, literal := range c[1:] {
			holders.Union(part.BlocksWith(literal))
		}
		if p.multiline {
			widenToFiles(part, holders)
		}
		if blocks.Intersect(holders); blocks.Len() == 0 {
			break
		}
	}
	return blocks
}

// widenToFiles adds all the blocks of each file that has one in the set.
func widenToFiles(part *part, blocks bitset.Set) {
	for file := range part.admitted.All() {
		first, end := part.Blocks(file)
		if len(blocksOf(blocks, first, end)) > 0 {
			for block := first; block < end; block++ {
				blocks.Add(block)
			}
		}
	}
}

// blocksOf returns the members of a set from first up to end, counted from first.
func blocksOf(blocks bitset.Set, first, end int) []int {
	var found []int
	for block := first; block < end; block++ {
		if blocks.Has(block) {
			found = append(found, block-first)
		}
	}
	return found
}
