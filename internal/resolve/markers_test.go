package resolve_test

// Each archive in testdata is a codebase. A comment that starts with @@ says what the names on its line mean:
//
//	s.db.Put(k) // @@ Put: DB.Put; uses db: Server.db
//
// A name is called unless a relation comes before it. It means its targets, which have a path and a line where their names are not
// enough, as in run@a/main.c:3. Or it means outside, unknown, indirect, or "one of" some targets. "none" is a local name, or no reference at all. Every call that has targets must be marked.

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/codenavi/codenavi/internal/facts"
	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/resolve"
	"github.com/codenavi/codenavi/internal/snapshottest"
	"github.com/codenavi/codenavi/internal/syntax"
)

func TestMain(m *testing.M) { snapshottest.Main(m) }

// archives returns the texts of each archive's files, by their paths.
func archives(t *testing.T) map[string]map[string]string {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no archives: %v", err)
	}
	all := map[string]map[string]string{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts := map[string]string{}
		for _, f := range archive.Files {
			texts[f.Name] = string(f.Data)
		}
		all[strings.TrimSuffix(filepath.Base(path), ".txtar")] = texts
	}
	return all
}

func TestMarkers(t *testing.T) {
	for name, texts := range archives(t) {
		t.Run(name, func(t *testing.T) { checkArchive(t, texts) })
	}
}

func checkArchive(t *testing.T, texts map[string]string) {
	t.Helper()
	snapshot := snapshottest.Of(t, texts)
	r := resolve.New(snapshot, syntax.Dialects())
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		checkMarkers(t, path, texts[path], findings(r, snapshot, snapshot.File(path), texts[path]))
	}
}

func TestAnswersDoNotDependOnEarlierQuestions(t *testing.T) {
	for name, texts := range archives(t) {
		snapshot := snapshottest.Of(t, texts)
		shared := resolve.New(snapshot, syntax.Dialects())
		for _, path := range slices.Sorted(maps.Keys(texts)) {
			f := snapshot.File(path)
			for _, site := range slices.Backward(shared.Facts(f).Sites) {
				got, want := shared.Resolve(f, site.Expr, site.Relation), resolve.New(snapshot, syntax.Dialects()).Resolve(f, site.Expr, site.Relation)
				if got.Verdict != want.Verdict || !slices.Equal(got.Targets, want.Targets) {
					t.Errorf("%s, %s:%d: got %v, but a new resolver gives %v", name, path, site.Line, got, want)
				}
			}
		}
	}
}

// A finding is a site, as a marker would describe it.
type finding struct {
	text     string
	required bool
}

func checkMarkers(t *testing.T, path, text string, found map[int][]finding) {
	t.Helper()
	for i, line := range strings.Split(text, "\n") {
		var marked []string
		if _, markers, ok := strings.Cut(line, " @@ "); ok {
			marked = strings.Split(strings.TrimSpace(strings.Split(markers, " */")[0]), "; ")
		}
		for _, want := range marked {
			name, isNone := strings.CutSuffix(want, ": none")
			if isNone && slices.ContainsFunc(found[i+1], func(f finding) bool { return strings.HasPrefix(f.text, name+": ") && f.text != name+": indirect" }) ||
				!isNone && !slices.ContainsFunc(found[i+1], func(f finding) bool { return f.text == want }) {
				t.Errorf("%s:%d: want %q, but found %v", path, i+1, want, found[i+1])
			}
		}
		for _, f := range found[i+1] {
			if f.required && !slices.Contains(marked, f.text) {
				t.Errorf("%s:%d: %q is not marked", path, i+1, f.text)
			}
		}
	}
}

// findings returns a file's sites by their lines.
func findings(r *resolve.Resolver, snapshot *index.Snapshot, f *index.File, text string) map[int][]finding {
	found := map[int][]finding{}
	for _, site := range r.Facts(f).Sites {
		answer := r.Resolve(f, site.Expr, site.Relation)
		var targets []string
		for _, target := range answer.Targets {
			targets = append(targets, label(snapshot, target))
		}
		meaning := map[resolve.Verdict]string{
			resolve.Resolved: strings.Join(targets, ", "), resolve.Ambiguous: "one of " + strings.Join(targets, ", "),
			resolve.Unknown: "unknown", resolve.Outside: "outside", resolve.Indirect: "indirect",
		}[answer.Verdict]
		described := strings.TrimPrefix(fmt.Sprintf("%v %s: %s", answer.Relation, r.Facts(f).Written(site.Expr, text[site.Offset:]), meaning), "calls ")
		found[int(site.Line)] = append(found[int(site.Line)], finding{described, answer.Relation == facts.Calls && len(targets) > 0})
	}
	return found
}

func label(snapshot *index.Snapshot, s index.Symbol) string {
	name := s.Outline.QualifiedName(s.Index, ".")
	_, last := index.SplitQualified(s.Declaration().Name)
	for other := range snapshot.Declared(last) {
		if other != s && other.Outline.QualifiedName(other.Index, ".") == name {
			return fmt.Sprintf("%s@%s:%d", name, s.Path, s.Declaration().Lines.First)
		}
	}
	return name
}

func TestEveryLanguageWithRulesIsMarked(t *testing.T) {
	unmarked := maps.Clone(syntax.Dialects())
	for _, texts := range archives(t) {
		for path, text := range texts {
			if strings.Contains(text, " @@ ") {
				delete(unmarked, snapshottest.File(t, path, text).Language)
			}
		}
	}
	for id := range unmarked {
		t.Errorf("testdata has no markers in %s", id)
	}
}
