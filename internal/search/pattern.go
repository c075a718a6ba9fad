package search

import (
	"regexp"
	"regexp/syntax"
	"slices"

	"github.com/codenavi/codenavi/internal/bitset"
)

// A Pattern is a regular expression and what is known of the text that it needs. It is safe for concurrent use.
//
// It is matched against one line at a time, unless it spells out a line end. Then it is matched against whole files,
// and a match belongs to the line where it starts.
type Pattern struct {
	re        *regexp.Regexp
	multiline bool
	clauses   []clause
	// needles are the strongest clause. Only lines that hold one are given to re, which is a hundred times slower than finding them.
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
	p.re, err = regexp.Compile(flags + expr)
	return p, err
}

func spellsLineEnd(re *syntax.Regexp) bool {
	return re.Op == syntax.OpLiteral && slices.Contains(re.Rune, '\n') || slices.ContainsFunc(re.Sub, spellsLineEnd)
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
		blocks.Intersect(holders)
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
