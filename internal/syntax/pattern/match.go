package pattern

import "slices"

// A Matcher tries patterns at the nodes of one tree. It backtracks, and allocates nothing for each attempt.
type Matcher struct {
	*Tree
	captures Captures
	pending  []remainder
	found    []Captures
	wantsAll bool
}

// A remainder is what must still match of a pattern once one of its children, or alternatives, has.
type remainder struct {
	of *node
	// child is the next of the pattern's children, and [from, end) the siblings that are left for it.
	child     int
	from, end int32
	// then is the remainder that comes after this one.
	then    int
	reached bool
}

// finished is the remainder of a whole pattern.
const finished = -1

var noCaptures = Captures{None, None, None, None, None, None, None, None}

// First returns the captures of the first way in which a pattern matches node n.
func (m *Matcher) First(p *Pattern, n int32) (captures Captures, ok bool) {
	m.captures, m.found, m.wantsAll = noCaptures, m.found[:0], false
	if m.node(p.root, n, finished) {
		return m.found[0], true
	}
	return captures, false
}

// AppendAll appends the captures of every way in which a pattern matches node n.
func (m *Matcher) AppendAll(all []Captures, p *Pattern, n int32) []Captures {
	m.captures, m.found, m.wantsAll = noCaptures, m.found[:0], true
	m.node(p.root, n, finished)
	return append(all, m.found...)
}

// admits tests what can be told of a node without its children.
func (p *node) admits(n *Node) bool {
	return (p.kind == 0 || p.kind == n.Kind) && (p.field == 0 || p.field == n.Field) && (!p.named || n.Place != Anonymous)
}

// node, like the methods that it calls, goes on to the remainder then for each way that it finds. It reports whether the search is over.
func (m *Matcher) node(p *node, n int32, then int) (over bool) {
	if !p.admits(&m.Nodes[n]) {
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
	if p.alternatives == nil {
		over = m.children(remainder{of: p, from: n + 1, end: m.Nodes[n].Next, then: then})
	} else {
		rest := m.push(remainder{of: p, then: then})
		for _, a := range p.alternatives {
			over = over || a.admits(&m.Nodes[n]) && m.node(a, n, rest)
		}
		m.pending = m.pending[:rest]
	}
	m.captures = before
	return over
}

func (m *Matcher) push(r remainder) int {
	m.pending = append(m.pending, r)
	return len(m.pending) - 1
}

func (m *Matcher) resume(rest int) bool {
	if rest == finished {
		m.found = append(m.found, m.captures)
		return !m.wantsAll
	}
	m.pending[rest].reached = true
	return m.children(m.pending[rest])
}

func (m *Matcher) children(r remainder) (over bool) {
	if r.child == len(r.of.children) {
		for n := r.from; r.of.closed && n < r.end; n = m.Nodes[n].Next {
			if m.Nodes[n].Place != Anonymous {
				return false
			}
		}
		return m.passes(r.of.tests) && m.resume(r.then)
	}
	child := r.of.children[r.child]
	r.child, r.reached = r.child+1, false
	rest := m.push(r)
	for n := r.from; n < r.end && !over; n = m.Nodes[n].Next {
		if child.admits(&m.Nodes[n]) {
			m.pending[rest].from = m.Nodes[n].Next
			over = m.node(child, n, rest)
		}
		if child.adjacent && m.Nodes[n].Place != Anonymous {
			break
		}
	}
	absent := child.optional && !m.pending[rest].reached
	m.pending = m.pending[:rest]
	return over || absent && m.children(r)
}

// passes is true of a capture that is absent, as tree-sitter's predicates are.
func (m *Matcher) passes(tests []test) bool {
	for _, t := range tests {
		if n := m.captures[t.capture]; n != None && !t.holds(m.TextOf(n)) {
			return false
		}
	}
	return true
}
