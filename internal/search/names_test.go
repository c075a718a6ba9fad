package search_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/search"
	"github.com/codenavi/codenavi/internal/snapshottest"
)

func TestReferences(t *testing.T) {
	scope := scopeOf(snapshottest.Of(t, shop), search.Filter{})
	for name, want := range map[string][]string{
		"Close": {
			"server/server.go:9 Server.Close defines", "client/client.go:4 Reconnect",
			"docs/guide.md:1 Close", "server/server_test.go:4 TestShutdown",
		},
		"read_secret": {"auth/token.py:4 Auth.verify", "auth/token.py:6 read_secret defines"},
		"valid?":      {"lib/order.rb:2 Order.valid? defines"},
		"valid":       {"lib/order.rb:2 Order.valid?"},
		".closed":     {"server/server.go:10 Server.Close"},
		"client":      {"client/client.go:1 "},
		"close":       nil,
		"secret":      nil,
		"":            nil,
		" ":           nil,
	} {
		found, tally, err := scope.References(t.Context(), name, 10)
		var got []string
		for _, r := range found {
			place := fmt.Sprintf("%s:%d %s", r.Path, r.Line, r.Outline.QualifiedName(r.Symbol, "."))
			if r.Definition {
				place += " defines"
			}
			got = append(got, place)
		}
		if err != nil || !slices.Equal(got, want) || tally.Found != len(want) {
			t.Errorf("%q: got %q of %d, %v; want %q", name, got, tally.Found, err, want)
		}
	}
	if found, tally, err := scope.References(t.Context(), "Close", 1); err != nil || len(found) != 1 || tally != (search.Tally{Found: 4, Files: 4}) {
		t.Errorf("with a limit of 1: got %d of %+v, %v", len(found), tally, err)
	}
}

func TestSymbols(t *testing.T) {
	scope := scopeOf(snapshottest.Of(t, shop), search.Filter{})
	for _, c := range []struct {
		text  string
		kinds []outline.Kind
		want  string
	}{
		{"Close", nil, "Server.Close CloseAll Server.CloseIdle Server.closed disclose"},
		{"Close", []outline.Kind{outline.Function}, "CloseAll disclose"},
		{"Close", []outline.Kind{outline.Section}, "Close"},
		{"(*Server).Close()", []outline.Kind{outline.Method}, "Server.Close Server.CloseIdle"},
		{"client.Close", nil, "CloseAll"},
		{"Auth::verify", nil, "Auth.verify"},
		{"auth/token.Auth.verify", nil, "Auth.verify"},
		{"Order#valid?", nil, "Order.valid?"},
		{" readSecret\n", nil, "read_secret"},
		{"idle", nil, "Server.CloseIdle"},
		{"Server.verify", nil, ""},
		{"_", nil, ""},
		{"::", nil, ""},
	} {
		found, total := scope.Symbols(c.text, c.kinds, 10)
		var names []string
		for _, s := range found {
			names = append(names, s.Outline.QualifiedName(s.Index, "."))
		}
		if got := strings.Join(names, " "); got != c.want || total != len(found) {
			t.Errorf("%q %v: got %q of %d, want %q", c.text, c.kinds, got, total, c.want)
		}
	}
	if found, total := scope.Symbols("Close", nil, 2); len(found) != 2 || total != 5 {
		t.Errorf("with a limit of 2: got %d of %d", len(found), total)
	}
}

func TestFilesLike(t *testing.T) {
	scope := scopeOf(snapshottest.Of(t, shop), search.Filter{})
	for text, want := range map[string]string{
		"server.go":          "server/server.go",
		"server":             "server/server.go",
		"server_test":        "server/server_test.go",
		" ./Lib/Order.rb ":   "lib/order.rb",
		"auth token":         "auth/token.py",
		"gui":                "docs/guide.md",
		"blank.txt":          "blank.txt",
		"password signature": "auth/token.py",
	} {
		if hits := scope.FilesLike(search.Query{Text: text}, 3); len(hits) == 0 || hits[0].Path != want || hits[0].Score > 1 {
			t.Errorf("%q: got %v, want %s first", text, paths(hits), want)
		}
	}
	for _, text := range []string{"zeppelin", "", "/"} {
		if hits := scope.FilesLike(search.Query{Text: text}, 3); len(hits) > 0 {
			t.Errorf("%q: got %v", text, paths(hits))
		}
	}
}

func TestFilesWhereCountsAllAndPutsSourceFirst(t *testing.T) {
	hits, total := scopeOf(snapshottest.Of(t, shop), search.Filter{}).FilesWhere(func(path string) bool { return strings.HasSuffix(path, ".go") }, 2)
	if got := paths(hits); total != 3 || !slices.Equal(got, []string{"client/client.go", "server/server.go"}) {
		t.Errorf("got %v of %d", got, total)
	}
}

func paths(hits []search.FileHit) []string {
	var list []string
	for _, hit := range hits {
		list = append(list, hit.Path)
	}
	return list
}
