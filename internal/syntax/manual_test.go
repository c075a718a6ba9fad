package syntax

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/facts"
	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/resolve"
)

func TestTheManualsRulesResolveCalls(t *testing.T) {
	page, err := os.ReadFile("../../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```(?:scheme|json)\n(.*?)```").FindAllStringSubmatch(string(page), 2)
	pool := newPool(t, PoolOptions{})
	pool.shelf = newShelf([]string{folder{
		"teal/parser.so":      luaLibrary(t),
		"teal/symbols.scm":    "(function_declaration name: (identifier) @name) @function",
		"teal/references.scm": blocks[0][1],
		"teal/language.json":  `{"extensions": ["tl"], "entry": "tree_sitter_lua", ` + strings.TrimPrefix(blocks[1][1], "{"),
	}.write(t)})

	var files []index.File
	for path, text := range map[string]string{
		"post/scale.tl": "function weigh() end\n",
		"shop/scale.tl": "function weigh() end\n",
		"main.tl":       "local scale = require('post.scale')\nfunction stamp() end\nfunction send(stamp) stamp() end\nscale.weigh()\nstamp()\n",
	} {
		result, err := pool.Analyze(t.Context(), "teal", []byte(text))
		if err != nil || result.Fallback != "" {
			t.Fatalf("got error %v and fallback %q", err, result.Fallback)
		}
		content, err := index.DecodeContent(index.KeyOf([]byte(text), "teal", 0), index.EncodeContent([]byte(text), "teal", &result.Outline, ""))
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, index.NewFile(path, content))
	}
	segment, _ := index.Build(files)
	snapshot := new(index.Snapshot).With(segment)

	var got []string
	r, main := resolve.New(snapshot, pool.shelf.dialects()), snapshot.File("main.tl")
	for _, site := range r.Facts(main).Sites {
		for _, target := range r.Resolve(main, site.Expr, facts.Calls).Targets {
			got = append(got, fmt.Sprint(site.Line, " ", target.Declaration().Name, " ", target.Path))
		}
	}
	if want := []string{"4 weigh post/scale.tl", "5 stamp main.tl"}; !slices.Equal(got, want) {
		t.Errorf("got the calls %q, want %q", got, want)
	}
}
