package words_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/words"
)

func TestIdentifiers(t *testing.T) {
	var got []string
	for offset, identifier := range words.Identifiers([]byte("a.b_1(é→x)\xffend")) {
		got = append(got, fmt.Sprintf("%d:%s", offset, identifier))
	}
	if want := []string{"0:a", "2:b_1", "6:é", "11:x", "14:end"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSplit(t *testing.T) {
	for identifier, want := range map[string]string{
		"parseHTTPHeader2": "parse http header 2",
		"READ_FILE":        "read file",
		"__init__":         "init",
		"getURLsFor":       "get urls for",
		"userID":           "user id",
		"utf8Reader":       "utf 8 reader",
		"0xDeadBeef":       "0xdeadbeef",
		"größeÄndern":      "größe ändern",
		"cafe\u0301":       "café",
		"открытьФайл":      "открыть файл",
		"打开文件now":          "打开 开文 文件 now",
		"サーバー":             "サー ーバ バー",
		"_":                "",
		"":                 "",

		strings.Repeat("aB", 65): "",
	} {
		if got := strings.Join(words.Split(identifier), " "); got != want {
			t.Errorf("%q: got %q, want %q", identifier, got, want)
		}
	}
}

func TestStemsThatAgree(t *testing.T) {
	for _, forms := range []string{
		"close closes closed closer closing", "conn connect connected connection connections", "map maps mapped mapping",
		"retry retries retried retrying", "try tries tried", "use uses used using", "id ids", "class classes", "status statuses",
		"cache caches cached caching", "cancel canceled cancelled", "verify verified verifier verification",
		"init initialize initialise initialization initialisation", "config configure configured configuration",
		"impl implement implements implemented implementation", "doc docs document documented documentation",
		"validate validated validator validation", "compress compressed compression", "add adds added adding", "cookie cookies",
	} {
		list := strings.Fields(forms)
		for _, form := range list[1:] {
			if got, want := words.Stem(form), words.Stem(list[0]); got != want {
				t.Errorf("%s gives %s, but %s gives %s", form, got, list[0], want)
			}
		}
	}
}

func TestStemsThatDiffer(t *testing.T) {
	for _, pair := range [][2]string{
		{"user", "use"}, {"string", "strip"}, {"state", "status"}, {"state", "statement"}, {"comment", "come"}, {"port", "portion"},
		{"seed", "see"}, {"thing", "the"}, {"apply", "app"}, {"reply", "rep"}, {"pass", "pas"}, {"red", "ring"}, {"http", "html"},
		{"1000", "100"}, {"trie", "try"},
	} {
		if stem := words.Stem(pair[0]); stem == words.Stem(pair[1]) {
			t.Errorf("%s and %s both give %s", pair[0], pair[1], stem)
		}
	}
}

func TestSpellingsShareTheirTerms(t *testing.T) {
	want := []string{words.Stem("read"), words.Stem("file"), words.Stem("readfile")}
	for _, spelling := range []string{"readFile", "ReadFiles", "READ_FILE", "_read_file"} {
		if got := words.TermsOf(spelling); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", spelling, got, want)
		}
	}
}
