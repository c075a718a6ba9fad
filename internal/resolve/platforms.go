package resolve

import (
	"go/build/constraint"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/internal/index"
)

var (
	unixes        = strings.Fields("aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris")
	systems       = slices.Concat(unixes, strings.Fields("js plan9 wasip1 windows zos"))
	architectures = strings.Fields("386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm")
	// implied gives the tag that a system satisfies beside its own.
	implied = map[string]string{"android": "linux", "illumos": "solaris", "ios": "darwin"}
)

// platforms has a bit for each of the systems, and of the architectures, for which a Go file may be built.
type platforms struct {
	systems, architectures uint32
	// usual is set if a plain go build on this machine takes the file.
	usual bool
}

func (p platforms) meets(q platforms) bool {
	return p.systems&q.systems != 0 && p.architectures&q.architectures != 0
}

// together reports whether some build may have both of two files.
func (l *goLayout) together(a, b *index.File) bool { return l.platformsOf(a).meets(l.platformsOf(b)) }

func (l *goLayout) platformsOf(f *index.File) platforms {
	p, known := l.platforms[f]
	if !known {
		wanted := constraintOf(f)
		p = platforms{satisfying(wanted, systems), satisfying(wanted, architectures), mayAllHold(wanted, usualTruth)}
		l.platforms[f] = p
	}
	return p
}

// constraintOf returns what a file's name and its go:build line ask for, all of which must hold.
func constraintOf(f *index.File) (all []constraint.Expr) {
	parts := strings.Split(strings.TrimSuffix(strings.TrimSuffix(path.Base(f.Path), ".go"), "_test"), "_")[1:]
	for _, names := range [][]string{architectures, systems} {
		if last := len(parts) - 1; last >= 0 && slices.Contains(names, parts[last]) {
			all, parts = append(all, &constraint.TagExpr{Tag: parts[last]}), parts[:last]
		}
	}
	if f.Text.Blocks() == 0 {
		return all
	}
	for line := range strings.Lines(string(f.Text.AppendBlock(nil, 0))) {
		if strings.HasPrefix(line, "package ") {
			break
		} else if e, err := constraint.Parse(line); err == nil {
			all = append(all, e)
		}
	}
	return all
}

// satisfying has a bit for each of some tags, of which just one is set in a build, under which the constraints may hold.
func satisfying(constraints []constraint.Expr, tags []string) (bits uint32) {
	for i, set := range tags {
		truth := func(tag string) (value, known bool) {
			if tag == "unix" {
				return slices.Contains(unixes, set), slices.Contains(systems, set)
			}
			return tag == set || tag == implied[set], slices.Contains(tags, tag)
		}
		if mayAllHold(constraints, truth) {
			bits |= 1 << i
		}
	}
	return bits
}

// usualTruth gives the tags of a build with the latest compiler, and no flags.
func usualTruth(tag string) (value, known bool) {
	return slices.Contains([]string{runtime.GOOS, runtime.GOARCH, "unix", "gc", "cgo"}, tag) || strings.HasPrefix(tag, "go1."), true
}

func mayAllHold(constraints []constraint.Expr, truth func(tag string) (value, known bool)) bool {
	return !slices.ContainsFunc(constraints, func(e constraint.Expr) bool { return !mayBe(true, e, truth) })
}

// mayBe reports whether a constraint can have a value, when that of only some tags is known.
func mayBe(wanted bool, e constraint.Expr, truth func(tag string) (value, known bool)) bool {
	join := func(needsBoth bool, x, y constraint.Expr) bool {
		if needsBoth {
			return mayBe(wanted, x, truth) && mayBe(wanted, y, truth)
		}
		return mayBe(wanted, x, truth) || mayBe(wanted, y, truth)
	}
	switch e := e.(type) {
	case *constraint.TagExpr:
		value, known := truth(e.Tag)
		return value == wanted || !known
	case *constraint.NotExpr:
		return mayBe(!wanted, e.X, truth)
	case *constraint.AndExpr:
		return join(wanted, e.X, e.Y)
	case *constraint.OrExpr:
		return join(!wanted, e.X, e.Y)
	}
	return true
}
