package resolve

import (
	"slices"

	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/outline"
)

// A value is what an expression means: one of the types below, or a container. It is nil if nothing is known. Values do not change.
type value any

// A container is a value of a layout's own, such as a package.
type container interface {
	member(name string) value
}

// declared is the symbols that a name means. They are overloads, parts of one thing, or things of different kinds.
type declared []bound

// A bound symbol is one as it was reached: perhaps through an instance, which gives its type's parameters their arguments.
type bound struct {
	index.Symbol
	through substitutions
}

// An instance is a value of a type that the codebase declares.
type instance struct {
	typ  index.Symbol
	args []value
	// self is set if it is the instance that a method was called on, and so has the type that the caller knows.
	self bool
}

// A foreign is something that the codebase does not declare.
type foreign struct {
	*tongue
	name string // or "" if not even that is known
	args []value
	// typed is set if it is a value, and name is its type's.
	typed bool
	// of is what it is a member of, or nil.
	of *foreign
}

// A module is a file, or a symbol of one, whose top-level names can be imported.
type module struct {
	*unit
	owner int32 // or outline.None
}

// A function is a facts.Function, whose parts are evaluated when they are needed.
type function struct {
	deferred
	// owner is the symbol that it is, if its File is not nil.
	owner index.Symbol
}

// A record is a facts.Record, likewise.
type record struct{ deferred }

// A held value is in a variable. It behaves as the value does, except that calling it names no symbol.
type held struct{ value }

// A union is any of several values, none of which is nil or a union.
type union []value

// A typeParameter stands for a type argument until one is substituted.
type typeParameter struct {
	owner index.Symbol
	n     int
	limit deferredExpr // the type that its arguments must have
}

func (d declared) where(keep func(outline.Kind) bool) declared {
	drop := func(b bound) bool { return !keep(b.Declaration().Kind) }
	if !slices.ContainsFunc(d, drop) {
		return d
	}
	return slices.DeleteFunc(slices.Clone(d), drop)
}

func (d declared) types() declared     { return d.where(outline.Kind.IsType) }
func (d declared) callables() declared { return d.where(outline.Kind.IsCallable) }
func (d declared) variables() declared { return d.where(isVariable) }

func isVariable(k outline.Kind) bool {
	return k == outline.Variable || k == outline.Constant || k == outline.Field
}

// value returns nil, and not an empty list, if there are no symbols.
func (d declared) value() value {
	if len(d) == 0 {
		return nil
	}
	return d
}

func sorted(d declared) declared {
	slices.SortFunc(d, func(a, b bound) int { return CompareSymbols(a.Symbol, b.Symbol) })
	return d
}

const widestUnion = 8

// anyOf returns the union of some values. If one is unknown, those outside the codebase say too little to be kept.
func anyOf(values []value) value {
	var all union
	blind := false
	for _, v := range values {
		if inner, ok := v.(union); ok {
			all = append(all, inner...)
		} else if v == nil {
			blind = true
		} else if !slices.ContainsFunc(all, func(other value) bool { return same(v, other) }) {
			all = append(all, v)
		}
	}
	if blind {
		all = slices.DeleteFunc(all, func(v value) bool { f, ok := v.(*foreign); return ok && len(f.args) == 0 })
	}
	switch len(all) {
	case 0:
		return nil
	case 1:
		return all[0]
	}
	return all[:min(len(all), widestUnion)]
}

func (u union) each(f func(value) value) value {
	results := make([]value, len(u))
	for i, v := range u {
		results[i] = f(v)
	}
	return anyOf(results)
}

// same reports whether two values are surely of one type.
func same(a, b value) bool {
	switch a := a.(type) {
	case *instance:
		b, ok := b.(*instance)
		return ok && a.typ == b.typ && slices.EqualFunc(a.args, b.args, same)
	case *foreign:
		b, ok := b.(*foreign)
		return ok && a.name == b.name && slices.EqualFunc(a.args, b.args, same)
	case *typeParameter:
		b, ok := b.(*typeParameter)
		return ok && a.owner == b.owner && a.n == b.n
	}
	return a == nil && b == nil
}

func (t *tongue) outside(name string) *foreign { return &foreign{tongue: t, name: name} }

func (t *tongue) builtIn(name string, args ...value) *foreign {
	return &foreign{tongue: t, name: name, args: args, typed: true}
}
