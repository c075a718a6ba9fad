package outline

import "testing"

const sampleText = "// A box.\nclass Box {\n  int größe;\n};\n\nvoid Box::Open() {}\n"

var sample = Outline{
	Symbols: []Symbol{
		{Name: "Box", Parent: None, Kind: Class, Span: Span{10, 39}, Lines: Lines{2, 4}, NameStart: 16, Signature: Span{10, 19}, Doc: Span{0, 9}},
		{Name: "größe", Parent: 0, Kind: Field, Visibility: Private, Span: Span{24, 36}, Lines: Lines{3, 3}, NameStart: 28, Signature: Span{24, 35}},
		{Name: "Open", Owner: "Box", Parent: None, Kind: Method, Span: Span{41, 60}, Lines: Lines{6, 6}, NameStart: 51, Signature: Span{41, 57}},
	},
	Chunks: []Chunk{{Span{0, 39}, Lines{1, 4}, 0}, {Span{41, 60}, Lines{6, 6}, None}},
}

func TestQualifiedName(t *testing.T) {
	for i, want := range map[int32]string{None: "", 0: "Box", 1: "Box::größe", 2: "Box::Open"} {
		if got := sample.QualifiedName(i, "::"); got != want {
			t.Errorf("symbol %d is %q, want %q", i, got, want)
		}
	}
}

func TestLookUpByOffset(t *testing.T) {
	tests := []struct {
		offset uint32
		chunk  int
		symbol int32
	}{{0, 0, None}, {10, 0, 0}, {24, 0, 1}, {35, 0, 1}, {36, 0, 0}, {38, 0, 0}, {39, 1, None}, {41, 1, 2}, {60, 2, None}}
	for _, test := range tests {
		if chunk, symbol := sample.ChunkAt(test.offset), sample.SymbolAt(test.offset); chunk != test.chunk || symbol != test.symbol {
			t.Errorf("got chunk %d and symbol %d, want %+v", chunk, symbol, test)
		}
	}
}

func TestEveryKindHasItsOwnName(t *testing.T) {
	for kind := Function; kind <= Section; kind++ {
		if got, ok := ParseKind(kind.String()); got != kind || !ok || kind.String() == "" {
			t.Errorf("kind %d, named %q, parses as %d", kind, kind, got)
		}
	}
	if _, ok := ParseKind("functions"); ok {
		t.Error("an unknown name is accepted")
	}
}
