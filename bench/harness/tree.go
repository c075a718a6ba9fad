package harness

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A File is a regular file of a tree.
type File struct {
	Path string // from the root
	Size int64
}

// A Tree is the absolute path of a folder.
type Tree string

// Path returns the absolute path of something in the tree.
func (t Tree) Path(rel string) string { return filepath.Join(string(t), rel) }

// Files lists the regular files outside .git, in git's order.
func (t Tree) Files() ([]File, error) {
	var files []File
	err := eachFile(string(t), func(path string) error {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		rel, err := filepath.Rel(string(t), path)
		files = append(files, File{rel, info.Size()})
		return err
	})
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files, err
}

// Write replaces a file's text in place, or makes the file and the folders above it.
func (t Tree) Write(rel string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(t.Path(rel)), 0o700); err != nil {
		return err
	}
	return os.WriteFile(t.Path(rel), text, 0o600)
}

// Save replaces a file as many editors do: it writes another and renames that.
func (t Tree) Save(rel string, text []byte) error {
	if err := t.Write(rel+".tmp", text); err != nil {
		return err
	}
	return os.Rename(t.Path(rel+".tmp"), t.Path(rel))
}

// Copy writes files of another tree into this one, each with suffix added to its text.
func (t Tree) Copy(from Tree, suffix string, files ...File) error {
	for _, f := range files {
		text, err := os.ReadFile(from.Path(f.Path))
		if err != nil {
			return err
		}
		if err := t.Write(f.Path, append(text, suffix...)); err != nil {
			return err
		}
	}
	return nil
}

// Git runs git in the tree, without the user's settings and with no upkeep in the background.
func (t Tree) Git(ctx context.Context, args ...string) error {
	_, err := t.GitOutput(ctx, args...)
	return err
}

// GitOutput is Git, and returns what git printed.
func (t Tree) GitOutput(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"-C", string(t), "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0", "-c", "maintenance.auto=false",
	}, args...)...)
	// Under a git hook, GIT_DIR and its kin would point the command at another repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	return Output(cmd)
}

// Commit records all that is in the tree on a new branch, and makes the tree a repository if it is not one.
func (t Tree) Commit(ctx context.Context, branch string) error {
	for _, args := range [][]string{{"init"}, {"checkout", "-b", branch}, {"add", "--all"}, {"commit", "--quiet", "--message", branch}} {
		if err := t.Git(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}
