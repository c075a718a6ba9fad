package gitindex_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/source/gitindex"
)

const sha1Size = 20

// A repository is the folder of one that real git made.
type repository string

func (r repository) git(t *testing.T, input string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", args...)
	cmd.Dir, cmd.Stdin, cmd.Env = string(r), strings.NewReader(input), []string{"GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return string(out)
}

// stage puts the paths in the index at the given stage, without files on disk.
func (r repository) stage(t *testing.T, stage int, paths ...string) {
	t.Helper()
	id := strings.TrimSpace(r.git(t, "", "hash-object", "-w", "--stdin"))
	var entries strings.Builder
	for _, path := range paths {
		fmt.Fprintf(&entries, "100644 %s %d\t%s\x00", id, stage, path)
	}
	r.git(t, entries.String(), "update-index", "-z", "--index-info")
}

func (r repository) read(name string) ([]byte, error) {
	return os.ReadFile(filepath.Join(string(r), ".git", name))
}

func newRepository(t *testing.T, format string) repository {
	t.Helper()
	r := repository(t.TempDir())
	r.git(t, "", "init", "--template=", "--object-format="+format)
	r.git(t, "", "config", "splitIndex.maxPercentChange", "100")
	return r
}

func numbered(count int) []string {
	paths := make([]string, count)
	for i := range paths {
		paths[i] = fmt.Sprintf("dir/%03d%s", i, strings.Repeat("x", i%8)) // every length of padding
	}
	return paths
}

func TestPathsAgreeWithGit(t *testing.T) {
	for format, hashSize := range map[string]int{"sha1": sha1Size, "sha256": 32} {
		for _, layout := range []string{"--index-version 2", "--index-version 4", "--split-index"} {
			t.Run(format+layout, func(t *testing.T) {
				r, paths := newRepository(t, format), numbered(400)
				r.stage(t, 0, append(paths, "caf\xe9", "line\nbreak", strings.Repeat("long/", 1000)+"name")...)
				r.git(t, "", strings.Fields("update-index "+layout)...)
				r.git(t, "", "update-index", "--skip-worktree", paths[1]) // an entry with more flags
				r.git(t, "", append([]string{"update-index", "--force-remove", paths[3], paths[399]}, paths[100:300]...)...)
				r.stage(t, 2, "conflict")
				r.stage(t, 3, "conflict")

				want := slices.Compact(strings.Split(strings.TrimSuffix(r.git(t, "", "ls-files", "-z"), "\x00"), "\x00"))
				if got, err := gitindex.Paths(r.read, hashSize); err != nil || !slices.Equal(got, want) {
					t.Errorf("got %d paths and %v, want %d", len(got), err, len(want))
				}
			})
		}
	}
}

func TestDamage(t *testing.T) {
	for _, layout := range []string{"--index-version 2", "--index-version 4", "--split-index"} {
		r, paths := newRepository(t, "sha1"), numbered(4)
		r.stage(t, 0, paths...)
		r.git(t, "", strings.Fields("update-index "+layout)...)
		r.git(t, "", "update-index", "--force-remove", paths[1])
		index, err := r.read("index")
		if err != nil {
			t.Fatal(err)
		}
		pathsOf := func(index []byte) ([]string, error) {
			return gitindex.Paths(func(name string) ([]byte, error) {
				if name == "index" {
					return index, nil
				}
				return r.read(name)
			}, sha1Size)
		}
		// The checksum is not verified, so a changed byte may pass. It must not crash the reader or multiply the paths.
		for at := range index {
			changed := bytes.Clone(index)
			changed[at] ^= 0xff
			if got, _ := pathsOf(changed); len(got) > 2*len(paths) {
				t.Errorf("%s: a change at byte %d gave %d paths", layout, at, len(got))
			}
		}
		if _, err := pathsOf(index[:len(index)-1]); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("%s: a file cut short gave %v", layout, err)
		}
		index[7] = 5
		if _, err := pathsOf(index); err == nil || !strings.Contains(err.Error(), "version 5") {
			t.Errorf("%s: a later version gave %v", layout, err)
		}
	}
}

func TestMissingSharedIndex(t *testing.T) {
	r := newRepository(t, "sha1")
	r.stage(t, 0, "a")
	r.git(t, "", "update-index", "--split-index")
	if err := os.Remove(filepath.Join(string(r), strings.TrimSpace(r.git(t, "", "rev-parse", "--shared-index-path")))); err != nil {
		t.Fatal(err)
	}
	if _, err := gitindex.Paths(r.read, sha1Size); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
