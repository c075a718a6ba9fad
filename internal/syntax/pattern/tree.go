package pattern

// A Tree is a syntax tree as plain data: its nodes, each before its children, without comments.
type Tree struct {
	Nodes []Node
	Text  []byte
}

// A Node is a node of a Tree. Its layout is shared with the C that fills it.
type Node struct {
	Kind, Field uint16
	Start, End  uint32
	// Next is the number of the first node after its descendants.
	Next int32
	// Place is how many named siblings come before it, or Anonymous.
	Place int32
}

// Anonymous is the Place of a node that has no name, as a keyword or a bracket has none.
const Anonymous = -1

// None stands for no node.
const None int32 = -1

// TextOf returns the text of a node.
func (t *Tree) TextOf(n int32) []byte { return t.Text[t.Nodes[n].Start:t.Nodes[n].End] }

// A Vocabulary numbers a grammar's kinds of node and its fields, as a tree-sitter Language does. It gives 0 for those that it lacks.
type Vocabulary interface {
	IdForNodeKind(kind string, named bool) uint16
	FieldIdForName(name string) uint16
}
