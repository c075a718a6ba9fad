package syntax

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/codenavi/codenavi/internal/facts"
	"github.com/codenavi/codenavi/internal/language"
	"github.com/codenavi/codenavi/internal/syntax/grammar"
)

var errNoGrammar = errors.New("the language has no grammar")

// A shelf is the run-time grammars that were on a path when the program started.
type shelf struct {
	path     grammar.Path
	grammars map[language.ID]*shelved
	dialects func() map[language.ID]*facts.Dialect
}

// A shelved grammar is one that loads at run time, or would but for a fault.
type shelved struct {
	*grammar.Grammar // nil if its files are at fault
	// digest sums up its files. It is 0 if they are at fault.
	digest     uint64
	extensions []string
	// fault says why it cannot be used. The first call asks a worker.
	fault func() error
}

// installed is process-wide, as the table of languages is.
var installed atomic.Pointer[shelf]

func current() *shelf {
	if installed.Load() == nil {
		installed.CompareAndSwap(nil, newShelf(nil))
	}
	return installed.Load()
}

// GrammarFolders returns where an installed program looks for grammars: in its cache folder, beside itself, and in the system's folder.
func GrammarFolders(cache string) []string {
	folders := []string{filepath.Join(cache, "grammars")}
	if program, err := os.Executable(); err == nil {
		folders = append(folders, filepath.Join(program, "../grammars"), filepath.Join(program, "../../lib/codenavi/grammars"))
	}
	return slices.Compact(append(folders, "/usr/lib/codenavi/grammars"))
}

// UseGrammars makes the grammars in some folders, and their languages, known to the whole process. The paths are absolute,
// and an earlier one wins. A program calls it as it starts, before it uses a Pool. Until then only built-in grammars are usable.
func UseGrammars(folders ...string) {
	s := newShelf(folders)
	extensions := map[language.ID][]string{}
	for id, g := range s.grammars {
		if checkName(id) == nil {
			extensions[id] = g.extensions
		}
	}
	language.Extend(extensions)
	installed.Store(s)
}

// GrammarFaults says why some grammars cannot be used, and how to mend them: those of the languages in use, and any whose
// folder is at fault. Unless a text of the language has been analysed, the first call for it may take a second.
func GrammarFaults(inUse map[language.ID]bool) []error { return current().faults(inUse) }

// VersionOf keys the stored outlines of one language. It changes with Version, and with the files of a run-time grammar.
func VersionOf(id language.ID) int {
	if g := current().grammars[id]; g != nil {
		return Version + int(g.digest>>2)
	}
	return Version
}

// VersionOfAll changes whenever VersionOf does for some language, or the language of some path does.
func VersionOfAll() uint64 {
	s, sum := current(), uint64(Version)
	for id, g := range s.grammars {
		sum += xxhash.Sum64(fmt.Appendln(nil, id, g.digest, g.extensions))
	}
	return sum
}

func newShelf(path grammar.Path) *shelf {
	s := &shelf{path: path, grammars: map[language.ID]*shelved{}}
	s.dialects = sync.OnceValue(s.findDialects)
	for _, id := range path.Languages() {
		g, err := s.shelve(id)
		if err != nil {
			g = &shelved{fault: func() error { return s.explain(id, err) }}
		}
		g.extensions = path.Extensions(id)
		s.grammars[id] = g
	}
	return s
}

func (s *shelf) shelve(id language.ID) (*shelved, error) {
	if err := checkName(id); err != nil {
		return nil, err
	}
	g, err := s.path.Load(id)
	if err != nil {
		return nil, err
	}
	if len(g.Extensions) == 0 && !id.InTable() {
		return nil, errors.New(`its language.json names no "extensions"`)
	}
	digest, err := digestOf(g)
	return &shelved{Grammar: g, digest: digest, fault: sync.OnceValue(func() error { return s.try(id) })}, err
}

var languageName = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)

func checkName(id language.ID) error {
	switch {
	case id.HasSymbols() || id.IsDoc() || id == language.Unknown:
		return errors.New("that name is taken by a built-in language")
	case !languageName.MatchString(string(id)):
		return errors.New("the folder's name must be a lower-case letter, followed by such letters, digits, - or _")
	}
	return nil
}

func digestOf(g *grammar.Grammar) (uint64, error) {
	library, err := os.Open(g.Library)
	if err != nil {
		return 0, err
	}
	hash := xxhash.New()
	_, err = io.Copy(hash, io.MultiReader(strings.NewReader(g.Tables+g.Symbols+g.References), library))
	return hash.Sum64(), errors.Join(err, library.Close())
}

func (s *shelf) faults(inUse map[language.ID]bool) (faults []error) {
	for _, id := range slices.Sorted(maps.Keys(s.grammars)) {
		if g := s.grammars[id]; inUse[id] || g.Grammar == nil && s.path.Folder(id) != "" {
			if err := g.fault(); err != nil {
				faults = append(faults, err)
			}
		}
	}
	return faults
}

// usable returns nil if a grammar parses the language, errNoGrammar if none has all its files, and else the fault that a worker met.
func (s *shelf) usable(id language.ID) error {
	g := s.grammars[id]
	switch {
	case id.HasSymbols():
		return nil
	case g == nil || g.Grammar == nil:
		return errNoGrammar
	default:
		return g.fault()
	}
}

// try has a worker of its own load a grammar and compile its queries.
func (s *shelf) try(id language.ID) error {
	pool := newPoolOn(s, PoolOptions{Workers: 1})
	_, err := pool.parse(context.Background(), id, nil)
	if errors.Is(err, errNoWorker) {
		err = nil // no fault of the grammar's: each analysis reports it, and is repeated
	}
	if err = errors.Join(err, pool.Close()); err != nil {
		return s.explain(id, err)
	}
	return nil
}

// explain adds to a fault what it costs, and its remedy.
func (s *shelf) explain(id language.ID, fault error) error {
	folder := s.path.Folder(id)
	if folder == "" {
		return fmt.Errorf("the grammar of %s is not installed, so its files have no call graph\n"+
			"Run make build, or put its %s/parser.so in one of %s. Then restart codenavid", id, id, strings.Join(s.path, ", "))
	}
	return fmt.Errorf("the grammar of %s cannot be used: %w\nMend or remove %s, and restart codenavid", id, fault, folder)
}
