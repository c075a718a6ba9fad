package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"

	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/bench/relevance"
)

//go:embed testdata/guard.json
var guardJSON []byte

// A guardSet is queries over some packages of Go's source tree. Its targets are declarations, since lines move between releases.
type guardSet struct {
	Packages []string
	Queries  []struct {
		Category, Query string
		Relevant        []struct{ File, Declaration string }
	}
}

// guardSuite copies the guard's packages, tests included, to a new tree, and returns its queries.
func guardSuite(ctx context.Context, tree harness.Tree) (suite, error) {
	s := suite{set: guardQueries, repo: "go", language: "go", root: string(tree), index: "guard"}
	var guard guardSet
	if err := json.Unmarshal(guardJSON, &guard); err != nil {
		return s, err
	}
	source, err := resolveRoot(ctx, "")
	if err != nil {
		return s, err
	}
	if err := os.RemoveAll(s.root); err != nil {
		return s, err
	}
	for _, pkg := range guard.Packages {
		if err := os.CopyFS(tree.Path(pkg), os.DirFS(filepath.Join(source, pkg))); err != nil {
			return s, err
		}
	}
	for _, q := range guard.Queries {
		query := relevance.Query{Text: q.Query, Kind: q.Category}
		for _, target := range q.Relevant {
			place, err := findDeclaration(tree, target.File, target.Declaration)
			if err != nil {
				return s, err
			}
			query.Relevant = append(query.Relevant, place)
		}
		s.queries = append(s.queries, query)
	}
	return s, nil
}

// findDeclaration returns the lines of a function, a type or a Type.method, with its doc comment.
func findDeclaration(tree harness.Tree, file, name string) (relevance.Place, error) {
	positions := token.NewFileSet()
	parsed, err := parser.ParseFile(positions, tree.Path(file), nil, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return relevance.Place{}, err
	}
	for _, decl := range parsed.Decls {
		if declared, doc := describeDeclaration(decl); declared == name {
			start := decl.Pos()
			if doc != nil {
				start = doc.Pos()
			}
			return relevance.Place{Path: file, First: positions.Position(start).Line, Last: positions.Position(decl.End()).Line}, nil
		}
	}
	return relevance.Place{}, fmt.Errorf("in this release of Go, %s does not declare %s: update bench/testdata/guard.json", file, name)
}

func describeDeclaration(decl ast.Decl) (name string, doc *ast.CommentGroup) {
	switch d := decl.(type) {
	case *ast.FuncDecl:
		if d.Recv == nil {
			return d.Name.Name, d.Doc
		}
		return strings.TrimPrefix(types.ExprString(d.Recv.List[0].Type), "*") + "." + d.Name.Name, d.Doc
	case *ast.GenDecl:
		if len(d.Specs) == 1 {
			if spec, ok := d.Specs[0].(*ast.TypeSpec); ok {
				return spec.Name.Name, d.Doc
			}
		}
	}
	return "", nil
}
