package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/bench/harness"
)

func TestSpeed(t *testing.T) {
	bin := programs(t)
	root := t.TempDir()
	for name, text := range map[string]string{
		"pool.go":   "package pool\n\n// CloseIdle closes the idle connections.\nfunc CloseIdle() {}\n",
		"README.md": "# Pool\n\nKeeps connections open.\n",
		"logo.png":  "\x89PNG\x00\x00",
	} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	speed := func(t *testing.T, flags ...string) (string, error) {
		var report strings.Builder
		args := append([]string{"speed", "-bin", bin, "-root", root, "-skip-peer", "-rounds", "1", "-settle", "0"}, flags...)
		err := run(t.Context(), args, &report, t.Output())
		return report.String(), err
	}

	for name, tt := range map[string]struct {
		flags    []string
		withheld *regexp.Regexp // the measures that must have no figure
	}{
		"all":          {nil, regexp.MustCompile("^$")},
		"skip vectors": {[]string{"-skip-vectors"}, regexp.MustCompile("all vectors|^`semantic_search`,")},
	} {
		t.Run(name, func(t *testing.T) {
			report, err := speed(t, tt.flags...)
			if err != nil {
				t.Fatal(err)
			}
			want := []string{`\A\| Measure \| CodeNavi \| semble \| .+ \|\n\| --- (\| ---: ){3}\|$`, `^- Hardware: .+ cores`, `indexed 2 files .* when it stopped\.$`, `^- semble: not run`}
			for _, row := range speedRows {
				cell := `[\d.]+ (s|ms|MB|×)`
				switch {
				case tt.withheld.MatchString(row.measure):
					cell = "–"
				case strings.Contains(row.measure, "while vectors fill"): // so few may be done before the first search
					cell = "(–|" + cell + ")"
				}
				want = append(want, `^\| `+regexp.QuoteMeta(row.measure)+` \| `+cell+` \| – \| – \|$`)
			}
			expect(t, report, want...)
		})
	}

	t.Run("kept data", func(t *testing.T) {
		data := filepath.Join(t.TempDir(), "data")
		for _, coldStart := range []string{`[\d.]+ s`, "–"} {
			report, err := speed(t, "-data", data)
			if err != nil {
				t.Fatal(err)
			}
			expect(t, report, `^\| Cold start to searchable \| `+coldStart+` \|`, "^\\| `semantic_search`, median \\| [\\d.]+ ms")
		}
	})

	t.Run("without a model", func(t *testing.T) {
		t.Setenv("CODENAVI_EMBEDDING_MODEL", "none")
		if report, err := speed(t); err == nil || !strings.Contains(err.Error(), "embedding model is needed") || report != "" {
			t.Errorf("got %v, and the report %q", err, report)
		}
	})

	// This ties the refusal to the daemon's own words.
	t.Run("keywords", func(t *testing.T) {
		d, err := harness.Setup{Bin: bin, Home: filepath.Join(t.TempDir(), "home"), Args: []string{"--embedding-model", "none", root}}.Start()
		if err != nil {
			t.Fatal(err)
		}
		defer d.Kill()
		if _, err := d.WaitSearchable(t.Context()); err != nil {
			t.Fatal(err)
		}
		client, err := d.Connect(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		defer client.Close()
		for _, check := range []func([]string) error{allVectors, someVectors} {
			if _, err := searchWith(t.Context(), client, check)("idle connections"); err == nil || !strings.Contains(err.Error(), "cannot be timed") {
				t.Errorf("got %v, want a refusal", err)
			}
		}
	})
}
