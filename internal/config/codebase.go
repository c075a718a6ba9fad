package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxName is the longest name of a folder on Linux, in bytes.
const maxName = 255

// A Codebase is a folder to serve. A zero limit means the default.
type Codebase struct {
	Name string `json:"name"`
	Path string `json:"path"`
	// Exclude holds patterns in gitignore syntax.
	Exclude []string `json:"exclude,omitempty"`
	// Encoding is that of the files without a byte order mark; "" means UTF-8.
	Encoding      string `json:"encoding,omitempty"`
	MaxFileSize   int64  `json:"max_file_size,omitempty"`
	MaxLineLength int    `json:"max_line_length,omitempty"`
}

// ParseCodebase reads the argument [NAME=]DIR into a valid Codebase. The folder need not exist.
// An argument that names a folder as it stands is that folder, even if it holds "=".
func ParseCodebase(arg string) (Codebase, error) {
	name, dir := splitName(arg)
	if info, err := os.Stat(arg); err == nil && info.IsDir() {
		name, dir = "", arg
	}
	if dir == "" {
		return Codebase{}, fmt.Errorf("%q names no folder; give DIR or NAME=DIR", arg)
	}
	dir, err := expandHome(dir, os.Getenv("HOME"))
	if err != nil {
		return Codebase{}, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return Codebase{}, fmt.Errorf("resolve %q: %w; give an absolute path", arg, err)
	}
	c := Codebase{Name: name, Path: dir}.named()
	return c, c.Validate()
}

func splitName(arg string) (name, dir string) {
	name, dir, found := strings.Cut(arg, "=")
	if !found || strings.Contains(name, "/") {
		return "", arg
	}
	return name, dir
}

// named gives c its folder's name unless it has one.
func (c Codebase) named() Codebase {
	if c.Name == "" {
		c.Name = strings.TrimSpace(filepath.Base(c.Path))
	}
	return c
}

// Validate returns the first fault in c, with its remedy. It does not look at the disk.
func (c Codebase) Validate() error {
	if !filepath.IsAbs(c.Path) {
		return fmt.Errorf("the path %q is not absolute; start it with / or ~/", c.Path)
	}
	if err := checkName(c.Name); err != nil {
		return fmt.Errorf("%.80q cannot name a codebase: %w; choose another name, as in NAME=DIR", c.Name, err)
	}
	if c.MaxFileSize < 0 || c.MaxLineLength < 0 {
		return fmt.Errorf("the codebase %q has a negative limit; give a number of bytes, or 0 for the default", c.Name)
	}
	return nil
}

// checkName accepts what survives as one segment of a URL's path, percent-encoded if need be.
func checkName(name string) error {
	switch {
	case name == "":
		return errors.New("it is empty")
	case strings.EqualFold(name, "all"):
		return errors.New("it stands for every codebase")
	case name == "." || name == ".." || strings.Contains(name, "/"):
		return errors.New("it reads as a path")
	case len(name) > maxName:
		return fmt.Errorf("it is longer than %d bytes", maxName)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("it holds a character that cannot be printed")
	case name != strings.TrimSpace(name):
		return errors.New("it starts or ends with a space")
	}
	return nil
}
