package search_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/search"
	"github.com/codenavi/codenavi/internal/snapshottest"
)

// library has names and paths that are easily taken for each other.
var library = map[string]string{
	"net/http/transport.go":      "package http\n\nfunc (t *Transport) CloseIdleConnections() {\n\tt.drain()\n}\n",
	"net/http/transport_test.go": "package http\n\nfunc TestCloseIdleConnections(t *testing.T) {\n\trun()\n}\n",
	"net/http/server.go":         "package http\n\nfunc (s *Server) Shutdown() {\n\ts.stop()\n}\n",
	"net/http/reverse_proxy.go":  "package http\n",
	"net/rpc/server.go":          "package rpc\n\nfunc (c *Client) Shutdown() {\n\tc.stop()\n}\n",
	"server.go":                  "package main\n\nfunc Checkout() {\n\tpay()\n}\n",
	"app/blueprints.py":          "class Route:\n    pass\n\ndef wrap():\n    def route():\n        pass\n",
	"bufio/bufio.go":             "package bufio\n\nfunc NewReadWriter() {\n\tjoin()\n}\n\nfunc NewReader() {\n\tfill()\n}\n\nfunc unrwap() {}\n",
	"web/UserProfile.tsx":        "export function größeÄndern() {\n  return 1\n}\n",
	"a/loop.h":                   "int loop_run(\n  loop_t* loop,\n  int mode\n);\n",
	"a/static.c":                 "static int loop_run(void) {\n  return 0;\n}\n",
	"src/loop.c":                 "int loop_run(loop_t* loop, int mode) {\n  return 0;\n}\n",
	"test/loop.c":                "int loop_run(loop_t* loop, int mode) {\n  setup();\n  return 0;\n}\n",
	"third_party/loop.c":         "int loop_run(loop_t* loop, int mode) {\n  setup();\n  return 0;\n}\n",
}

// layouts returns the scope of some files in one segment, and in one each with a dead file beside it.
func layouts(t *testing.T, texts map[string]string) []*search.Scope {
	t.Helper()
	whole, spread := snapshottest.Of(t, texts), new(index.Snapshot)
	dead := snapshottest.File(t, "dead.go", "package dead\n\nfunc NewRaeder() { Shutdown(); NRW() }\n\nfunc NRW() {}\n")
	for f := range whole.Files("") {
		segment, _ := index.Build([]index.File{*f, dead})
		spread = spread.With(segment)
	}
	return []*search.Scope{scopeOf(whole, search.Filter{}), scopeOf(spread.Without([]string{dead.Path}), search.Filter{})}
}

func TestSymbolsLike(t *testing.T) {
	scopes := layouts(t, library)
	for text, want := range map[string]string{ // ~ marks a near match
		"NewReader":              "NewReader",
		"NewRead":                "NewReader NewReadWriter",
		"func NewReader":         "NewReader",
		"idle conn close":        "Transport.CloseIdleConnections TestCloseIdleConnections",
		"closing connection":     "Transport.CloseIdleConnections TestCloseIdleConnections",
		"server shutdown":        "Server.Shutdown Client.Shutdown", // which is in a server.go
		"shop.Checkout":          "Checkout",
		"@Route":                 "Route wrap.route",
		"route":                  "Route wrap.route",
		"WriterNew":              "~NewReadWriter",
		"NRW":                    "~NewReadWriter unrwap",
		"newRW":                  "~NewReadWriter",
		"NewRaeder":              "~NewReader",
		"NewRader":               "~NewReader",
		"NewReadder":             "~NewReader ~NewReadWriter",
		"MewReader":              "~NewReader",
		"ClsoeIdleConections":    "~Transport.CloseIdleConnections",
		"CloseIdelConn":          "~Transport.CloseIdleConnections",
		"Server.Shutdwon":        "~Server.Shutdown ~Client.Shutdown",
		"Sever.Shutdown":         "~Server.Shutdown ~Client.Shutdown",
		"Buffered.NewReader":     "~NewReader",
		"ändern größe":           "größeÄndern",
		"Shtudwon":               "",
		"walrus":                 "",
		"+ -":                    "",
		"_ .":                    "",
		"":                       "",
		strings.Repeat("n", 1e5): "",
	} {
		for _, scope := range scopes {
			hits, total := scope.SymbolsLike(text, nil, 10)
			var names []string
			for _, hit := range hits {
				names = append(names, nearMark(hit.Near)+hit.Outline.QualifiedName(hit.Index, "."))
			}
			if got := strings.Join(names, " "); got != want || total != len(hits)-strings.Count(got, "~") {
				t.Errorf("%.40q: got %q of %d, want %q", text, got, total, want)
			}
		}
	}
}

func nearMark(near bool) string {
	if near {
		return "~"
	}
	return ""
}

func TestTheRealDefinitionComesFirst(t *testing.T) {
	for _, scope := range layouts(t, library) {
		found, _ := scope.Symbols("loop_run", nil, 10)
		var got []string
		for _, s := range found {
			got = append(got, s.Path)
		}
		got = slices.DeleteFunc(got, func(path string) bool { return path == "a/loop.h" && got[0] != path })
		if want := []string{"src/loop.c", "a/static.c", "third_party/loop.c", "test/loop.c"}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestFilesAsPeopleTypeThem(t *testing.T) {
	scopes := layouts(t, library)
	for text, want := range map[string]string{ // ~ marks a near match
		"server.go":                        "server.go",
		"rpc/server.go":                    "net/rpc/server.go",
		"http/transport":                   "net/http/transport.go",
		"nethttp server":                   "net/http/server.go",
		"net/transport":                    "net/http/transport.go",
		"transp":                           "net/http/transport.go",
		"transport test":                   "net/http/transport_test.go",
		"ReverseProxy":                     "net/http/reverse_proxy.go",
		"proxy-reverse":                    "net/http/reverse_proxy.go",
		"user_profile":                     "web/UserProfile.tsx",
		"net/rpc/server.go:12:5":           "net/rpc/server.go",
		"net/rpc/server.go:12: undefined":  "net/rpc/server.go",
		"`net/rpc/server.go#L3-L9`":        "net/rpc/server.go",
		"net/rpc/server.go::TestClose":     "net/rpc/server.go",
		`File "net/rpc/server.go", line 3`: "net/rpc/server.go",
		`C:\src\net\rpc\server.go(3,1)`:    "net/rpc/server.go",
		"file:///ci/net/rpc/server.go":     "net/rpc/server.go",
		"../rpc/server.go":                 "net/rpc/server.go",
		"trnasport.go":                     "~net/http/transport.go",
		"blueprnt":                         "~app/blueprints.py",
		"test/":                            "test/loop.c",
		"rpc/sever":                        "~net/rpc/server.go",
		"UserPorfille":                     "~web/UserProfile.tsx",
		"drain idle connections":           "net/http/transport.go",
	} {
		for _, scope := range scopes {
			hits := scope.FilesLike(search.Query{Text: text}, 3)
			if len(hits) == 0 || nearMark(hits[0].Near)+hits[0].Path != want || hits[0].Score > 1 {
				t.Errorf("%q: got %v, want %s first", text, paths(hits), want)
			}
		}
	}
}
