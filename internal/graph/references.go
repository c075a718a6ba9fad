package graph

import (
	"cmp"
	"context"
	"slices"

	"github.com/codenavi/codenavi/internal/facts"
	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/resolve"
)

// A Reference is a site that refers to a symbol, or may.
type Reference struct {
	Site
	Target index.Symbol
	// Through is the method that the site names, if its File is not nil. Target implements or overrides it.
	Through index.Symbol
	// Guess is set if the site is ambiguous, or if only its name connects it with Target.
	Guess bool
}

// IsDispatched reports whether the reference reaches its target by way of an interface or a base.
func (r *Reference) IsDispatched() bool { return r.Through.File != nil }

// Naming returns the references that name some symbols, and the guesses at them, in the order of paths and then of the text.
// A site that matches only by name is a guess at just one of the symbols.
func (g *Graph) Naming(ctx context.Context, targets []index.Symbol) ([]Reference, error) {
	h := g.newHunt(targets)
	if err := h.gather(ctx); err != nil {
		return nil, err
	}
	var found []Reference
	for _, f := range h.sortedFiles() {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		known := g.resolver.Facts(f)
		for _, s := range known.Sites {
			if h.mayMean(f, known, s.Expr) {
				found = h.appendReferences(found, g.resolve(f, s), known, s.Expr)
			}
		}
	}
	return found, nil
}

func (h *hunt) appendReferences(found []Reference, site Site, known *facts.File, e facts.Expr) []Reference {
	for _, target := range site.Targets {
		if h.wanted[target] {
			found = append(found, Reference{Site: site, Target: target, Guess: site.Verdict != resolve.Resolved})
		}
	}
	if site.Verdict == resolve.Unknown || site.Verdict == resolve.Outside && h.CrossLanguage {
		isMember := known.Op(known.Subject(e)) == facts.Member
		namesakes := h.byName[known.Mention(e)]
		if i := slices.IndexFunc(namesakes, func(s index.Symbol) bool { return h.couldBe(site, isMember, s) }); i >= 0 {
			found = append(found, Reference{Site: site, Target: namesakes[i], Guess: true})
		}
	}
	return found
}

// couldBe reports whether a site of which only the name is known could mean a symbol of that name.
func (g *Graph) couldBe(site Site, isMember bool, s index.Symbol) bool {
	from, d := g.dialect(site.File), s.Declaration()
	inType := d.Kind == outline.Method || d.Kind == outline.Field
	switch {
	case from.Family != g.dialect(s.File).Family:
		return g.CrossLanguage // what is outside one language, such as a binding, may be written in another
	case site.Verdict == resolve.Outside:
		return false
	case !g.isVisible(s, site.File), !inType && site.File != s.File && g.resolver.Facts(s.File).Declared(s.Index).Local:
		return false
	case isMember: // what it is a member of may be a module, except where imports are always understood
		return inType || from.Layout != facts.GoPackages
	}
	return !inType || from.ImplicitSelf
}

// References returns all that may reach some symbols: the references that name them or their Twins, and those that name a method
// in whose place one of them may run. They are in the order of paths and then of the text.
func (g *Graph) References(ctx context.Context, targets []index.Symbol) ([]Reference, error) {
	type route struct {
		target     index.Symbol
		dispatched bool
	}
	var named []index.Symbol
	routes := map[index.Symbol][]route{}
	add := func(s index.Symbol, r route) {
		if routes[s] == nil {
			named = append(named, s)
		}
		if !slices.Contains(routes[s], r) {
			routes[s] = append(routes[s], r)
		}
	}
	for _, target := range targets {
		for _, twin := range g.Twins(target) {
			add(twin, route{target, false})
		}
	}
	for _, target := range targets { // afterwards, so that a guess goes to one that was asked for
		for _, twin := range g.Twins(target) {
			for _, base := range g.resolver.Overridden(twin) {
				for _, declared := range g.Twins(base) {
					add(declared, route{target, true})
				}
			}
		}
	}
	references, err := g.Naming(ctx, named)
	var found []Reference
	firstOfSite := 0
	for _, r := range references {
		if len(found) == 0 || found[len(found)-1].File != r.File || found[len(found)-1].Offset != r.Offset {
			firstOfSite = len(found)
		}
		for _, way := range routes[r.Target] {
			reference := Reference{Site: r.Site, Target: way.target, Guess: r.Guess}
			if way.dispatched {
				if reference.Through = r.Target; len(r.Targets) == 0 || !g.mayRun(r.Site, r.Target, way.target) {
					continue
				}
			}
			if i := slices.IndexFunc(found[firstOfSite:], func(o Reference) bool { return o.Target == way.target }); i < 0 {
				found = append(found, reference)
			} else if !way.dispatched {
				found[firstOfSite+i] = reference
			}
		}
	}
	return found, err
}

// Outgoing returns the resolved references in the code of a symbol, or of a file's top level, in text order.
// Those of the symbols inside it are theirs.
func (g *Graph) Outgoing(from index.Symbol) []Reference {
	sites := g.resolver.Facts(from.File).Sites
	if !IsTopLevel(from) {
		at := func(offset uint32) int {
			i, _ := slices.BinarySearchFunc(sites, offset, func(s facts.Site, offset uint32) int { return cmp.Compare(s.Offset, offset) })
			return i
		}
		span := from.Declaration().Span
		sites = sites[at(span.Start):at(span.End)]
	}
	var found []Reference
	for _, s := range sites {
		if from.Outline.SymbolAt(s.Offset) != from.Index {
			continue
		} else if site := g.resolve(from.File, s); site.Verdict == resolve.Resolved {
			for _, target := range site.Targets {
				found = append(found, Reference{Site: site, Target: target})
			}
		}
	}
	return found
}

// Degree counts the others that surely call a symbol by name, and those that it surely calls. Among references must be all that name it.
func (g *Graph) Degree(s index.Symbol, references []Reference) int {
	callers, callees := map[index.Symbol]bool{}, map[index.Symbol]bool{}
	for _, r := range references {
		if r.Relation == facts.Calls && !r.Guess && slices.Contains(r.Targets, s) {
			callers[r.Caller()] = true
		}
	}
	for _, r := range g.Outgoing(s) {
		if r.Relation == facts.Calls {
			callees[r.Target] = true
		}
	}
	delete(callers, s)
	delete(callees, s)
	return len(callers) + len(callees)
}
