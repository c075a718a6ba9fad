package fuzzy_test

import (
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/fuzzy"
)

// distance is the textbook table for the optimal string alignment distance.
func distance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			if i == 0 || j == 0 {
				d[i][j] = i + j
				continue
			}
			d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
			if a[i-1] == b[j-1] {
				d[i][j] = min(d[i][j], d[i-1][j-1])
			}
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				d[i][j] = min(d[i][j], d[i-2][j-2]+1)
			}
		}
	}
	return d[len(a)][len(b)]
}

func TestTyposAgreeWithTheTableOnAllShortTexts(t *testing.T) {
	texts := []string{""}
	for i := 0; len(texts[i]) < 4; i++ {
		texts = append(texts, texts[i]+"a", texts[i]+"b", texts[i]+"c")
	}
	for _, name := range texts {
		for _, typed := range texts {
			for most := range 3 {
				if got, want := fuzzy.Typos(name, typed, most), min(distance(name, typed), most+1); got != want {
					t.Fatalf("Typos(%q, %q, %d) = %d, want %d", name, typed, most, got, want)
				}
			}
			want := false
			for end := range len(name) + 1 {
				want = want || distance(name[:end], typed) <= 1
			}
			if fuzzy.StartsNearly(name, typed) != want {
				t.Fatalf("StartsNearly(%q, %q) is not %t", name, typed, want)
			}
			if fuzzy.LettersOf(name).Lacks(fuzzy.LettersOf(typed)) > distance(name, typed) {
				t.Fatalf("%q lacks more letters of %q than there are typos", name, typed)
			}
		}
	}
}

func TestWordsOfAName(t *testing.T) {
	var name fuzzy.Name
	for text, want := range map[string]string{
		"parseHTTPHeader2": "parse http header 2",
		"__READ_file__":    "read file",
		"allURLs":          "all urls",
		"net/http.go":      "net http go",
		"größeÄndern":      "größe ändern",
		"\xff+":            "",
	} {
		name.Read(text)
		var words []string
		for start := 0; start < len(name.Letters); start = name.WordEnd(start) {
			words = append(words, string(name.Letters[start:name.WordEnd(start)]))
		}
		if got := strings.Join(words, " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestFindAndHumps(t *testing.T) {
	var name fuzzy.Name
	name.Read("ThreadReadWriterPool")
	for fragment, want := range map[string]fuzzy.Place{"read": fuzzy.WholeWords, "readw": fuzzy.WordStart, "iter": fuzzy.Inside, "pools": fuzzy.Absent} {
		if got, _ := name.Find([]byte(fragment), 0, len(name.Letters)); got != want {
			t.Errorf("Find(%q) = %d, want %d", fragment, got, want)
		}
	}
	for typed, want := range map[string]float32{"trwp": 1, "threadrwpool": 1, "thrr": 0.5, "thr": 0.5, "threa": 0.5, "thread": 0.5, "t": 0, "twp": 0, "rwp": 0} {
		if got := name.Humps(typed); got != want {
			t.Errorf("Humps(%q) = %v, want %v", typed, got, want)
		}
	}
}
