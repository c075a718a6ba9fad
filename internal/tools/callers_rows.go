package tools

import (
	"bytes"
	"cmp"
	"path"
	"sort"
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
		row.CallLine, row.CallColumn, row.Depth = int(h.Line), texts.column(h.File, h.Offset), h.depth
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
			StartLine: int(d.Lines.First) - 1, StartColumn: texts.column(s.File, d.Span.Start),
			EndLine: int(d.Lines.Last) - 1, EndColumn: texts.column(s.File, d.Span.End-1) + 1,
		},
		Signature:  clip(strings.Join(strings.Fields(texts.start(f, d.Signature, 8*signatureWidth)), " "), 0, signatureWidth),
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

// column counts the bytes that come before an offset on its line.
func (u unpacked) column(f *index.File, offset uint32) int {
	i := sort.Search(f.Text.Blocks()-1, func(i int) bool { next, _ := f.Text.BlockStart(i + 1); return next > int(offset) })
	base, _ := f.Text.BlockStart(i)
	before := u.block(search.File{File: f}, i)[:int(offset)-base]
	return len(before) - bytes.LastIndexByte(before, '\n') - 1
}
