package facts

import (
	"encoding/binary"
	"slices"
)

// A Builder adds expressions to a File.
type Builder struct {
	File
	numbers map[string]uint32 // of names
	small   map[smallKey]Expr
	large   map[string]Expr
}

// A smallKey identifies an expression of up to two operands, as nearly all are.
type smallKey struct {
	head, n  uint32
	operands [2]Expr
}

// NewBuilder returns the builder of a File that has only Nothing.
func NewBuilder() *Builder {
	return &Builder{File: File{exprs: []expr{{}}}, numbers: map[string]uint32{}, small: map[smallKey]Expr{}, large: map[string]Expr{}}
}

// Intern returns the number of a name.
func (b *Builder) Intern(name []byte) uint32 {
	n, ok := b.numbers[string(name)]
	if !ok {
		n = uint32(len(b.names))
		b.names = append(b.names, string(name))
		b.numbers[b.names[n]] = n
	}
	return n
}

// Add returns the expression of a form, with a number or that of a name if the form has one, and otherwise 0.
func (b *Builder) Add(op Op, n uint32, operands ...Expr) Expr {
	next, head := Expr(len(b.exprs)), uint32(op)|uint32(len(operands))<<8
	if key := (smallKey{head: head, n: n}); len(operands) <= len(key.operands) {
		copy(key.operands[:], operands)
		if e, ok := b.small[key]; ok {
			return e
		}
		b.small[key] = next
	} else {
		key := binary.AppendUvarint(append(make([]byte, 0, 64), byte(op)), uint64(n))
		for _, operand := range operands {
			key = binary.AppendUvarint(key, uint64(operand))
		}
		if e, ok := b.large[string(key)]; ok {
			return e
		}
		b.large[string(key)] = next
	}
	first := uint32(len(b.operands))
	b.operands = append(b.operands, operands...)
	b.exprs = append(b.exprs, expr{op, n, first, uint32(len(b.operands))})
	return next
}

// needed reports of each expression whether a declaration, a clause or a site leads to it.
func (f *File) needed() []bool {
	needed := make([]bool, max(len(f.exprs), 1))
	for _, d := range f.Declarations {
		needed[d.Value] = true
	}
	for _, c := range f.Clauses {
		needed[c.Value] = true
	}
	for _, s := range f.Sites {
		needed[s.Expr] = true
	}
	for e := range slices.Backward(f.exprs) {
		if needed[e] {
			for _, operand := range f.Operands(Expr(e)) {
				needed[operand] = true
			}
		}
	}
	needed[Nothing] = false
	return needed
}
