package fuzzy

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// A Name is a name or a path, reduced to its letters and digits in lower case, and to where its words start.
// Read reuses its memory. The zero value is empty.
type Name struct {
	Letters []byte
	starts  []bool // for each of Letters
}

// Fold returns the letters and digits of a text, as a Name has them.
func Fold(text string) string {
	var n Name
	n.Read(text)
	return string(n.Letters)
}

// Read makes n the name that a text spells.
func (n *Name) Read(text string) {
	n.Letters, n.starts = n.Letters[:0], n.starts[:0]
	n.Append(text)
}

// Append adds the words of a text.
func (n *Name) Append(text string) {
	last := mark
	for i, r := range text {
		if r >= utf8.RuneSelf {
			last = n.appendRune(r, last)
			continue
		}
		class := classes[r]
		if class != mark {
			start := class != last && (class != lower || last != upper)
			if class == upper && last == upper && i+1 < len(text) {
				start = classes[text[i+1]] == lower && text[i+1] != 's' // HTTPHeader, but URLs
			}
			n.Letters, n.starts = append(n.Letters, byte(r)|0x20), append(n.starts, start) // digits have the bit already
		}
		last = class
	}
}

func (n *Name) appendRune(r rune, last class) class {
	class := classOf(r)
	if class != mark {
		n.starts = append(n.starts, class != last && (class != lower || last != upper))
		n.Letters = utf8.AppendRune(n.Letters, unicode.ToLower(r))
		for len(n.starts) < len(n.Letters) {
			n.starts = append(n.starts, false)
		}
	}
	return class
}

type class uint8

const (
	mark class = iota
	lower
	upper
	digit
)

func classOf(r rune) class {
	switch {
	case unicode.IsUpper(r):
		return upper
	case unicode.IsDigit(r):
		return digit
	case unicode.IsLetter(r):
		return lower
	}
	return mark
}

// classes has the class of each ASCII byte.
var classes = func() (table [256]class) {
	for r := range rune(utf8.RuneSelf) {
		table[r] = classOf(r)
	}
	return table
}()

// Boundary reports whether a word starts or ends at an offset in Letters.
func (n *Name) Boundary(offset int) bool { return offset == len(n.starts) || n.starts[offset] }

// WordEnd returns the end of the word that has the letter at an offset.
func (n *Name) WordEnd(offset int) int {
	for offset++; !n.Boundary(offset); {
		offset++
	}
	return offset
}

// A Place says how a fragment lies in a name.
type Place uint8

// The places, from worst to best.
const (
	Absent     Place = iota
	Inside           // it starts in the middle of a word
	WordStart        // it ends in the middle of one
	WholeWords       // it is one word or more
)

// Find returns the best place that a fragment has in the letters from start to end, and the first offset of that kind.
// The fragment is folded, and not empty.
func (n *Name) Find(fragment []byte, start, end int) (best Place, offset int) {
	for at := start; best < WholeWords; at++ {
		i := bytes.Index(n.Letters[at:end], fragment)
		if i < 0 {
			break
		}
		at += i
		place := Inside
		if n.starts[at] && n.Boundary(at+len(fragment)) {
			place = WholeWords
		} else if n.starts[at] {
			place = WordStart
		}
		if place > best {
			best, offset = place, at
		}
	}
	return best, offset
}

// Humps reports whether typed, which is folded, is made of the starts of the name's first two or more words,
// as nrw and newrw are of NewReadWriter. It returns the share of the words that are used, or 0.
func (n *Name) Humps(typed string) float32 {
	if len(typed) >= 64 {
		return 0
	}
	var used, all int
	reached := uint64(1) // bit i is set if the words so far can spell typed[:i]
	for start := 0; start < len(n.Letters); all++ {
		word, next := n.Letters[start:n.WordEnd(start)], uint64(0)
		for from := range len(typed) {
			for i := 0; reached&(1<<from) != 0 && i < len(word) && from+i < len(typed) && word[i] == typed[from+i]; i++ {
				next |= 1 << (from + i + 1)
			}
		}
		if next&(1<<len(typed)) != 0 && all > 0 {
			used = all + 1
		}
		start, reached = start+len(word), next
	}
	return float32(used) / float32(max(all, 1))
}
