package extract

import (
	"slices"
	"strconv"
	"strings"

	"github.com/codenavi/codenavi/internal/syntax/pattern"
)

// Rules are a language's references.scm, made ready for use.
type Rules struct {
	byKind []*kindRules
}

// kindRules are the rules for one kind of node, by their sort.
type kindRules struct {
	of [sorts][]rule
	// calls is set if some meaning is a call, so that every such node must be evaluated.
	calls bool
	// spreads is set if some meaning is several values.
	spreads bool
}

// A sort says when a rule applies.
type sort uint8

const (
	meaning     sort = iota // the node is evaluated
	typeMeaning             // it is evaluated as a type
	effect                  // the walk reaches it
	target                  // a value is bound to it
	sorts
)

var arrows = [sorts]string{meaning: "=", typeMeaning: "as", effect: "->", target: "<-"}

type rule struct {
	*pattern.Pattern
	terms []term
}

// A term is a form with its arguments, a capture, or a text.
type term struct {
	form    *form
	args    []term
	capture int // or noCapture
	text    string
	number  int
}

const noCapture = -1

// A form is a word of the rules' language. It has one of the three functions.
type form struct {
	// takes has a letter for each argument: n for a capture, t for a capture's text or a string, p for a capture's
	// place among its siblings or a number, and v for a value. A final * stands for any number of values, and + repeats t.
	takes  string
	value  func(*extractor, thunk) value
	values func(*extractor, thunk, []value) []value
	apply  func(*extractor, thunk)
}

// Compile reads the rules for a grammar. An error gives the line.
func Compile(source string, v pattern.Vocabulary) (*Rules, error) {
	terms, err := pattern.Read(source)
	if err != nil {
		return nil, err
	}
	rules := new(Rules)
	for len(terms) > 0 {
		p, rest, err := pattern.Compile(terms, v)
		if err != nil {
			return nil, err
		}
		s := slices.IndexFunc(arrows[:], func(arrow string) bool { return len(rest) > 1 && rest[0].Is(arrow) })
		if s < 0 {
			return nil, terms[0].Errorf("a pattern must be followed by one of %s, and a term", strings.Join(arrows[:], " "))
		}
		r, err := compileRule(p, sort(s), rest[1])
		if err != nil {
			return nil, err
		}
		rules.add(sort(s), r)
		terms = rest[2:]
	}
	return rules, nil
}

func compileRule(p *pattern.Pattern, s sort, body pattern.Term) (rule, error) {
	if s == meaning || s == typeMeaning {
		t, err := compileArgument(p, '*', body)
		return rule{p, []term{t}}, err
	}
	written := []pattern.Term{body}
	if body.Open == '[' {
		written = body.Items
	}
	r := rule{Pattern: p}
	for _, w := range written {
		t, err := compileForm(p, effects, w)
		if err != nil {
			return r, err
		}
		r.terms = append(r.terms, t)
	}
	return r, nil
}

func compileForm(p *pattern.Pattern, forms map[string]*form, written pattern.Term) (term, error) {
	name, args := written.Text, []pattern.Term(nil)
	if written.Head() != "" {
		name, args = written.Head(), written.Items[1:]
	}
	t := term{form: forms[name], capture: noCapture}
	if t.form == nil || written.Open == '"' {
		return t, written.Errorf("%q cannot stand here", name)
	}
	fixed := strings.TrimRight(t.form.takes, "*+")
	if len(args) < len(fixed) || len(args) > len(fixed) && fixed == t.form.takes {
		return t, written.Errorf("%s takes %d arguments, not %d", name, len(fixed), len(args))
	}
	for i, arg := range args {
		compiled, err := compileArgument(p, t.form.takes[min(i, len(t.form.takes)-1)], arg)
		if err != nil {
			return t, err
		}
		t.args = append(t.args, compiled)
	}
	return t, nil
}

func compileArgument(p *pattern.Pattern, wanted byte, written pattern.Term) (term, error) {
	t := term{capture: noCapture, text: written.Text}
	if name, ok := written.Capture(); ok {
		if t.capture = slices.Index(p.Names, name); t.capture < 0 {
			return t, written.Errorf("the pattern does not capture @%s", name)
		}
		return t, nil
	}
	switch wanted {
	case 't', '+':
		if written.Open == '"' {
			return t, nil
		}
	case 'p':
		if n, err := strconv.ParseUint(written.Text, 10, 16); err == nil {
			t.number = int(n)
			return t, nil
		}
	case 'v', '*':
		t, err := compileForm(p, meanings, written)
		if err == nil && wanted == 'v' && t.form.value == nil {
			err = written.Errorf("%s gives several values, where one is needed", written.Head())
		}
		return t, err
	}
	return t, written.Errorf("expected a capture, not %q", written.Text+written.Head())
}

func (r *Rules) add(s sort, added rule) {
	for _, kind := range added.Kinds() {
		if missing := int(kind) + 1 - len(r.byKind); missing > 0 {
			r.byKind = append(r.byKind, make([]*kindRules, missing)...)
		}
		if r.byKind[kind] == nil {
			r.byKind[kind] = new(kindRules)
		}
		k := r.byKind[kind]
		k.of[s] = append(k.of[s], added)
		k.calls = k.calls || s == meaning && slices.ContainsFunc(added.terms, term.calls)
		k.spreads = k.spreads || slices.ContainsFunc(added.terms, term.spreads)
	}
}

func (t term) spreads() bool { return t.form != nil && t.form.values != nil }

func (t term) calls() bool {
	return t.form == meanings["call"] || slices.ContainsFunc(t.args, term.calls)
}

var noRules kindRules

func (r *Rules) forKind(kind uint16) *kindRules {
	if int(kind) < len(r.byKind) && r.byKind[kind] != nil {
		return r.byKind[kind]
	}
	return &noRules
}
