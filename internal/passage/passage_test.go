package passage_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/language"
	"github.com/codenavi/codenavi/internal/passage"
	"github.com/codenavi/codenavi/internal/syntax"
)

func TestMain(m *testing.M) {
	syntax.RunWorkerIfAsked()
	m.Run()
}

func analyse(t *testing.T, path, text string) *index.File {
	t.Helper()
	pool := syntax.NewPool(syntax.PoolOptions{Workers: 1})
	defer pool.Close()
	lang := language.Detect(path, []byte(text))
	result, err := pool.Analyze(t.Context(), lang, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	content, err := index.DecodeContent(index.Key{}, index.EncodeContent([]byte(text), lang, &result.Outline, result.Fallback))
	if err != nil {
		t.Fatal(err)
	}
	file := index.NewFile(path, content)
	return &file
}

// method returns one that is long enough to be a chunk of its own.
func method(name, statement string) string {
	return fmt.Sprintf("\n// %s settles an account.\nfunc (l *Ledger) %[1]s() {\n%s}\n", name, strings.Repeat("\t"+statement+"\n", 15))
}

func TestAnEditChangesOnlyItsOwnPassage(t *testing.T) {
	ledger := func(refund string) *index.File {
		return analyse(t, "billing/ledger.go", "package billing\n"+method("Charge", "debit(customer, amount)")+method("Refund", refund)+method("Audit", "compare(customer, journal)"))
	}
	before, after := ledger("credit(customer, amount)"), ledger("reimburse(journal, amount)\n")
	for name, passages := range map[string]func(*index.File) []string{"wholes": passage.Wholes, "digests": passage.Digests} {
		old, edited := passages(before), passages(after)
		if len(old) < 3 || len(edited) != len(after.Outline.Chunks) {
			t.Fatalf("%s: %d before, and %d for %d chunks after", name, len(old), len(edited), len(after.Outline.Chunks))
		}
		changed := slices.DeleteFunc(edited, func(p string) bool { return slices.Contains(old, p) })
		if len(changed) != 1 || !strings.Contains(changed[0], "reimburse") {
			t.Errorf("%s: these changed: %q", name, changed)
		}
	}
}

func TestWhatAPassageSays(t *testing.T) {
	text := method("RefundOrder", "if err := credit(customer, 100); err != nil { return }")
	file := analyse(t, "billing/books.go", text)
	if got, want := passage.Digests(file), "billing books ledger refund order settles an account customer credit"; !slices.Equal(got, []string{want}) {
		t.Errorf("digests: got %q, want %q", got, want)
	}
	if got, want := passage.Wholes(file), "billing/books.go Ledger.RefundOrder\n"+strings.TrimSpace(text); len(got) != 1 || strings.TrimSpace(got[0]) != want {
		t.Errorf("wholes: got %q, want %q", got, want)
	}
}

func TestDigestsAreShort(t *testing.T) {
	var many []string
	for i := range 26 * 26 {
		many = append(many, fmt.Sprintf("word%c%c", 'a'+i/26, 'a'+i%26))
	}
	prose, deep := strings.Join(many, " "), strings.Join(many[:20], "/")
	for path, text := range map[string]string{
		deep + "/a.go": "package a\n\n// " + prose + "\nfunc " + strings.Join(many[20:37], "_") + "() {}\n",
		"a.md":         "# " + prose + "\n\n" + prose + "\n",
		"b.md":         "# " + strings.Repeat("é", 2000) + "\n",
		"a.py":         "def f():\n    \"\"\"" + strings.Repeat("打开文件", 500) + "\"\"\"\n",
	} {
		digests := passage.Digests(analyse(t, path, text))
		if len(digests) == 0 {
			t.Errorf("%s has no digests", path)
		}
		for _, digest := range digests {
			if n := len(strings.Fields(digest)); n == 0 || n > 28 || len(digest) > 1000 {
				t.Errorf("%s has a digest of %d words in %d bytes", path, n, len(digest))
			}
		}
	}
}
