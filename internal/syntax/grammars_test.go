package syntax

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/grammarbuild/grammartest"
	"github.com/codenavi/codenavi/internal/language"
)

// A folder is the files of a folder of grammars, by path.
type folder map[string]string

func (f folder) write(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func luaLibrary(t *testing.T) string {
	t.Helper()
	library, err := os.ReadFile(filepath.Join(grammartest.Folder(), "lua/parser.so"))
	if err != nil {
		t.Fatal(err)
	}
	return string(library)
}

// libraryOf compiles a library whose tree_sitter_lua has the given body.
func libraryOf(t *testing.T, body string) string {
	t.Helper()
	cc := exec.CommandContext(t.Context(), "cc", "-shared", "-fPIC", "-xc", "-", "-o", "parser.so")
	cc.Dir, cc.Stdin = t.TempDir(), strings.NewReader("const void *tree_sitter_lua(void) { "+body+" }")
	if out, err := cc.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	library, err := os.ReadFile(filepath.Join(cc.Dir, "parser.so"))
	if err != nil {
		t.Fatal(err)
	}
	return string(library)
}

// namesBy returns the names of the symbols that a shelf finds in a Lua text. Only a grammar finds the variable.
func namesBy(t *testing.T, s *shelf, id language.ID) (names []string, fallback string) {
	t.Helper()
	pool := newPool(t, PoolOptions{})
	pool.shelf = s
	result, err := pool.Analyze(t.Context(), id, []byte("limit = 20\nfunction weigh() end\n"))
	if err != nil || len(result.Outline.Chunks) != 1 {
		t.Fatalf("got the chunks %v and error %v", result.Outline.Chunks, err)
	}
	for _, symbol := range result.Outline.Symbols {
		names = append(names, symbol.Name)
	}
	return names, result.Fallback
}

func TestShippedGrammarsHaveNoFault(t *testing.T) {
	inUse := map[language.ID]bool{}
	for _, id := range language.All() {
		inUse[id] = true
	}
	if faults := GrammarFaults(inUse); len(faults) > 0 {
		t.Error(faults)
	}
}

func TestGrammarAtFaultLeavesTheLinesToRead(t *testing.T) {
	library := luaLibrary(t)
	with := func(name, text string) folder { return folder{"lua/parser.so": library, "lua/" + name: text} }
	tests := map[string]struct {
		files folder
		cause string
	}{
		"not installed":     {folder{}, "the grammar of lua is not installed"},
		"misnamed library":  {folder{"lua/lua.so": library}, "it has no parser.so"},
		"no library at all": {folder{"lua/parser.so": strings.Repeat("<html>", 100)}, "invalid ELF header"},
		"library cut short": {folder{"lua/parser.so": library[:len(library)/4]}, "the parser crashed"},
		"other entry":       {with("language.json", `{"entry": "tree_sitter_teal"}`), "undefined symbol: tree_sitter_teal"},
		"no grammar":        {folder{"lua/parser.so": libraryOf(t, "return 0;")}, "returns no grammar"},
		"old ABI":           {folder{"lua/parser.so": libraryOf(t, "static int abi[99] = {9}; return abi;")}, "ABI 9"},
		"new ABI":           {folder{"lua/parser.so": libraryOf(t, "static int abi[99] = {99}; return abi;")}, "ABI 99"},
		"unknown node":      {with("symbols.scm", "(procedure) @function"), "procedure"},
		"unknown capture":   {with("symbols.scm", "(function_declaration) @procedure"), "unknown capture @procedure"},
		"unknown setting":   {with("language.json", `{"comments": []}`), `unknown field "comments"`},
		"pattern, no group": {with("language.json", `{"hide": ["goto"]}`), "needs a group"},
		"circle":            {with("language.json", `{"extends": "lua"}`), "circle"},
		"unknown base":      {with("language.json", `{"extends": "teal"}`), "teal/language.json"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			dir := test.files.write(t)
			s := newShelf([]string{dir})
			names, fallback := namesBy(t, s, "lua")
			if !slices.Equal(names, []string{"weigh"}) {
				t.Errorf("got the symbols %q", names)
			}
			if s.dialects()["lua"] != nil && fallback == "" {
				t.Error("the file passes for one whose calls are known")
			}
			faults := s.faults(map[language.ID]bool{"lua": true})
			for _, part := range []string{test.cause, dir, "restart codenavid"} {
				if len(faults) != 1 || !strings.Contains(faults[0].Error(), part) {
					t.Errorf("want one fault with %q, got %v", part, faults)
				}
			}
		})
	}
}

func TestUsersLanguage(t *testing.T) {
	const (
		table = `{"extensions": ["tl"], "entry": "tree_sitter_lua"}`
		query = "; Functions alone.\n(function_declaration name: (_) @name) @function"
	)
	library := luaLibrary(t)
	named := func(id, table, query string) folder {
		return folder{id + "/parser.so": library, id + "/language.json": table, id + "/symbols.scm": query}
	}
	tests := map[string]struct {
		files folder
		want  string // the symbols, or a part of the fault
	}{
		"plain":            {named("teal", table, query), "[weigh]"},
		"saved on Windows": {named("teal", "\ufeff"+table+"\r\n", "\ufeff"+strings.ReplaceAll(query, "\n", "\r\n")), "[weigh]"},
		"extends another":  {named("teal", `{"extends": "lua", `+table[1:], ""), "[limit weigh]"},
		"no query":         {named("teal", table, ""), "it has no symbols.scm"},
		"no table":         {folder{"teal/parser.so": library, "teal/symbols.scm": query}, "teal/language.json"},
		"no extensions":    {named("teal", "{}", query), `names no "extensions"`},
		"built-in name":    {named("python", table, query), "taken by a built-in language"},
		"capital in name":  {named("Teal", table, query), "lower-case"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			s := newShelf([]string{test.files.write(t)})
			names, _ := namesBy(t, s, "teal")
			if got := fmt.Sprint(names, s.faults(nil)); !strings.Contains(got, test.want) {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestEachFileComesFromTheFirstFolderThatHasIt(t *testing.T) {
	own := folder{"lua/symbols.scm": "(assignment_statement (variable_list (identifier) @name)) @variable"}.write(t)
	s := newShelf([]string{own, grammartest.Folder()})
	if names, _ := namesBy(t, s, "lua"); !slices.Equal(names, []string{"limit"}) {
		t.Errorf("got the symbols %q", names)
	}
	for id, g := range s.grammars {
		if changed := g.digest != current().grammars[id].digest; changed != (id == "lua") {
			t.Errorf("the digest of %s has changed: %t", id, changed)
		}
	}
}
