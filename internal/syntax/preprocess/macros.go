package preprocess

import (
	"strings"

	"github.com/codenavi/codenavi/internal/outline"
)

// hideMacro hides token i, with its arguments, if no declaration could hold it
// where it stands. It returns the index past what it hid.
func (s *scanner) hideMacro(i int) int {
	t := s.tokens[i]
	if !t.isWord() || s.stage > beforeName || s.previous.text == "::" || starters[t.text] || specifiers[t.text] {
		return i
	}
	next := i + 1
	if s.at(next).text == "(" {
		next = s.past(next)
	}
	if s.wraps(i, next) {
		s.hide(t.start, s.tokens[i+1].end())
		s.hide(s.tokens[next-1].start, s.tokens[next-1].end())
		if s.stage == beforeType {
			s.Prefixes = append(s.Prefixes, outline.Span{Start: t.start, End: s.tokens[i+1].end()})
		}
		return i + 2
	}
	if s.stage == beforeType && s.at(next).text == ":" && s.at(next+1).breaks > 0 && !s.holdsItems && next == i+1 {
		if !labels[s.previous.text] { // `signals:` goes whole, but `public slots:` keeps its colon
			next++
		}
		s.hide(t.start, s.tokens[next-1].end())
		return next
	}
	if !s.isStray(i, next) {
		return i
	}
	span := outline.Span{Start: t.start, End: s.tokens[next-1].end()}
	s.hide(span.Start, span.End)
	standsApart := s.at(next).breaks > 1 || !t.mayBeMacro() || strings.Contains(t.text, "BEGIN") || strings.Contains(t.text, "END")
	if s.stage == beforeType && !standsApart {
		s.Prefixes = append(s.Prefixes, span)
	}
	return next
}

// wraps reports whether tokens [i, next) are a macro around a function's head, as in
// `EXPORT(int name(void))`, or around its parameters, as in `int name OF((void))`.
func (s *scanner) wraps(i, next int) bool {
	if next < i+5 || s.tokens[next-2].text != ")" {
		return false
	}
	macro, first, second := s.tokens[i], s.tokens[i+2], s.tokens[i+3]
	if s.stage == beforeName {
		return first.text == "(" && macro.text == strings.ToUpper(macro.text)
	}
	following := s.at(next).text
	return macro.isCapitals() && first.isWord() && (second.isWord() || second.text == "*") && (following == "{" || following == ";")
}

// isStray judges the possible macro that tokens [i, next) make.
func (s *scanner) isStray(i, next int) bool {
	macro, following, then := s.tokens[i], s.at(next), s.at(next+1)
	hasArguments := next > i+1
	opensDeclaration := starters[following.text] || specifiers[following.text] && following.text != "const"
	switch {
	case !macro.mayBeMacro(): // in lower case, only a call that lacks its semicolon gives one away
		return s.stage == beforeType && hasArguments && following.breaks > 0 && opensDeclaration && !starters[s.at(i+2).text] && then.text != ";"
	case typeKeywords[s.previous.text]: // class API Name {
		return following.isWord() && following.text != "final" && (then.isWord() || then.text == "{" || then.text == ":")
	case s.at(i-2).text == "namespace": // namespace name VISIBILITY(default) {
		return following.text == "{"
	case s.stage == beforeName: // int WINAPI name(
		return !hasArguments && following.isWord() && !specifiers[following.text] && !s.wraps(next, s.past(min(next+1, len(s.tokens)-1))) &&
			(!following.mayBeMacro() || macro.isCapitals() && then.text == "(")
	case following.text == "" || following.text == "}":
		return s.previous.text != "{" || !s.inEnum // the only item of an enum is no macro
	case opensDeclaration:
		return true
	case !macro.isCapitals() && !hasArguments:
		return false
	case following.text == "~" || following.text == "[" && then.text == "[" || s.classes[following.text] && then.text == "(":
		return true // before an attribute, or a function that has no type
	case following.text == "operator":
		return then.isWord()
	case !following.isWord():
		return false
	case then.text == "::": // API space::Type name(, and not TYPE Class::name(
		return s.at(next+3).text != "("
	}
	// What follows is a type, and not the name, if the declaration goes on after it.
	return then.isWord() || then.text == "*" || then.text == "&" || then.text == "<" ||
		following.isCapitals() && following.breaks > 0 && then.text != ";" || hasArguments && following.breaks > 1
}
