package tools

import (
	"cmp"
	"path"
	"strings"

	"github.com/codenavi/codenavi/internal/api"
	"github.com/codenavi/codenavi/internal/facts"
	"github.com/codenavi/codenavi/internal/graph"
	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/search"
)

func callerRows(hops []hop) []api.CallerRow {
	rows, texts := make([]api.CallerRow, len(hops)), unpacked{}
	for i, h := range hops {
		row := callerRow(h.Caller(), texts)
		row.CallLine, row.CallColumn, row.Depth = int(h.Line), texts.column(search.File{File: h.File}, h.Offset), h.depth
		row.Callee, row.CalleeID, row.Through = qualified(h.Target), graph.ID(h.Target), throughName(h.Through)
		if row.Confidence = api.Resolved; h.Guess {
			row.Confidence = api.Guess
		}
		rows[i] = row
	}
	return rows
}

// callerRow fills in what a row says of the caller.
func callerRow(s index.Symbol, texts unpacked) api.CallerRow {
	d := &outline.Symbol{
		Name: api.TopLevel, Kind: outline.Module, Span: outline.Span{End: uint32(s.Text.Size())}, Lines: outline.Lines{First: 1, Last: uint32(s.Text.Lines())},
	}
	if !graph.IsTopLevel(s) {
		d = s.Declaration()
	}
	f := search.File{File: s.File}
	return api.CallerRow{
		ID: graph.ID(s), Name: d.Name, QualifiedName: callerName(s), Kind: titled(d.Kind.String()), FilePath: s.Path,
		Range: api.Range{
			StartLine: int(d.Lines.First) - 1, StartColumn: texts.column(f, d.Span.Start),
			EndLine: int(d.Lines.Last) - 1, EndColumn: texts.column(f, d.Span.End-1) + 1,
		},
		Signature:  texts.signature(f, d),
		DocComment: clip(texts.start(f, d.Doc, 2*docWidth), 0, docWidth),
		ModulePath: cmp.Or(facts.PackageOf(s.Outline.Facts), strings.TrimSuffix(s.Path, path.Ext(s.Path))),
		Visibility: titled(d.Visibility.String()), LanguageID: string(s.Language), IsTest: isTest(s),
	}
}

// titled turns type_alias into TypeAlias.
func titled(name string) string {
	var b strings.Builder
	for word := range strings.SplitSeq(name, "_") {
		b.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return b.String()
}
