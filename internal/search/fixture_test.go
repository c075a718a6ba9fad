package search_test

import (
	"testing"

	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/search"
	"github.com/codenavi/codenavi/internal/snapshottest"
)

func TestMain(m *testing.M) { snapshottest.Main(m) }

func scopeOf(snapshot *index.Snapshot, filter search.Filter) *search.Scope {
	return search.NewScope([]search.Codebase{{Name: "shop", Snapshot: snapshot}}, filter)
}

func compile(t snapshottest.T, expr string, caseSensitive bool) *search.Pattern {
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
