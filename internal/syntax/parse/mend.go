package parse

import (
	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/syntax/lines"
)

// mend makes up for a parser that lost its way, with the outline that the text's lines alone give. One statement in
// another dialect of SQL, or one operator newer than a grammar, would otherwise cost the rest of the file.
func (f *findings) mend(text *lines.Text, sketched *outline.Outline) {
	taken := map[int]bool{} // the lines on which the parser found something
	for i := range f.list {
		found := &f.list[i]
		if found.role == roleDeclaration || found.role == roleIgnore || found.role == roleMembers {
			taken[text.At(found.span.Start)], taken[text.At(max(found.span.Start, found.name.Start))] = true, true
		}
		if found.hasError {
			found.endAsIn(sketched, text)
		}
	}
	for _, s := range sketched.Symbols {
		name := outline.Span{Start: s.NameStart, End: s.NameStart + uint32(len(s.Name))}
		if !taken[text.At(s.Span.Start)] && !taken[text.At(s.NameStart)] && name.End <= s.Span.End && nameAt(text, name) == s.Name {
			f.list = append(f.list, finding{capture: capture{roleDeclaration, s.Kind}, span: s.Span, owner: s.Owner, name: name, body: s.Signature.End})
		}
	}
}

// endAsIn moves a declaration's end to that of its symbol in another outline. A clause may be only a part of that symbol.
func (f *finding) endAsIn(other *outline.Outline, text *lines.Text) {
	i := other.SymbolAt(f.name.Start)
	if i == outline.None || other.Symbols[i].Name != nameAt(text, f.name) {
		return
	}
	if end := other.Symbols[i].Span.End; end < f.span.End || !f.isClause {
		f.span.End, f.body = end, min(f.body, end)
	}
}
