package search

import (
	"bytes"
	"strings"

	"github.com/codenavi/codenavi/internal/words"
)

// A wording is a query's very words in their very order, as an error message shares them with the code that prints it.
// The postings keep no positions, so it is compared with the text of a few chunks.
type wording struct {
	// numbers gives each of the query's identifiers, in lower case, a number from 1.
	numbers map[string]int
	// starts has the place in the query of each run.
	starts map[run]int
	length int
}

// A run is the fewest identifiers in a row that make a quotation. Values that a message fills in cut it into several.
type run [3]int

// wholeQuote is as many quoted identifiers as leave no doubt.
const wholeQuote = 8

func (r run) then(next int) run { return run{r[1], r[2], next} }

func wordingOf(identifiers []string) wording {
	w := wording{numbers: map[string]int{}, starts: map[run]int{}, length: len(identifiers)}
	var last run
	for i, identifier := range identifiers {
		lower := strings.ToLower(identifier)
		if w.numbers[lower] == 0 {
			w.numbers[lower] = len(w.numbers) + 1
		}
		if last = last.then(w.numbers[lower]); last[0] != 0 {
			w.starts[last] = i + 1 - len(last)
		}
	}
	return w
}

// quotedIn returns how much of the query a text quotes, from 0 to 1.
func (w *wording) quotedIn(text string) float32 {
	var last run
	quoted := map[int]bool{}
	for _, identifier := range words.Identifiers(bytes.ToLower([]byte(text))) {
		if last = last.then(w.numbers[string(identifier)]); last[0] == 0 {
			continue
		}
		if start, ok := w.starts[last]; ok {
			for i := range last {
				quoted[start+i] = true
			}
		}
	}
	share := min(ratio(float32(len(quoted)), float32(min(w.length, wholeQuote))), 1)
	return share * share // since any three words may meet by chance
}
