package oracle

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"runtime"

	"golang.org/x/tools/go/packages"
)

//go:embed golang.go
var golangSource []byte

var golang = Oracle{
	Language: "go", Description: "go/types of " + runtime.Version() + " for " + runtime.GOOS + "/" + runtime.GOARCH,
	Precision: 0.99, Recall: 0.95, source: golangSource, ask: askGo,
}

// askGo builds the module's packages with their tests.
func askGo(ctx context.Context, root string, _ Project) ([]byte, error) {
	module := goModule{root, token.NewFileSet()}
	loaded, err := packages.Load(&packages.Config{Context: ctx, Dir: root, Fset: module.positions, Mode: packages.LoadAllSyntax, Tests: true}, "./...")
	if err != nil {
		return nil, err
	}
	var lines bytes.Buffer
	done := map[string]bool{} // a file is in its package, and again in the package with its tests
	for _, p := range loaded {
		for _, syntax := range p.Syntax {
			place, inside := module.place(syntax.Pos())
			if !inside || done[place.File] {
				continue
			}
			done[place.File] = true
			if err := json.NewEncoder(&lines).Encode(File{place.File, module.calls(syntax, p.TypesInfo)}); err != nil {
				return nil, err
			}
		}
	}
	return lines.Bytes(), nil
}

type goModule struct {
	root      string
	positions *token.FileSet
}

func (m goModule) place(pos token.Pos) (p Place, inside bool) {
	position := m.positions.PositionFor(pos, false)
	path, err := filepath.Rel(m.root, position.Filename)
	return Place{path, position.Line}, err == nil && filepath.IsLocal(path)
}

func (m goModule) calls(syntax *ast.File, info *types.Info) []Call {
	var calls []Call
	for node := range ast.Preorder(syntax) {
		if expr, ok := node.(*ast.CallExpr); ok {
			if name := goCallee(expr.Fun); name != nil {
				site, _ := m.place(name.Pos())
				callee, declarations := m.describe(info.Uses[name])
				calls = append(calls, Call{Line: site.Line, Name: name.Name, Callee: callee, Declarations: declarations})
			}
		}
	}
	return calls
}

func (m goModule) describe(object types.Object) (Callee, []Place) {
	if object == nil {
		return Unresolved, nil
	}
	declaration, inside := m.place(object.Pos())
	if !inside {
		return Outside, nil
	}
	switch object.(type) {
	case *types.Func:
		return Function, []Place{declaration}
	case *types.TypeName:
		return Mention, []Place{declaration}
	default:
		return Indirect, []Place{declaration}
	}
}

// goCallee returns the name that an expression ends in, less any index or type arguments, or nil.
func goCallee(expr ast.Expr) *ast.Ident {
	switch e := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.StarExpr:
		return goCallee(e.X)
	case *ast.IndexExpr:
		return goCallee(e.X)
	case *ast.IndexListExpr:
		return goCallee(e.X)
	}
	return nil
}
