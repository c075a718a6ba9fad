package parse

import (
	"bytes"
	"cmp"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/codenavi/codenavi/internal/syntax/lines"
)

// joinClauses stretches the first clause of each function over the later ones, and empties those. The list is in text order.
func joinClauses(text *lines.Text, list []placed) []placed {
	var open []*placed // the findings around the one in hand, innermost last
	for i := range list {
		f := &list[i]
		var sibling *placed
		for len(open) > 0 && open[len(open)-1].own.End <= f.own.Start {
			sibling, open = open[len(open)-1], open[:len(open)-1]
		}
		if sibling != nil && f.continues(text, sibling.finding) {
			sibling.body = cmp.Or(sibling.body, sibling.span.End)
			sibling.own.End, f.own.End = f.own.End, f.own.Start
			f = sibling
		}
		open = append(open, f)
	}
	return list
}

func (f *finding) continues(text *lines.Text, first *finding) bool {
	return f.isClause && first.isClause && f.arity == first.arity && bytes.Equal(f.name.Of(text.Bytes), first.name.Of(text.Bytes))
}

// countOperands returns how many named children of a node are no comments.
func countOperands(node *sitter.Node) int {
	cursor := node.Walk()
	defer cursor.Close()
	count := 0
	for more := cursor.GotoFirstChild(); more; more = cursor.GotoNextSibling() {
		if child := cursor.Node(); child.IsNamed() && !child.IsExtra() {
			count++
		}
	}
	return count
}
