package outline

import "slices"

// SymbolsOn returns the symbols that a line belongs to, outermost first: those that start on it, or else the innermost that holds it.
func (o *Outline) SymbolsOn(line uint32) []int32 {
	after, _ := slices.BinarySearchFunc(o.Symbols, line, func(s Symbol, line uint32) int {
		if s.Lines.First <= line {
			return -1
		}
		return 1
	})
	var on []int32
	for i := int32(after) - 1; i >= 0 && o.Symbols[i].Lines.First == line; i-- {
		on = append(on, i)
	}
	for i := int32(after) - 1; len(on) == 0 && i != None; i = o.Symbols[i].Parent {
		if o.Symbols[i].Lines.Last >= line {
			on = append(on, i)
		}
	}
	slices.Reverse(on)
	return on
}
