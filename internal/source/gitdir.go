package source

import (
	"os"
	"path/filepath"
	"strings"
)

// findGitDir returns where the .git in checkout leads, without links, or "" if there is none.
// It is a folder, or, in a submodule or a linked worktree, a file that names one. That folder need not exist.
func findGitDir(checkout string) string {
	dotGit := filepath.Join(checkout, gitName)
	if info, err := os.Stat(dotGit); err != nil {
		return ""
	} else if info.IsDir() {
		return resolve(dotGit)
	}
	data, err := readBounded(os.OpenFile, dotGit, maxRuleFile)
	target, ok := strings.CutPrefix(strings.TrimSpace(ruleText(data)), "gitdir: ")
	if err != nil || !ok {
		return ""
	}
	return resolve(from(checkout, target))
}

// isLinkedWorktree goes by where the git directory is, not by its commondir file: git writes that after .git,
// and it cannot be found once the repository has been moved.
func isLinkedWorktree(checkout string) bool {
	gitDir := findGitDir(checkout)
	return filepath.Base(gitDir) != gitName && filepath.Base(filepath.Dir(gitDir)) == "worktrees" && !exists(filepath.Join(gitDir, "config"))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// from makes path absolute, taking a relative one to start at dir.
func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// resolve removes the links from as much of the absolute path as exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if path == "/" {
		return path
	}
	return filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
}
