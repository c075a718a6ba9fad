package pattern

import "slices"

// Match returns the captures of the first way in which the pattern matches node n.
func (p *Pattern) Match(t *Tree, n int32) (captures Captures, ok bool) {
	m := newMatcher(t)
	ok = m.node(p.root, n, func() bool {
		captures = m.captures
		return true
	})
	return captures, ok
}

// EachMatch calls visit for every way in which the pattern matches node n.
func (p *Pattern) EachMatch(t *Tree, n int32, visit func(Captures)) {
	m := newMatcher(t)
	m.node(p.root, n, func() bool {
		visit(m.captures)
		return false
	})
}

// A matcher backtracks. Each of its methods calls then for each way that it finds, until then returns true, and reports whether it did.
type matcher struct {
	*Tree
	captures Captures
}

func newMatcher(t *Tree) matcher {
	m := matcher{Tree: t}
	for i := range m.captures {
		m.captures[i] = None
	}
	return m
}

func (m *matcher) node(p *node, n int32, then func() bool) bool {
	if have := &m.Nodes[n]; p.kind != 0 && p.kind != have.Kind || p.field != 0 && p.field != have.Field || p.named && have.Place == Anonymous {
		return false
	}
	for child := n + 1; p.without != nil && child < m.Nodes[n].Next; child = m.Nodes[child].Next {
		if slices.Contains(p.without, m.Nodes[child].Field) {
			return false
		}
	}
	before := m.captures
	for _, c := range p.captures {
		m.captures[c] = n
	}
	tested := func() bool { return m.passes(p.tests) && then() }
	done := p.alternatives == nil && m.children(p, 0, n+1, m.Nodes[n].Next, tested)
	for _, a := range p.alternatives {
		done = done || m.node(a, n, tested)
	}
	m.captures = before
	return done
}

// children matches p's children from i on with the siblings [from, end).
func (m *matcher) children(p *node, i int, from, end int32, then func() bool) bool {
	if i == len(p.children) {
		for ; p.closed && from < end; from = m.Nodes[from].Next {
			if m.Nodes[from].Place != Anonymous {
				return false
			}
		}
		return then()
	}
	child, found := p.children[i], false
	for n := from; n < end; n = m.Nodes[n].Next {
		rest := func() bool {
			found = true
			return m.children(p, i+1, m.Nodes[n].Next, end, then)
		}
		if m.node(child, n, rest) {
			return true
		} else if child.adjacent && m.Nodes[n].Place != Anonymous {
			break
		}
	}
	return child.optional && !found && m.children(p, i+1, from, end, then)
}

// passes is true of a capture that is absent, as tree-sitter's predicates are.
func (m *matcher) passes(tests []test) bool {
	for _, t := range tests {
		if n := m.captures[t.capture]; n != None && !t.holds(m.TextOf(n)) {
			return false
		}
	}
	return true
}
