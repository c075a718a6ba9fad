package resolve

import (
	"slices"

	"github.com/codenavi/codenavi/internal/facts"
)

// noLabel is the label of a parameter whose argument has none.
const noLabel = "_"

// labelOf returns the label of a parameter or an argument.
func labelOf(f *facts.File, e facts.Expr) string {
	if op := f.Op(e); op == facts.Optional || op == facts.Rest {
		e = f.Operand(e, 0)
	}
	if f.Op(e) == facts.Named {
		return f.Name(e)
	}
	return noLabel
}

// byLabels keeps the candidates that take some arguments, which are of the unit u, by their labels.
func (r *Resolver) byLabels(candidates declared, u *unit, args []facts.Expr) declared {
	return slices.DeleteFunc(slices.Clone(candidates), func(b bound) bool {
		f := r.signature(b)
		return f != nil && !f.takes(u.facts, args)
	})
}

// takes lets a closure go without its label, as one does that trails the call.
func (f *function) takes(caller *facts.File, args []facts.Expr) bool {
	for _, p := range f.parameters() {
		op := f.facts.Op(p)
		switch {
		case len(args) > 0 && labelOf(caller, args[0]) == labelOf(f.facts, p):
			for args = args[1:]; op == facts.Rest && len(args) > 0 && caller.Op(args[0]) != facts.Named; {
				args = args[1:]
			}
		case len(args) == 1 && caller.Op(args[0]) == facts.Function && (op != facts.Optional || p == f.parameters()[len(f.parameters())-1]):
			args = nil
		case op != facts.Optional && op != facts.Rest:
			return false
		}
	}
	return len(args) == 0
}
