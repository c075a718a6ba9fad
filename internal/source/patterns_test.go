package source_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// hardNames puts names that patterns find hard at three depths of a new repository.
func hardNames(t *testing.T) sandbox {
	t.Helper()
	s := newSandbox(t).init()
	for _, dir := range []string{"", "a/", "a/a/", "a/b/", "a/b/a/", "b/", "b/a.c/", "a b/"} {
		for _, name := range []string{"c", "ab", "b.c", "A", "1", ".c", "c ", " c", "#c", "!c", "*", "[a]", "]", "-", `\`, "é", "\t"} {
			s.touch(dir + name)
		}
	}
	return s
}

func TestHardPatternsAgreeWithGit(t *testing.T) {
	s := hardNames(t)
	for _, rules := range []string{
		"**", "**/", "/**", "/**/", "**/**/c", "a/**", "a/**/", "a/**/c", "a/**/**", "***/c", "a/**b", "a**", "a/*/c", "*/", "/*/", "/", "//", "a//c", "./c",
		`c\ `, `c\  `, "c ", " c", `c\`, `\\`, `\\ `, `\#c`, "#c", `\!c`, "!", `\*`, `\[a]`, `a\/c`, `**\/c`, "\t", "c\r", "c \r",
		"[a", "[]]", "[!]]", "[^a-c]", "[c-a]", "[a-]", "[--1]", `[\]]`, "[]-c]", "[a-c-1]", "a[/]c", "a[!x]c", "a?c", "?", "??", "[é]",
		"[[:alpha:]]", "[[:upper:][:digit:]]", "[![:punct:]]", "[[:space:]]", "[[:nope:]c]", "[[:alpha]", "[[:digit:]-c]", "[[::]c]",
		"*\n!*/\n!*.c", "/*\n!/a\n/a/*\n!/a/b", "a\n!a/c", "a/**\n!a/b/\n!c", "!c\nc",
	} {
		t.Run(rules, func(t *testing.T) {
			s := sandbox{t, s.dir}
			s.write(".gitignore", rules+"\n")
			s.agreesWithGit()
		})
	}
}

func TestRandomPatternsAgreeWithGit(t *testing.T) {
	atom := rapid.SampledFrom([]string{
		"a", "b", "c", "*", "?", ".", "A", "é", " ", `\ `, `\`, "#", "!", "[", "]", "-", "[a-c]", "[!a]", "[]a]", "[[:alpha:]]", `\*`,
	})
	// Versions of git disagree about "a**/b", so two stars stand only by themselves.
	mixed := rapid.Map(rapid.SliceOfN(atom, 1, 3), func(atoms []string) string { return strings.Join(atoms, "") }).
		Filter(func(name string) bool { return !strings.Contains(name, "**") })
	name := rapid.OneOf(rapid.SampledFrom([]string{"a", "b", "*", "**"}), mixed)
	rule := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"", "!", "/", "!/"}).Draw(t, "start") +
			strings.Join(rapid.SliceOfN(name, 1, 3).Draw(t, "names"), "/") +
			rapid.SampledFrom([]string{"\n", "/\n", " \n", "\r\n"}).Draw(t, "end")
	})
	dir := hardNames(t).dir
	rapid.Check(t, func(t *rapid.T) {
		s := sandbox{t, dir}
		for _, file := range []string{".git/info/exclude", ".gitignore", "a/.gitignore", "a/b/.gitignore"} {
			s.write(file, strings.Join(rapid.SliceOfN(rule, 0, 5).Draw(t, file), ""))
		}
		s.agreesWithGit()
	})
}
