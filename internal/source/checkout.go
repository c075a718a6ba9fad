package source

import (
	"path/filepath"
)

// A Checkout is a git working tree: a repository's main one, or a linked worktree.
type Checkout struct {
	// Top is its top folder, and Repository the git directory that all the checkouts of one repository share. Neither has links in it.
	Top, Repository string
	Linked          bool
}

// CheckoutsAround returns the checkouts that hold an absolute path, which need not exist, the innermost first.
// There are several if it is in a submodule, or in a worktree that lies inside another checkout.
func CheckoutsAround(path string) []Checkout {
	var checkouts []Checkout
	for dir := resolve(filepath.Clean(path)); ; dir = filepath.Dir(dir) {
		if gitDir := findGitDir(dir); gitDir != "" && isLinkedWorktree(dir) {
			checkouts = append(checkouts, Checkout{Top: dir, Repository: filepath.Dir(filepath.Dir(gitDir)), Linked: true})
		} else if gitDir != "" {
			checkouts = append(checkouts, Checkout{Top: dir, Repository: gitDir})
		}
		if dir == "/" {
			return checkouts
		}
	}
}

// Resolve removes the symbolic links from as much of an absolute path as exists.
func Resolve(path string) string { return resolve(filepath.Clean(path)) }
