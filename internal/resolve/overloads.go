package resolve

import (
	"slices"

	"github.com/codenavi/codenavi/internal/facts"
	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/outline"
)

// The names of the built-in types of a null literal and of an array.
const null, array = "null", "array"

// How well an argument fits a parameter. Less is taken off the first two for each step from the exact type.
const (
	exact, widened  = 1000, 700
	plausible, weak = 400, 200
	untold          = 0
	unfit           = -1
)

// choose returns those of some functions that a call means, and whether it is unsure which of them that is.
func (r *Resolver) choose(u *unit, call facts.Expr, candidates declared) (chosen declared, ambiguous bool) {
	if len(candidates) < 2 || !u.Overloads {
		return r.definitions(u, candidates)
	}
	args := u.facts.Operands(call)[1:]
	if fitting := r.accepting(candidates, u, args); len(fitting) > 0 {
		candidates = fitting
	}
	if len(candidates) > 1 {
		candidates = r.byTypes(candidates, r.loadAll(u, args))
	}
	// Of those with the first one's signature, some are overridden by it, and others are its prototypes or its copies.
	var twins, others declared
	for _, c := range candidates {
		if !r.alike(c, candidates[0]) {
			others = append(others, c)
		} else if enclosure(c.Symbol) == enclosure(candidates[0].Symbol) {
			twins = append(twins, c)
		}
	}
	chosen, ambiguous = r.definitions(u, twins)
	return slices.Concat(chosen, others), ambiguous || len(others) > 0
}

// definitions narrows the declarations of one thing to those that count. They are ambiguous if they may be of unrelated programs.
func (r *Resolver) definitions(u *unit, d declared) (chosen declared, ambiguous bool) {
	if len(d) < 2 {
		return d, false
	}
	if u.Overloads && len(d.callables()) == len(d) && slices.ContainsFunc(d, func(b bound) bool { return !r.alike(b, d[0]) }) {
		return d, true
	}
	prefer := func(keep func(bound) bool) {
		if slices.ContainsFunc(d, keep) {
			d = slices.DeleteFunc(slices.Clone(d), func(b bound) bool { return !keep(b) })
		}
	}
	hasPrototype := slices.ContainsFunc(d, func(b bound) bool { return !b.Declaration().HasBody() })
	prefer(func(b bound) bool { return enclosure(b.Symbol) == enclosure(d[0].Symbol) })
	if l, ok := u.layout.(*goLayout); ok {
		prefer(func(b bound) bool { return l.together(u.file, b.File) })
		prefer(func(b bound) bool { return l.platformsOf(u.file).usual && l.platformsOf(b.File).usual })
	}
	prefer(func(b bound) bool { return b.Declaration().HasBody() })
	prefer(func(b bound) bool { return b.File == u.file })
	d = nearest(u.file.Path, slices.Clone(d), func(b bound) string { return b.Path })
	for i, b := range d {
		if i+1 == len(d) || d[i+1].File != b.File || u.Reopens && b.Declaration().Kind == outline.Class { // else the last replaces the others
			chosen = append(chosen, b)
		}
	}
	return chosen, len(chosen) > 1 && u.Layout != facts.GoPackages && !hasPrototype && chosen[0].Declaration().Kind == outline.Function
}

func (r *Resolver) signature(b bound) *function {
	f, _ := r.valueOf(b).(*function)
	return f
}

// accepting keeps the candidates that can be called with some arguments, whatever their types.
func (r *Resolver) accepting(candidates declared, u *unit, args []facts.Expr) declared {
	if u.Labels {
		return r.byLabels(candidates, u, args)
	}
	return r.byArity(candidates, len(args))
}

func (r *Resolver) byArity(candidates declared, n int) declared {
	return slices.DeleteFunc(slices.Clone(candidates), func(b bound) bool {
		f := r.signature(b)
		if f == nil {
			return false
		}
		least, most := f.arity()
		return n < least || n > most
	})
}

// byTypes keeps the candidates that fit the arguments best, or all if none fits.
func (r *Resolver) byTypes(candidates declared, args []value) declared {
	var best declared
	top := unfit
	for _, c := range candidates {
		score := r.score(r.signature(c), args)
		if score > top {
			best, top = nil, score
		}
		if score == top {
			best = append(best, c)
		}
	}
	return best
}

func (r *Resolver) score(f *function, args []value) int {
	if f == nil {
		return untold
	}
	params := f.parameters()
	spread := len(params) > 0 && f.facts.Op(params[len(params)-1]) == facts.Rest
	sum := 0
	for i, arg := range args {
		param := r.parameterOf(f, i)
		fit := r.fit(f.tongue, arg, param)
		if list, ok := arg.(*foreign); ok && spread && i == len(params)-1 && len(list.args) == 1 { // passed whole
			fit = max(fit, r.fit(f.tongue, list.args[0], param))
		}
		if fit == unfit {
			return unfit
		}
		sum += fit
	}
	if !spread { // which is tried only if no other will do
		sum += exact * len(args)
		sum++
	}
	return sum
}

func (r *Resolver) fit(t *tongue, arg, param value) int {
	if !r.enter() {
		return untold
	}
	defer r.leave()
	if p, ok := param.(*typeParameter); ok {
		if param = r.eval(p.limit.unit, p.limit.expr); param != nil {
			return min(r.fit(t, arg, param), plausible)
		}
	}
	switch a := arg.(type) {
	case *instance:
		return r.fitInstance(t, a, param)
	case *foreign:
		return r.fitForeign(t, a, param)
	case *typeParameter:
		if limit := r.eval(a.limit.unit, a.limit.expr); limit != nil {
			return r.fit(t, limit, param)
		} else if param == nil {
			return weak
		}
		return untold
	case *function, declared:
		return r.fitFunction(t, arg, param)
	case union:
		best := unfit
		for _, alternative := range a {
			if f, ok := alternative.(*foreign); !ok || f.name != null {
				best = max(best, r.fit(t, alternative, param))
			}
		}
		return best
	}
	return untold
}

// isClosed reports whether a value is of a built-in type that has no subtypes.
func (t *tongue) isClosed(v value) bool {
	f, ok := v.(*foreign)
	return ok && t.Widens[f.name] != nil
}

// fitInstance, like the others, takes a nil parameter for one that accepts anything.
func (r *Resolver) fitInstance(t *tongue, arg *instance, param value) int {
	ancestry := r.ancestry(arg.typ)
	switch p := param.(type) {
	case nil:
		return weak
	case *instance:
		if _, distance := r.asA(arg, p.typ); distance >= 0 {
			return exact - distance
		}
	case *foreign:
		fit := unfit
		for i, ancestor := range ancestry {
			if base, ok := ancestor.(*foreign); ok && base.name == p.name {
				return exact - i
			} else if (ok || arg.typ.Declaration().Kind == outline.Enum) && !t.isClosed(p) {
				fit = weak - 1
			}
		}
		if fit != unfit {
			return fit
		}
	}
	if slices.Contains(ancestry, nil) {
		return untold
	}
	return unfit
}

func (r *Resolver) fitForeign(t *tongue, arg *foreign, param value) int {
	p, isForeign := param.(*foreign)
	switch {
	case !arg.typed || arg.name == "":
		if isForeign {
			return plausible
		} else if param == nil {
			return weak
		}
		return untold
	case param == nil:
		return weak
	case arg.name == null:
		if isForeign && slices.Contains(t.Widens[null], p.name) || !t.isClosed(param) {
			return plausible
		}
		return unfit
	case !isForeign:
		return unfit
	case p.name == arg.name:
		if len(p.args) == 1 && len(arg.args) == 1 && p.name == array {
			return min(r.fit(t, arg.args[0], p.args[0]), exact)
		}
		return exact
	case t.isClosed(arg):
		if i := slices.Index(t.Widens[arg.name], p.name); i >= 0 {
			return widened - i
		}
		return unfit
	case t.isClosed(p):
		return unfit
	}
	return plausible + commonSuffix(arg.name, p.name) // as ArrayList is a List
}

func commonSuffix(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

func (r *Resolver) fitFunction(t *tongue, arg, param value) int {
	switch p := param.(type) {
	case nil:
		return untold
	case *instance:
		method, _ := r.soleMethod(p).(declared)
		if len(method) == 0 && p.typ.Declaration().Kind != outline.Interface && r.asFunction(p) == nil {
			return unfit
		} else if f, ok := arg.(*function); ok && len(method) > 0 && len(r.byArity(method, len(f.parameters()))) == 0 {
			return unfit
		}
	case *foreign:
		if t.isClosed(p) {
			return unfit
		}
	}
	return plausible
}

// alike reports whether two functions may have the same signature. Their results count only where implementation is structural.
func (r *Resolver) alike(a, b bound) bool {
	f, g := r.signature(a), r.signature(b)
	if f == nil || g == nil {
		return true
	} else if len(f.parameters()) != len(g.parameters()) || f.Structural && !mayBeSame(r.resultOf(f), r.resultOf(g), true) {
		return false
	}
	for i, p := range f.parameters() {
		if labelOf(f.facts, p) != labelOf(g.facts, g.parameters()[i]) || !mayBeSame(r.parameterOf(f, i), r.parameterOf(g, i), f.Structural) {
			return false
		}
	}
	return true
}

// mayBeSame compares type arguments only if deeply is set. Otherwise nil, which is also the type of everything, is only like itself.
func mayBeSame(a, b value, deeply bool) bool {
	_, aIsOpen := a.(*typeParameter)
	_, bIsOpen := b.(*typeParameter)
	if aIsOpen, bIsOpen = aIsOpen || a == nil, bIsOpen || b == nil; aIsOpen || bIsOpen {
		return aIsOpen && bIsOpen || deeply
	}
	switch a := a.(type) {
	case *instance:
		b, ok := b.(*instance)
		return ok && (a.typ == b.typ || sameVariant(a.typ, b.typ))
	case *foreign:
		b, ok := b.(*foreign)
		return ok && a.name == b.name && (!deeply && a.name != array || slices.EqualFunc(a.args, b.args, func(x, y value) bool { return mayBeSame(x, y, deeply) }))
	}
	_, isInstance := b.(*instance)
	_, isForeign := b.(*foreign)
	return !isInstance && !isForeign
}

// sameVariant reports whether two types are one that is declared for several platforms.
func sameVariant(a, b index.Symbol) bool {
	return a.Declaration().Name == b.Declaration().Name && nearness(a.Path, b.Path) == nearness(a.Path, a.Path) && qualifiedName(a) == qualifiedName(b)
}
