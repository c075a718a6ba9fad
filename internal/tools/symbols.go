package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/codenavi/codenavi/internal/api"
	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/search"
)

const (
	usualSymbols, mostSymbols = 20, 200
	// The most bytes shown of one signature and one doc comment, and of all the source in one answer.
	signatureWidth, docWidth = 400, 2000
	sourceBudget             = 80_000
)

func (c call) symbolSearch(ctx context.Context, args api.SymbolArgs) (api.Answer, error) {
	name, err := required("name", args.Name)
	if err != nil {
		return api.Answer{}, err
	}
	kinds, err := parseKinds(args.Kind)
	if err != nil {
		return api.Answer{}, err
	}
	q, err := c.inquire(ctx, narrowing{codebase: args.Codebase, prefix: args.SourceFilter, language: args.LanguageFilter})
	if err != nil {
		return api.Answer{}, err
	}
	symbols, total := q.Symbols(name, kinds, bounded(args.Limit, usualSymbols, mostSymbols))

	answer := api.Answer{Count: len(symbols), Total: total, Message: "Found " + counted(total, "symbol") + " for " + quoted(name)}
	rows, room, withheld := make([]api.SymbolRow, len(symbols)), sourceBudget, 0
	for i, s := range symbols {
		rows[i] = c.symbolRow(s)
		if span := s.Declaration().Span; args.IncludeSource && span.Len() > room {
			withheld++
		} else if args.IncludeSource {
			rows[i].Code, room = strings.Join(s.Text.LineRange(rows[i].LineStart, rows[i].LineEnd), "\n"), room-span.Len()
			if len(rows[i].Code) > span.Len()+lineWidth { // it shares a long line with other code
				rows[i].Code = s.Text.Slice(span)
			}
		}
	}
	if withheld > 0 {
		answer.Notes = append(answer.Notes, fmt.Sprintf("the code of %s is left out for its size; read_file gives it", counted(withheld, "symbol")))
	}
	switch {
	case total == 0:
		answer.Message, answer.Hint = "No symbol matches "+quoted(name), missingSymbolHint(q, name, kinds)
	case total > len(rows):
		answer.Hint = fmt.Sprintf("These are the closest %d of %d. Qualify the name, as in Type.member, or raise limit.", len(rows), total)
	}
	answer.Data = rows
	if answer = q.answer(answer); !answer.NotFound {
		answer.Text = renderSymbols(rows, answer)
	}
	return answer, nil
}

// parseKinds lets "function" find methods too, and "class" structs, which are what some languages have in their place.
func parseKinds(name string) ([]outline.Kind, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	kind, ok := outline.ParseKind(name)
	switch {
	case name == "":
		return nil, nil
	case !ok:
		var known []string
		for k := range outline.Section + 1 {
			known = append(known, k.String())
		}
		return nil, api.Invalid("no kind of symbol is called %q", name).WithHint("The kinds are: %s.", strings.Join(known, ", "))
	case kind == outline.Function:
		return []outline.Kind{outline.Function, outline.Method}, nil
	case kind == outline.Class:
		return []outline.Kind{outline.Class, outline.Struct}, nil
	}
	return []outline.Kind{kind}, nil
}

func missingSymbolHint(q *inquiry, name string, kinds []outline.Kind) string {
	if others, _ := q.Symbols(name, nil, 1); len(kinds) > 0 && len(others) > 0 {
		d := others[0].Declaration()
		return fmt.Sprintf("The %s %s matches, but is of another kind.", d.Kind, d.Name)
	}
	return "Try a part of the name. grep_search also covers the languages that have no symbols."
}

func (c call) symbolRow(s search.Symbol) api.SymbolRow {
	d := s.Declaration()
	return api.SymbolRow{
		Name: d.Name, QualifiedName: s.Outline.QualifiedName(s.Index, s.Language.Separator()), Kind: d.Kind.String(),
		FilePath: s.Path, Codebase: c.label(s.Codebase), LineStart: int(d.Lines.First), LineEnd: int(d.Lines.Last), Language: string(s.Language),
		Signature:  clip(strings.Join(strings.Fields(s.Text.Slice(d.Signature)), " "), 0, signatureWidth),
		DocComment: clip(s.Text.Slice(d.Doc), 0, docWidth),
	}
}

func renderSymbols(rows []api.SymbolRow, answer api.Answer) string {
	var p page
	for _, row := range rows {
		p.line("<symbol>")
		p.element("name", row.QualifiedName)
		p.element("kind", row.Kind)
		p.element("file", row.FilePath)
		p.element("lines", lineRange(row.LineStart, row.LineEnd))
		p.element("language", row.Language)
		p.element("codebase", row.Codebase)
		if row.Code == "" {
			p.element("signature", row.Signature)
		}
		p.element("code", row.Code)
		p.line("</symbol>")
	}
	p.element("note", answer.Hint)
	for _, note := range answer.Notes {
		p.element("note", note)
	}
	return p.String()
}
