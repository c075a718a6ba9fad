// Package source decides which files of a codebase count, and gives their clean text.
//
// The candidates are the files that `git ls-files --cached --others --exclude-standard` lists, with those of submodules and
// nested repositories, less what .codenaviignore files and [Options.Exclude] name. Git is never run, because a repository's
// configuration can make it run other programs. Every file or folder that is left out has a [Skip] that says why.
//
// Paths are slash-separated and relative to the root, which is "". Files are read through [os.Root], and links are never
// followed. Only git's own files and the ignore files above the root are read by their absolute paths.
package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"golang.org/x/text/encoding"
)

// Version changes when the same bytes would give another text, through decoding or redaction.
const Version = 3

// A Tree is the files under one root. Its methods are safe for concurrent use.
type Tree struct {
	path     string // the root as the caller spells it, made absolute
	realPath string // the root without symbolic links, as git sees it
	root     *os.Root
	rootInfo fs.FileInfo
	opts     Options
	encoding encoding.Encoding
	exclude  *rules

	// mu guards the cache of rules. It is held while rules are read, so that none read before a change is cached after it.
	mu           sync.Mutex
	top          *folder                // nil until needed
	repositories map[string]*repository // by the folder where each starts; "" also stands for one that encloses the root
}

// Open opens the folder root, which may be reached through links.
func Open(root string, opts Options) (*Tree, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	t := &Tree{opts: opts.withDefaults(), exclude: opts.excludeRules(), repositories: map[string]*repository{}}
	err := t.open(root)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("open %s: %w; check the path, or create the folder", root, fs.ErrNotExist)
	case errors.Is(err, syscall.ENOTDIR):
		return nil, fmt.Errorf("open %s: %w; name the folder that holds the code", root, syscall.ENOTDIR)
	case errors.Is(err, fs.ErrPermission):
		return nil, fmt.Errorf("open %s: %w; let this user read the folder", root, fs.ErrPermission)
	case err != nil:
		return nil, fmt.Errorf("open %s: %w", root, err)
	}
	return t, nil
}

func (t *Tree) open(root string) (err error) {
	if t.encoding, err = lookUpEncoding(t.opts.Encoding); err != nil {
		return err
	}
	if t.path, err = filepath.Abs(root); err != nil {
		return err
	}
	if t.realPath, err = filepath.EvalSymlinks(t.path); err != nil {
		return err
	}
	// With the final slash, a file or a named pipe fails with ENOTDIR.
	if t.root, err = os.OpenRoot(t.realPath + "/"); err != nil {
		return err
	}
	if t.rootInfo, err = t.root.Stat("."); err != nil {
		return errors.Join(err, t.root.Close())
	}
	return nil
}

// Close releases the root.
func (t *Tree) Close() error { return t.root.Close() }

// Moved reports whether the root's path no longer leads to the folder that was opened, because that was deleted, renamed,
// replaced or unmounted. What Walk finds then says nothing about the path.
func (t *Tree) Moved() bool {
	info, err := os.Stat(t.path)
	return err != nil || !os.SameFile(info, t.rootInfo)
}

// Empty reports whether the root can be listed, and holds nothing at all.
func (t *Tree) Empty() bool {
	names, err := list(t.root)
	return err == nil && len(names) == 0
}

// A Stat nominates a file for reading: if it is unchanged, so most likely is the file.
type Stat struct {
	Size, ModTime, ChangeTime int64 // times are in nanoseconds since 1970
	Inode                     uint64
}

func statOf(info fs.FileInfo) Stat {
	stat := Stat{Size: info.Size(), ModTime: info.ModTime().UnixNano()}
	if sys, ok := info.Sys().(*syscall.Stat_t); ok {
		stat.ChangeTime, stat.Inode = sys.Ctim.Nano(), sys.Ino
	}
	return stat
}
