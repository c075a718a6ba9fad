package fuzzy

import "math/bits"

// Letters is the set of ASCII letters and digits in a text, whatever their case. It rules out most names cheaply.
type Letters uint64

var letterOf = func() (table [256]Letters) {
	for i := range 26 {
		table['a'+i], table['A'+i] = 1<<i, 1<<i
	}
	for i := range 10 {
		table['0'+i] = 1 << (26 + i)
	}
	return table
}()

// LettersOf returns the letters of a text.
func LettersOf(text string) Letters {
	var set Letters
	for i := range len(text) {
		set |= letterOf[text[i]]
	}
	return set
}

// Lacks counts the letters that only other has. Each takes a typo to explain.
func (l Letters) Lacks(other Letters) int { return bits.OnesCount64(uint64(other &^ l)) }
