package resolve_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/resolve"
	"github.com/codenavi/codenavi/internal/snapshottest"
	"github.com/codenavi/codenavi/internal/syntax"
)

// steps returns a format filled with 1 and 0, then 2 and 1, and so on.
func steps(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i+1, i)
	}
	return text.String()
}

// Each text would never be finished by work that goes round a circle, doubles at each step, or grows with the square of its size.
// Its marked call must still be resolved.
func TestContrivedCode(t *testing.T) {
	const (
		python = "def plain(): ...\nplain()  # @@ plain: plain\n"
		script = "function plain() {}\nplain() // @@ plain: plain\n"
		java   = "class Plain { void plain() { plain(); } } // @@ plain: Plain.plain\n"
	)
	for path, text := range map[string]string{
		"circular-bases.py":   "class A(B): ...\nclass B(A): ...\nA().f()\n" + python,
		"circular-values.py":  "def f(): return g().x\ndef g(): return f().y\nf().z()\n" + python,
		"circular-imports.py": "from circular_imports import *\nfrom circular_imports import f\nf()\n" + python,
		"circular-exports.ts": "export * from './circular-exports'\nimport { f } from './circular-exports'\nf()\n" + script,
		"circular-aliases.ts": "type A = B\ntype B = A | A[]\ndeclare const a: A\na[0].f()\n" + script,
		"circular-fields.js":  "class A { x; f() { this.x = this.x; this.x.g() } }\n" + script,
		"circular-owners.kt":  "fun A.B.f() { g() }\ntypealias A = B\ntypealias B = A\nfun plain() { plain() } // @@ plain: plain\n",
		"circular-bases.java": "class A<T> extends B<A<A<T>>> { void f() { g(); } }\nclass B<T> extends A<B<B<T>>> {}\n" + java,
		"doubling-values.py":  "def f(a0):\n" + steps("    a%d = (a%[2]d, a%[2]d)\n", 200) + "    a200[0][0].g()\n" + python,
		"doubling-types.ts":   "type T0<X> = X\n" + steps("type T%d<X> = T%[2]d<T%[2]d<[X, X]>>\n", 100) + "declare const t: T100<1>\nt.f()\n" + script,
		"doubling-bases.java": "interface I0 {} interface J0 {}\n" + steps("interface I%d extends I%[2]d, J%[2]d {} interface J%[1]d extends I%[2]d, J%[2]d {}\n", 100) +
			"class C implements I100 { void f() { g(); } }\n" + java,
		"tangle.py":       steps("def f%d(): return f%[2]d() or f1() or f30() or f60()\n", 60) + steps("f%d().g%d()\n", 60) + python,
		"chain.js":        "a" + strings.Repeat(".b()", 5000) + "\n" + script,
		"assignments.py":  "def f(x):\n" + strings.Repeat("    x = x.g()\n", 10_000) + python,
		"narrowings.py":   "def f(x):\n" + strings.Repeat("    if isinstance(x, A): x.g()\n", 10_000) + python,
		"arguments.java":  "class C { void f() { g(" + strings.Repeat("1, ", 20_000) + "1); } }\n" + java,
		"overloads.java":  "class C {\n" + steps("void f(T%d a) { f((T%d) null); }\n", 300) + "}\n" + java,
		"imports.scala":   steps("import A%d._\nimport B%d._\n", 50) + "object Plain { def plain(): Unit = { f(); plain() } } // @@ plain: Plain.plain\n",
		"parameters.go":   "package p\nfunc f(" + steps("a%d_%d, ", 5000) + "z int) {}\nfunc plain() { plain() } // @@ plain: plain\n",
		"destructured.ts": "const [" + steps("a%d_%d, ", 5000) + "] = f()\n" + script,
	} {
		t.Run(path, func(t *testing.T) {
			snapshot := snapshottest.Of(t, map[string]string{path: text})
			found := findings(resolve.New(snapshot, syntax.Dialects()), snapshot, snapshot.File(path), text)
			_, want, _ := strings.Cut(strings.TrimSpace(text), " @@ ")
			if last := found[strings.Count(text, "\n")]; !slices.Contains(last, finding{want, true}) {
				t.Errorf("want %q, but found %v", want, last)
			}
		})
	}
}

func TestModulesThatExportEachOther(t *testing.T) {
	const text = "import * as b from './b'\nexport default b\nb()\nfunction plain() {}\nplain()\n"
	snapshot := snapshottest.Of(t, map[string]string{"a.js": text, "b.js": "import * as a from './a'\nexport default a\n"})
	found := findings(resolve.New(snapshot, syntax.Dialects()), snapshot, snapshot.File("a.js"), text)
	if !slices.Contains(found[5], finding{"plain: plain", true}) {
		t.Errorf("found %v", found)
	}
}
