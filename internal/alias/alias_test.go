package alias

import (
	"slices"
	"strings"
	"testing"
)

func TestExpand(t *testing.T) {
	table := NewTable(map[string][]string{
		"login": {"sign in", "auth"}, "Log  Out": {"auth"}, "auth": {"token"}, "c++": {"cpp"}, "登录": {"login"},
	})
	for query, want := range map[string]string{
		"how does LOGIN work?":    "login = auth, sign in",
		"log\n out, then login":   "log out, login = auth, sign in",
		"relogin logins login_id": " = ",
		"relogin or login":        "login = auth, sign in",
		"a c++ parser":            "c++ = cpp",
		"用户登录流程":                  "登录 = login",
		"":                        " = ",
	} {
		x := table.Expand(query)
		if got := strings.Join(x.Phrases, ", ") + " = " + strings.Join(x.Names, ", "); got != want {
			t.Errorf("%q: got %q, want %q", query, got, want)
		}
	}
}

func TestNamesIn(t *testing.T) {
	x := Expansion{Names: []string{"->", "cart", "sign in"}}
	for code, want := range map[string][]string{
		"func onSignIn(carts []Cart)": {"cart", "sign in"},
		"SIGN_IN = 1":                 {"sign in"},
		"cartoon->design_in":          nil,
		"":                            nil,
	} {
		if got := x.NamesIn(code); !slices.Equal(got, want) {
			t.Errorf("%q has %q, want %q", code, got, want)
		}
	}
}
