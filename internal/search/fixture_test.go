package search_test

import (
	"context"
	"flag"
	"log"
	"testing"

	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/language"
	"github.com/codenavi/codenavi/internal/search"
	"github.com/codenavi/codenavi/internal/syntax"
)

var pool *syntax.Pool

func TestMain(m *testing.M) {
	syntax.RunWorkerIfAsked()
	// The command line is parsed later, and can still choose another seed.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	pool = syntax.NewPool(syntax.PoolOptions{Workers: 1})
	m.Run()
	if err := pool.Close(); err != nil {
		log.Fatal(err)
	}
}

// tester is what *testing.T, *testing.B and *rapid.T share.
type tester interface {
	Helper()
	Context() context.Context
	Fatalf(format string, args ...any)
}

func analyse(t tester, path, text string) index.File {
	t.Helper()
	lang := language.Detect(path, []byte(text))
	result, err := pool.Analyze(t.Context(), lang, []byte(text))
	if err != nil {
		t.Fatalf("analyse %s: %v", path, err)
	}
	record := index.EncodeContent([]byte(text), lang, &result.Outline, result.Fallback)
	content, err := index.DecodeContent(index.KeyOf([]byte(text), lang, syntax.Version), record)
	if err != nil {
		t.Fatalf("decode %s: %v", path, err)
	}
	return index.NewFile(path, content)
}

// snapshotOf returns a snapshot of one segment, given the texts by path.
func snapshotOf(t tester, texts map[string]string) *index.Snapshot {
	t.Helper()
	var files []index.File
	for path, text := range texts {
		files = append(files, analyse(t, path, text))
	}
	segment, _ := index.Build(files)
	return new(index.Snapshot).With(segment)
}

func scopeOf(snapshot *index.Snapshot, filter search.Filter) *search.Scope {
	return search.NewScope([]search.Codebase{{Name: "shop", Snapshot: snapshot}}, filter)
}

func compile(t tester, expr string, caseSensitive bool) *search.Pattern {
	t.Helper()
	p, err := search.Compile(expr, caseSensitive)
	if err != nil {
		t.Fatalf("compile %.80q: %v", expr, err)
	}
	return p
}

// shop is a small codebase. The tests that use it name its lines by number.
var shop = map[string]string{
	"server/server.go": `package server

// Server accepts orders.
type Server struct {
	closed bool
}

// Close stops the listener.
func (s *Server) Close() error {
	s.closed = true
	return nil
}

func (s *Server) CloseIdle() {}

func disclose() {}
`,
	"server/server_test.go": `package server

func TestShutdown(t *testing.T) {
	new(Server).Close()
}
`,
	"client/client.go": `package client

func Reconnect(c *Conn) {
	c.Close()
	c.Close()
}

func CloseAll() {}
`,
	"auth/token.py": `class Auth:
    def verify(self, token):
        """Check the signature of a password token."""
        return read_secret() == token

def read_secret():
    return None
`,
	"lib/order.rb": `class Order
  def valid?
    true
  end

  def total
    price*@count
  end
end
`,
	"docs/guide.md": "# Close\n\nCall Close when you are done.\n",
	"blank.txt":     " \n",
}
