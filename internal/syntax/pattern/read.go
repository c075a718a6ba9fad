package pattern

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A Term is a piece of a file of S-expressions: a list, a string or a word.
type Term struct {
	// Open is '(' or '[' for a list, '"' for a string, and 0 for a word.
	Open  byte
	Text  string
	Items []Term
	Line  int
}

// Is reports whether the term is a given word.
func (t Term) Is(word string) bool { return t.Open == 0 && t.Text == word }

// Capture returns the name in a word that starts with @.
func (t Term) Capture() (name string, ok bool) {
	return strings.CutPrefix(t.word(), "@")
}

// Head returns the first word of a list in round brackets, or "".
func (t Term) Head() string {
	if t.Open != '(' || len(t.Items) == 0 {
		return ""
	}
	return t.Items[0].word()
}

func (t Term) word() string {
	if t.Open != 0 {
		return ""
	}
	return t.Text
}

// Errorf returns an error that gives the term's line.
func (t Term) Errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %s", t.Line, fmt.Sprintf(format, args...))
}

// token matches a comment, a line end, a string, a bracket or a word. A quote that is never closed is a word.
var token = regexp.MustCompile(`;.*|\n|"(?:[^"\\\n]|\\.)*"|[()\[\]]|[^\s()\[\];]+`)

// Read returns the terms of a text.
func Read(text string) ([]Term, error) {
	closers, open, line := map[byte]byte{'(': ')', '[': ']'}, []Term{{}}, 1
	for _, tok := range token.FindAllString(text, -1) {
		t := Term{Text: tok, Line: line}
		switch tok[0] {
		case ';':
			continue
		case '\n':
			line++
			continue
		case '(', '[':
			open = append(open, Term{Open: tok[0], Line: line})
			continue
		case ')', ']':
			if closers[open[len(open)-1].Open] != tok[0] {
				return nil, t.Errorf("%s closes nothing", tok)
			}
			t, open = open[len(open)-1], open[:len(open)-1]
		case '"':
			unquoted, err := strconv.Unquote(tok)
			if err != nil {
				return nil, t.Errorf("%s is not a string", tok)
			}
			t.Open, t.Text = '"', unquoted
		}
		list := &open[len(open)-1]
		list.Items = append(list.Items, t)
	}
	if last := open[len(open)-1]; len(open) > 1 {
		return nil, last.Errorf("%c is never closed", last.Open)
	}
	return open[0].Items, nil
}
