// Package grammarbuild makes the shared libraries of the grammars that ship with CodeNavi, from their makers'
// packages. It serves `make build` and the tests. The daemon never downloads or compiles a grammar.
package grammarbuild

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/codenavi/codenavi/internal/download"
)

// The files in a built language's folder.
const (
	library = "parser.so"
	licence = "LICENSE"
)

// flags compile a grammar. -O1 takes a tenth longer than -O0, since nearly all of the source is tables.
// Some scanners cast between array types, which strict aliasing would miscompile.
var flags = []string{"-shared", "-fPIC", "-O1", "-fno-strict-aliasing", "-std=gnu11", "-w", "-s", "-Isrc"}

// Options say where grammars come from and go. An empty address or compiler means the default.
type Options struct {
	// Cache is CodeNavi's cache folder.
	Cache string
	// NPMRegistry and PackageIndex are the addresses of the npm registry and of a simple index of Python packages.
	NPMRegistry, PackageIndex string
	// Compiler is the C compiler's command, with any arguments.
	Compiler string
	// Log hears of each grammar that is not in the cache yet.
	Log io.Writer
}

// FromEnvironment returns the options that the variables of XDG, npm, pip and make give.
func FromEnvironment() (Options, error) {
	cache, err := os.UserCacheDir()
	return Options{
		Cache:        filepath.Join(cache, "codenavi"),
		NPMRegistry:  cmp.Or(os.Getenv("npm_config_registry"), os.Getenv("NPM_CONFIG_REGISTRY")),
		PackageIndex: cmp.Or(os.Getenv("CODENAVI_PACKAGE_INDEX"), os.Getenv("PIP_INDEX_URL")),
		Compiler:     os.Getenv("CC"),
		Log:          os.Stderr,
	}, err
}

// Build makes the grammars that the cache lacks, and returns the folder that has a folder for each language.
// One that fails does not stop the others, and the error names each that is missing.
func Build(ctx context.Context, opts Options) (string, error) { return build(ctx, opts, pins) }

func build(ctx context.Context, opts Options, pins []pin) (string, error) {
	recipe := sha256.Sum256(fmt.Appendln(nil, pins, flags, runtime.GOARCH))
	dir := filepath.Join(opts.Cache, "grammar-builds", fmt.Sprintf("%x", recipe[:6]))

	failures := make([]error, len(pins))
	var group errgroup.Group
	const mostCompilers = 4 // each takes some hundreds of megabytes
	group.SetLimit(min(runtime.GOMAXPROCS(0), mostCompilers))
	for i, p := range pins {
		group.Go(func() error {
			folder := filepath.Join(dir, string(p.language))
			built := func() error {
				_, err := os.Stat(filepath.Join(folder, library))
				return err
			}
			if err := download.Ensure(ctx, folder, built, func() error { return p.make(ctx, opts, folder) }); err != nil {
				failures[i] = fmt.Errorf("%s: %w", p.language, err)
			}
			return nil
		})
	}
	return dir, errors.Join(group.Wait(), errors.Join(failures...))
}

// make puts the grammar's licence into folder, and then its library.
func (p pin) make(ctx context.Context, opts Options, folder string) (err error) {
	if _, err := fmt.Fprintf(opts.Log, "building the grammar of %s from %s %s\n", p.language, p.name, p.version); err != nil {
		return err
	}
	work := filepath.Join(folder, "work") // a fixed name, so that killed builds do not pile up
	defer func() { err = errors.Join(err, os.RemoveAll(work)) }()
	if err := p.fetch(ctx, opts, work); err != nil {
		return err
	}
	if err := compile(ctx, opts.Compiler, work); err != nil {
		return err
	}
	return copyGrammar(work, folder)
}

func compile(ctx context.Context, compiler, dir string) error {
	command := strings.Fields(cmp.Or(strings.TrimSpace(compiler), "cc"))
	sources := []string{"src/parser.c"}
	if _, err := os.Stat(filepath.Join(dir, "src/scanner.c")); err == nil {
		sources = append(sources, "src/scanner.c")
	}
	cmd := exec.CommandContext(ctx, command[0], slices.Concat(command[1:], flags, sources, []string{"-o", library})...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("compile with %s: %w\n%s", command[0], err, output)
	}
	return nil
}

// Install copies every grammar in the folder that Build returned to another folder.
func Install(built, to string) error {
	libraries, err := fs.Glob(os.DirFS(built), "*/"+library)
	for _, path := range libraries {
		folder := filepath.Dir(path)
		err = errors.Join(err, copyGrammar(filepath.Join(built, folder), filepath.Join(to, folder)))
	}
	return err
}

// copyGrammar replaces files and never rewrites them, since a running parser may have the library mapped.
func copyGrammar(from, to string) error {
	for _, name := range []string{licence, library} {
		f, err := os.Open(filepath.Join(from, name))
		if err != nil {
			return err
		}
		if err := errors.Join(download.Write(f, download.File{Path: filepath.Join(to, name), Limit: largestFile}), f.Close()); err != nil {
			return err
		}
	}
	return nil
}
