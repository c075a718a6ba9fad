// Package gitconfig reads, from git's configuration files, the few settings that decide which files git lists.
package gitconfig

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/codenavi/codenavi/internal/source/gitignore"
)

// maxIncludes bounds the files included for one repository, and so ends a cycle.
const maxIncludes = 64

// Config holds the settings in force for one checkout.
type Config struct {
	ExcludesFile string // core.excludesFile or its default; relative to the checkout unless absolute; "" for none
	IgnoreCase   bool   // core.ignoreCase
	Bare         bool   // core.bare
	SHA256       bool   // extensions.objectFormat
}

// Load reads the system's, the user's and the repository's files, in git's order. commonDir differs from gitDir
// in a linked worktree. readFile returns the text of a file, or "" if there is none.
//
// It follows include.path, and includeIf with a gitdir condition. Other conditions count as false.
func Load(gitDir, commonDir string, readFile func(path string) string) Config {
	l := &loader{gitDir: gitDir, home: os.Getenv("HOME"), readFile: readFile}
	var userFiles []string
	if xdg := os.Getenv("XDG_CONFIG_HOME"); xdg != "" || l.home != "" {
		dir := filepath.Join(cmp.Or(xdg, filepath.Join(l.home, ".config")), "git")
		l.config.ExcludesFile = filepath.Join(dir, "ignore")
		userFiles = []string{filepath.Join(dir, "config"), l.expand("~/.gitconfig")}
	}
	if file, ok := os.LookupEnv("GIT_CONFIG_GLOBAL"); ok {
		userFiles = []string{file}
	}
	if !isTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")) {
		l.load(cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	for _, file := range userFiles {
		l.load(file)
	}
	l.load(filepath.Join(commonDir, "config"))
	l.config.Bare = l.config.Bare && gitDir == commonDir // a bare repository's worktrees are checkouts
	if l.worktreeConfig {
		l.load(filepath.Join(gitDir, "config.worktree"))
	}
	return l.config
}

type loader struct {
	gitDir, home   string
	readFile       func(string) string
	included       int
	worktreeConfig bool
	config         Config
}

func (l *loader) load(file string) {
	if !filepath.IsAbs(file) {
		return
	}
	for v := range parse(l.readFile(file)) {
		switch v.name {
		case "core.excludesfile":
			l.config.ExcludesFile = l.expand(v.value)
		case "core.ignorecase":
			l.config.IgnoreCase = isTrue(v.value)
		case "core.bare":
			l.config.Bare = isTrue(v.value)
		case "extensions.objectformat":
			l.config.SHA256 = v.value == "sha256"
		case "extensions.worktreeconfig":
			l.worktreeConfig = isTrue(v.value)
		default:
			if !l.includes(v.name, file) || l.included == maxIncludes {
				continue
			}
			l.included++
			included := l.expand(v.value)
			if !filepath.IsAbs(included) {
				included = filepath.Join(filepath.Dir(file), included)
			}
			l.load(included)
		}
	}
}

// includes reports whether the variable name, found in file, is an include that applies.
func (l *loader) includes(name, file string) bool {
	condition, ok := strings.CutSuffix(name, ".path")
	kind, pattern, _ := strings.Cut(condition, ":")
	if !ok || kind != "includeif.gitdir" && kind != "includeif.gitdir/i" {
		return name == "include.path"
	}
	pattern = l.expand(pattern)
	if strings.HasPrefix(pattern, "./") {
		pattern = filepath.Dir(file) + pattern[1:]
	} else if !filepath.IsAbs(pattern) {
		pattern = "**/" + pattern
	}
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	return gitignore.Parse(pattern, strings.HasSuffix(kind, "/i")).Match(strings.TrimPrefix(l.gitDir, "/"), true) != nil
}

func (l *loader) expand(path string) string {
	if strings.HasPrefix(path, "~/") {
		return strings.TrimSuffix(l.home, "/") + path[1:]
	}
	return path
}

func isTrue(value string) bool {
	switch strings.ToLower(value) {
	case "", "0", "false", "no", "off":
		return false
	}
	return true
}
