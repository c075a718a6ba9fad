package resolve

import (
	"slices"

	"github.com/codenavi/codenavi/internal/facts"
	"github.com/codenavi/codenavi/internal/index"
)

// A substitution gives arguments to one symbol's type parameters, and perhaps a type to self.
type substitution struct {
	owner index.Symbol
	args  []value
	self  *instance
}

// substitutions are applied in order.
type substitutions []substitution

// A deferredExpr is an expression that has not been evaluated.
type deferredExpr struct {
	*unit
	expr facts.Expr
}

// deferred is one whose parts are to have substitutions applied.
type deferred struct {
	deferredExpr
	through substitutions
}

func (r *Resolver) evalIn(d deferred, e facts.Expr) value {
	return r.substitute(r.eval(d.unit, e), d.through)
}

func (s substitutions) then(more substitutions) substitutions {
	const longest = 16 // a chain of generic calls needs only its first few
	if len(s) == 0 {
		return more
	} else if len(s) >= longest {
		return s
	}
	return slices.Concat(s, more)
}

func (r *Resolver) substitute(v value, all substitutions) value {
	if len(all) == 0 || v == nil {
		return v
	} else if r.steps++; r.steps > mostSteps {
		return nil
	}
	switch v := v.(type) {
	case *typeParameter:
		for i, s := range all {
			if s.owner == v.owner && v.n < len(s.args) && s.args[v.n] != nil {
				return r.substitute(s.args[v.n], all[i+1:])
			}
		}
	case *instance:
		for i, s := range all {
			if v.self && s.self != nil {
				return r.substitute(s.self, all[i+1:])
			}
		}
		if len(v.args) > 0 {
			return &instance{typ: v.typ, args: r.substituteAll(v.args, all), self: v.self}
		}
	case *foreign:
		if len(v.args) > 0 {
			changed := *v
			changed.args = r.substituteAll(v.args, all)
			return &changed
		}
	case *function:
		return &function{deferred{v.deferredExpr, v.through.then(all)}, v.owner}
	case *record:
		return &record{deferred{v.deferredExpr, v.through.then(all)}}
	case declared:
		changed := make(declared, len(v))
		for i, b := range v {
			changed[i] = bound{b.Symbol, b.through.then(all)}
		}
		return changed
	case held:
		return hold(r.substitute(v.value, all))
	case union:
		return v.each(func(alternative value) value { return r.substitute(alternative, all) })
	}
	return v
}

func (r *Resolver) substituteAll(values []value, all substitutions) []value {
	changed := make([]value, len(values))
	for i, v := range values {
		changed[i] = r.substitute(v, all)
	}
	return changed
}

// infer returns the arguments of a generic function's type parameters that the arguments of a call imply.
func (r *Resolver) infer(f *function, u *unit, args []facts.Expr) substitution {
	inferred := substitution{owner: f.owner}
	for i, arg := range args {
		if param := r.parameterOf(f, i); r.mentions(param, f.owner) {
			r.unify(&inferred, param, r.load(r.eval(u, arg)))
		}
	}
	return inferred
}

// mentions reports whether a value may depend on a symbol's type parameters.
func (r *Resolver) mentions(v value, owner index.Symbol) bool {
	var parts []value
	switch v := v.(type) {
	case *typeParameter:
		return v.owner == owner
	case *function, *record:
		return true
	case *instance:
		parts = v.args
	case *foreign:
		parts = v.args
	case union:
		parts = v
	}
	r.steps++
	return r.steps < mostSteps && slices.ContainsFunc(parts, func(part value) bool { return r.mentions(part, owner) })
}

func (r *Resolver) unify(s *substitution, param, arg value) {
	if arg == nil || !r.enter() {
		return
	}
	defer r.leave()
	switch p := param.(type) {
	case *typeParameter:
		if p.owner == s.owner {
			s.args = append(s.args, make([]value, max(p.n+1-len(s.args), 0))...)
			if f, ok := arg.(*foreign); s.args[p.n] == nil && (!ok || f.name != null) {
				s.args[p.n] = arg
			}
		}
	case union:
		for _, alternative := range slices.Backward(p) {
			r.unify(s, alternative, arg)
		}
	case *function:
		if _, isInstance := arg.(*instance); !isInstance {
			r.unify(s, r.resultOf(p), r.call(arg, nil, nil))
		}
	case *foreign:
		if a, ok := arg.(*foreign); ok {
			r.unifyAll(s, p.args, a.args)
		} else if f, ok := arg.(*function); ok && len(p.args) > 0 { // a functional interface, whose last argument is its result
			r.unify(s, p.args[len(p.args)-1], r.resultOf(f))
		}
	case *instance:
		if a, ok := arg.(*instance); ok {
			if base, distance := r.asA(a, p.typ); distance >= 0 {
				r.unifyAll(s, p.args, base.args)
			}
		}
	}
}

func (r *Resolver) unifyAll(s *substitution, params, args []value) {
	for i := range min(len(params), len(args)) {
		r.unify(s, params[i], args[i])
	}
}
