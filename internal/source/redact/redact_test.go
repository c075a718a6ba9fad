package redact_test

import (
	"bytes"
	"flag"
	"log"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"github.com/codenavi/codenavi/internal/source/redact"
)

func TestMain(m *testing.M) {
	// The command line is parsed later, and can still choose another seed.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

var marked = regexp.MustCompile(`«[^»]*»`)

// check expects exactly the parts of text between « and » to be replaced.
func check(t *testing.T, name, text string) {
	t.Helper()
	want := strings.Split(marked.ReplaceAllString(text, redact.Marker), "\n")
	got := strings.Split(string(redact.Secrets(name, []byte(strings.NewReplacer("«", "", "»", "").Replace(text)))), "\n")
	if len(got) != len(want) {
		t.Fatalf("%s has %d lines, want %d", name, len(got), len(want))
	}
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("%s:%d:\n got %s\nwant %s", name, i+1, got[i], want[i])
		}
	}
}

func TestFiles(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/files.txtar")
	if err != nil || len(archive.Files) == 0 {
		t.Fatalf("no files: %v", err)
	}
	for _, file := range archive.Files {
		check(t, file.Name, string(file.Data))
		check(t, strings.ToUpper(file.Name), strings.TrimSuffix(string(file.Data), "\n"))
	}
}

// Tokens and keys are put together here, so that no scanner takes this repository for a leak.
func TestTokens(t *testing.T) {
	for prefix, length := range map[string]int{
		"AKIA": 16, "ghp_": 36, "github_pat_": 82, "glpat-": 20, "xoxb-": 50, "sk_live_": 24, "sk-": 48, "AIza": 35, "npm_": 36, "hf_": 34, ".eyJ": 60,
	} {
		body := strings.Repeat("A7", length)[:length]
		check(t, "a.md", "use "+prefix+"«"+body+"», or\\n"+prefix+"«"+body+"»")
		check(t, "a.md", "too short: "+prefix+body[:10])
	}
	check(t, "a.css", ".sk-circle-bounce-delay-animation-child {} .task-"+strings.Repeat("A7", 24))
}

func TestPrivateKeys(t *testing.T) {
	line := "«" + strings.Repeat("bWFkZSB1cA/+", 5) + "AAAA»"
	for _, kind := range []string{"PRIVATE KEY", "RSA PRIVATE KEY", "OPENSSH PRIVATE KEY", "ENCRYPTED PRIVATE KEY", "PGP PRIVATE KEY BLOCK"} {
		begin, end := "-----BEGIN "+kind+"-----", "-----END "+kind+"-----"
		for _, between := range []string{"\n", "\n    ", " \n", `\n`, `\r\n`, "\\n\" +\n\t\""} {
			check(t, "a.txt", strings.Join([]string{begin, line, line, "«dXA=»", end, "after"}, between))
		}
		check(t, "cut.pem", begin+"\n"+line+"\n"+line)
		check(t, "a.go", "if strings.HasPrefix(text, \""+begin+"\") && strings.HasSuffix(text, \""+end+"\") {")
	}
	check(t, "a.pem", "-----BEGIN CERTIFICATE-----\n"+strings.Trim(line, "«»")+"\n-----END CERTIFICATE-----\n")
}

var pieces = []string{
	"password", "token", "_pass", "=", ":", ": ", ">", "</", ";", " ", "\n", `"`, "'", `\`, `\"`, `\n`, "://", "@", "é", "#", "sk-", "AKIA", ".eyJ",
	"-----BEGIN PRIVATE KEY-----", "-----END ", "Zx81madeUp", strings.Repeat("A7", 24), "SECRET", "value", ",", "(", "&",
}

func TestLinesAndCharactersStayWhole(t *testing.T) {
	texts := rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom(pieces), 5, 40), 50, 50)
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom([]string{"a.go", "a.yml", "a.sh"}).Draw(t, "name")
		for _, parts := range texts.Draw(t, "texts") {
			text := strings.Join(parts, "")
			input := []byte(text)
			got := redact.Secrets(name, input)
			if bytes.Count(got, []byte("\n")) != strings.Count(text, "\n") || !utf8.Valid(got) || string(input) != text {
				t.Fatalf("%q became %q", text, got)
			}
		}
	})
}

// Each text is one line that starts a rule again and again. Quadratic work on it would take minutes.
func TestLongLinesTakeLinearWork(t *testing.T) {
	for _, unit := range []string{
		"password=", "password: ", `token=\"`, `password="\`, "password>", ";password=", "://a:", "sk-", "-----BEGIN PRIVATE KEY-----", "secret     ", "a password: b,", "secret: {",
		"&password=Zx81madeUp", `("SECRET","\`, "secret value ",
	} {
		for _, name := range []string{"a.go", "a.yml"} {
			text := strings.Repeat(unit, 2<<20/len(unit)) + "\npassword = 'Zx81madeUp'"
			if got := redact.Secrets(name, []byte(text)); !bytes.HasSuffix(got, []byte("\npassword = '"+redact.Marker+"'")) {
				t.Errorf("in %s, the secret after a line of %q is left", name, unit)
			}
		}
	}
}

func BenchmarkCode(b *testing.B) {
	text, err := os.ReadFile("../walk.go")
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		redact.Secrets("walk.go", text)
	}
}
