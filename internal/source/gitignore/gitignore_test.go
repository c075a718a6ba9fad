package gitignore_test

import (
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/source/gitignore"
)

// Package source compares many more patterns with git itself. A path that ends in a slash here is a folder.
func TestMatch(t *testing.T) {
	for _, test := range []struct{ pattern, matches, misses string }{
		{"*.log", "a.log x/a.log .log a.log/", "a.logs a.LOG a.log/b"},
		{"out/", "out/ x/out/", "out"},
		{"/out", "out out/", "x/out"},
		{"doc/*.md", "doc/a.md", "x/doc/a.md doc/x/a.md"},
		{"**/gen", "gen x/y/gen", "regen"},
		{"a/**", "a/b a/b/c", "a/"},
		{"a/**/b", "a/b a/x/y/b", "a/xb"},
		{"?.[ch]", "a.c b.h", "ab.c a.o é.c"},
		{"[![:digit:]a-c]", "d", "1 b"},
		{`\#a`, "#a", "a"},
		{"#a", "", "#a"},
		{"[a", "", "[a a"},
	} {
		list := gitignore.Parse(test.pattern, false)
		for paths, want := range map[string]bool{test.matches: true, test.misses: false} {
			for path := range strings.FieldsSeq(paths) {
				if got := list.Match(strings.CutSuffix(path, "/")) != nil; got != want {
					t.Errorf("%s on %s is %t", test.pattern, path, got)
				}
			}
		}
	}
}

func TestLastRuleDecides(t *testing.T) {
	list := gitignore.Parse("\uFEFF*.log\r\n\r\n# a note\r\n!keep.log  \r\n", false)
	if rule := list.Match("a.log", false); rule == nil || rule.Line != 1 || rule.Text != "*.log" || rule.Negated {
		t.Errorf("a.log has the rule %+v", rule)
	}
	if rule := list.Match("keep.log", false); rule == nil || rule.Line != 4 || rule.Text != "!keep.log" || !rule.Negated {
		t.Errorf("keep.log has the rule %+v", rule)
	}
}

func TestOnlyASCIIHasCase(t *testing.T) {
	list := gitignore.Parse("Bin/[A-C]*\né", true)
	for path, want := range map[string]bool{"bIN/b.go": true, "bin/B.go": true, "bin/d.go": false, "é": true, "É": false} {
		if got := list.Match(path, false) != nil; got != want {
			t.Errorf("%s is %t", path, got)
		}
	}
}

func TestCheckNamesTheFault(t *testing.T) {
	for pattern, want := range map[string]string{"[a": "not closed", `out\`: "backslash", "[[:nope:]]": "[:nope:]"} {
		if err := gitignore.Check(pattern); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", pattern, err, want)
		}
	}
}

// A matcher that tried every way to share the path among the wildcards would never finish.
func TestManyWildcards(t *testing.T) {
	for pattern, path := range map[string]string{
		strings.Repeat("*a", 50) + "b*":     strings.Repeat("a", 200),
		strings.Repeat("**/a/", 50) + "b/*": strings.Repeat("a/", 200),
	} {
		list := gitignore.Parse(pattern, false)
		hit := path + "b" + pattern[strings.LastIndex(pattern, "b")+1:]
		if list.Match(path+"c", false) != nil || list.Match(hit, false) == nil {
			t.Errorf("%.20s... matches wrongly", pattern)
		}
	}
}
