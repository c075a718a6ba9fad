// Package gitignore matches paths against rules in the syntax of gitignore(5).
//
// As in git, patterns work on bytes, and only ASCII letters have a case.
package gitignore

import (
	"slices"
	"strings"
)

// A Rule is one line of an ignore file.
type Rule struct {
	Text    string // as written
	Line    int    // counted from 1
	Negated bool   // the rule brings paths back in

	dirOnly  bool
	anchored bool // matched against the whole path, and not only its last name
	glob     glob
}

// A List holds the rules of one ignore file. It is immutable.
type List struct {
	rules    []Rule
	foldCase bool
}

// Parse reads the text of an ignore file. Like git, it passes over malformed patterns.
func Parse(text string, foldCase bool) *List {
	list := &List{foldCase: foldCase}
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		number++
		line = trimTrailingSpaces(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
		if line == "" || line[0] == '#' {
			continue
		}
		if rule, err := parseRule(line, foldCase); err == nil {
			rule.Line = number
			list.rules = append(list.rules, rule)
		}
	}
	return list
}

// Check returns the fault for which Parse would pass over pattern, if any.
func Check(pattern string) error {
	_, err := parseRule(pattern, false)
	return err
}

func parseRule(line string, foldCase bool) (rule Rule, err error) {
	rule.Text = line
	line, rule.Negated = strings.CutPrefix(line, "!")
	line, rule.dirOnly = strings.CutSuffix(line, "/")
	rule.anchored = strings.Contains(line, "/")
	rule.glob, err = compile(strings.TrimPrefix(line, "/"), foldCase)
	return rule, err
}

// trimTrailingSpaces keeps a space that a backslash escapes.
func trimTrailingSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	if backslashes%2 == 1 && len(trimmed) < len(line) {
		return line[:len(trimmed)+1]
	}
	return trimmed
}

// Match returns the last rule that matches path, or nil. The path is slash-separated and relative to the ignore file's
// folder. The folders above it are not considered: the caller asks about them first, and stays out of an ignored one.
func (l *List) Match(path string, isDir bool) *Rule {
	if l.foldCase {
		path = Fold(path)
	}
	name := path[strings.LastIndexByte(path, '/')+1:]
	for i := range slices.Backward(l.rules) {
		rule, subject := &l.rules[i], name
		if rule.anchored {
			subject = path
		}
		if (isDir || !rule.dirOnly) && rule.glob.match(subject) {
			return rule
		}
	}
	return nil
}

// Fold lowers the ASCII letters of s and leaves all other bytes alone, as git does under core.ignoreCase.
func Fold(s string) string {
	folded := []byte(s)
	for i, c := range folded {
		folded[i] = lower(c)
	}
	return string(folded)
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
