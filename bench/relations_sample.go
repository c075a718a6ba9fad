package main

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/bench/harness"
)

// A subject is a real function or method whose callers are asked for.
type subject struct {
	path, name string
	// receiver is a method's as written, such as *List[T].
	receiver         string
	line, parameters int

	// calls counts the sites that call it.
	calls int
	// byLine is set if an answer for its name lists only namesakes, as when it has many, or one for each platform.
	byLine bool
}

// functions picks at most n files at random, and a subject from each. Tests, test data and generated files are passed over,
// since little calls what they declare.
func (c corpus) functions(n int, seed uint64) (sample []subject, err error) {
	random := rand.New(rand.NewPCG(seed, 0))
	for _, i := range random.Perm(len(c.files)) {
		path := c.files[i].Path
		if len(sample) == n {
			break
		} else if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.Contains("/"+path, "/testdata/") {
			continue
		}
		text, err := os.ReadFile(c.root.Path(path))
		if err != nil {
			return nil, err
		}
		if declared := declaredIn(path, text); len(declared) > 0 {
			sample = append(sample, declared[random.IntN(len(declared))])
		}
	}
	if len(sample) == 0 {
		return nil, fmt.Errorf("%s declares no Go function outside tests and generated files: choose another -root", c.root)
	}
	return sample, nil
}

// declaredIn returns what can be called in a file, or nothing if that is generated or does not parse.
func declaredIn(path string, text []byte) (declared []subject) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil || ast.IsGenerated(file) {
		return nil
	}
	for _, d := range file.Decls {
		f, ok := d.(*ast.FuncDecl)
		if !ok || slices.Contains([]string{"_", "init", "main"}, f.Name.Name) {
			continue
		}
		s := subject{path: path, name: f.Name.Name, line: positions.PositionFor(f.Name.Pos(), false).Line, parameters: f.Type.Params.NumFields()}
		if f.Recv.NumFields() > 0 {
			s.receiver = types.ExprString(f.Recv.List[0].Type)
		}
		declared = append(declared, s)
	}
	return declared
}

// qualified returns Name or Type.Name.
func (s subject) qualified() string {
	if s.receiver == "" {
		return s.name
	}
	typ, _, _ := strings.Cut(s.receiver, "[")
	return strings.Trim(typ, "(*)") + "." + s.name
}

func (s subject) query() string {
	if s.byLine {
		return fmt.Sprintf("%s:%d", s.path, s.line)
	}
	return s.qualified()
}

// locate counts the subject's calls, and finds out whether its name is enough to ask by.
func (s *subject) locate(ctx context.Context, client *harness.Client) (found bool, err error) {
	for _, s.byLine = range []bool{false, true} {
		answer, err := callersRelation.ask(ctx, client, s.query())
		if refusal := new(harness.ToolError); err != nil && !errors.As(err, &refusal) {
			return false, err
		}
		if s.calls, found = answer.callsOf(*s); found {
			break
		}
	}
	return found, nil
}

// calledBy returns a function or method that calls the subject, for the end of its file. Only the number of arguments is right.
func (s subject) calledBy(caller marker) string {
	arguments := strings.Join(slices.Repeat([]string{"nil"}, s.parameters), ", ")
	if s.receiver == "" {
		return fmt.Sprintf("\n%s { %s(%s) }\n", caller.signature(), s.name, arguments)
	}
	return fmt.Sprintf("\nfunc (self %s) %s() { self.%s(%s) }\n", s.receiver, caller, s.name, arguments)
}
