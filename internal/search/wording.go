package search

import (
	"slices"
	"strings"

	"github.com/codenavi/codenavi/internal/words"
)

// wording is the order of a query's words. The postings do not keep positions, so it is compared with the text of a few chunks.
type wording struct {
	// pairs weighs each two terms that are neighbours in the query, the lower number first.
	pairs      map[[2]int]float32
	pairWeight float32
	// spellings numbers the query's identifiers from 1, in lower case, and runs has where each three in a row start.
	spellings map[string]int
	runs      map[[runLength]int]int
	length    int
	// tokens saves splitting and stemming, since code repeats its identifiers.
	tokens map[string]token
}

// A token is an identifier of a chunk, as the query sees it.
type token struct {
	spelling int   // or 0
	terms    []int // for each of its words, the term's number or -1
}

const (
	// runLength is the fewest identifiers that make a quotation, and wholeQuote as many as leave no doubt.
	runLength, wholeQuote = 3, 8
	// pairReach is how far apart two words may be and still be neighbours.
	pairReach = 2
)

func pairOf(a, b int) [2]int { return [2]int{min(a, b), max(a, b)} }

func (r *reading) wordingOf(identifiers []string) wording {
	w := wording{
		pairs: map[[2]int]float32{}, spellings: map[string]int{}, runs: map[[runLength]int]int{},
		length: len(identifiers), tokens: map[string]token{},
	}
	for i := 1; i < len(r.order); i++ {
		if pair := pairOf(r.order[i-1], r.order[i]); pair[0] != pair[1] && w.pairs[pair] == 0 {
			w.pairs[pair] = r.terms[pair[1]].weight // the lighter of the two
			w.pairWeight += w.pairs[pair]
		}
	}
	var run [runLength]int
	for i, identifier := range identifiers {
		lower := strings.ToLower(identifier)
		if w.spellings[lower] == 0 {
			w.spellings[lower] = len(w.spellings) + 1
		}
		if run = advance(run, w.spellings[lower]); i >= runLength-1 {
			w.runs[run] = i - (runLength - 1)
		}
	}
	return w
}

func advance(run [runLength]int, next int) [runLength]int { return [runLength]int{run[1], run[2], next} }

// An echo is how much of a query's wording a chunk repeats, each from 0 to 1.
type echo struct {
	pairs float32 // its neighbouring words, in any order and form
	quote float32 // its very words in their very order, as an error message has them
}

func (r *reading) echoIn(text string) echo {
	var (
		w              = &r.wording
		e              echo
		met            [][2]int
		last, distance = 0, pairReach + 1
		run            [runLength]int
		quoted         = map[int]bool{}
	)
	for _, identifier := range words.Identifiers([]byte(text)) {
		t := r.tokenOf(identifier)
		for _, n := range t.terms {
			if n < 0 {
				distance++
				continue
			}
			if pair := pairOf(last, n); distance <= pairReach && !slices.Contains(met, pair) {
				met = append(met, pair)
				e.pairs += ratio(w.pairs[pair], w.pairWeight)
			}
			last, distance = n, 1
		}
		if run = advance(run, t.spelling); t.spelling == 0 {
			continue
		}
		if start, ok := w.runs[run]; ok {
			for i := range runLength {
				quoted[start+i] = true
			}
		}
	}
	// Squared, since any three words may meet by chance.
	share := min(ratio(float32(len(quoted)), float32(min(w.length, wholeQuote))), 1)
	e.quote = share * share
	return e
}

func (r *reading) tokenOf(identifier []byte) token {
	t, ok := r.wording.tokens[string(identifier)]
	if ok {
		return t
	}
	spelling := string(identifier)
	t.spelling = r.wording.spellings[strings.ToLower(spelling)]
	for _, word := range words.Split(spelling) {
		n, ok := r.byText[words.Stem(word)]
		if !ok {
			n = -1
		}
		t.terms = append(t.terms, n)
	}
	r.wording.tokens[spelling] = t
	return t
}
