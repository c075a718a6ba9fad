package language

import (
	"slices"
	"strings"
	"testing"
)

func TestDetect(t *testing.T) {
	tests := []struct {
		path, text string
		want       ID
	}{
		{"cmd/main.go", "", Go},
		{"OLD/REPORT.PY", "", Python},
		{"types.d.ts", "", TypeScript},
		{"Badge.tsx", "", TSX},
		{"boot.S", "", "assembly"},
		{"Makefile", "", "makefile"},
		{"Makefile.am", "", "makefile"},
		{"deploy/Dockerfile.dev", "", "dockerfile"},
		{"dockerfile.go", "", Go},
		{"Gemfile", "", Ruby},
		{"Gemfile.lock", "", Unknown},
		{"CMakeLists.txt", "", "cmake"},
		{"requirements.txt", "", "requirements"},
		{"dev-requirements.txt", "", "requirements"},
		{"requirements/test.txt", "", "requirements"},
		{"requirements/notes/meeting.txt", "", Text},
		{"README", "", Text},
		{"README.md", "", Markdown},
		{"README.vendor", "", Text},
		{"LICENSE-MIT", "", Text},
		{"license.go", "", Go},
		{"bin/changelog", "#!/bin/sh\n", "shell"},
		{"bin/tool", "#!/usr/bin/python3.12 -u\nprint()\n", Python},
		{"bin/tool", "#! /usr/bin/env -S NODE_ENV=test node --no-warnings\n", JavaScript},
		{"bin/tool", "#!\n/bin/sh\n", Unknown},
		{"tool.rb", "#!/bin/sh\n", Ruby},
		{"data.xyzzy", "words", Unknown},
		{"", "", Unknown},
		{"list.h", "#include <stdio.h>\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n/* a\n class of lists, and\n */\n", C},
		{"list.h", "#pragma once\n#include <vector>\n", CPP},
		{"list.h", "namespace shop::cart {\n}\n", CPP},
		{"list.H", "class API List : public Base {\n};\n", CPP},
		{"list.h", "  template <typename T> T first();\n", CPP},
	}
	for _, test := range tests {
		if got := Detect(test.path, []byte(test.text)); got != test.want {
			t.Errorf("Detect(%q, %q) = %s, want %s", test.path, test.text, got, test.want)
		}
	}
}

func TestFilter(t *testing.T) {
	for name, want := range map[string][]ID{
		"":           nil,
		"js":         {JavaScript},
		"ts":         {TypeScript, TSX},
		"TypeScript": {TypeScript, TSX},
		"tsx":        {TSX},
		" py ":       {Python},
		" svelte ":   {Svelte},
		"c++":        {CPP},
		"C#":         {"csharp"},
		".rs":        {Rust},
		"*.kt":       {Kotlin},
		".h":         {C, CPP},
		"notebook":   {Jupyter},
		".ipynb":     {Jupyter},
		"Vue":        {Vue},
		"*.svelte":   {Svelte},
		"bash":       {"shell"},
		"unknown":    {Unknown},
	} {
		if got, err := Filter(name); err != nil || !slices.Equal(got, want) {
			t.Errorf("Filter(%q) = %v, %v, want %v", name, got, err, want)
		}
	}
}

func TestFilterListsTheAcceptedNames(t *testing.T) {
	_, err := Filter("pyhton")
	if err == nil || !strings.Contains(err.Error(), `"pyhton"`) || !strings.Contains(err.Error(), "python, ") {
		t.Errorf("got %v, want the bad name and the good ones", err)
	}
}

func TestNoWordBelongsToTwoLanguages(t *testing.T) {
	if !slices.IsSorted(All()) {
		t.Error("the table is not in alphabetical order")
	}
	for _, e := range table {
		for word := range strings.FieldsSeq(string(e.id) + " " + e.aliases + " " + e.extensions) {
			if byUserName[word] != e.id {
				t.Errorf("%q names both %s and %s", word, e.id, byUserName[word])
			}
		}
	}
}

func TestSeparator(t *testing.T) {
	for id, want := range map[ID]string{Go: ".", Rust: "::", Markdown: " > ", Unknown: "."} {
		if got := id.Separator(); got != want {
			t.Errorf("%s: got %q, want %q", id, got, want)
		}
	}
}
