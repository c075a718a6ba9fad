package resolve

import (
	"path"
	"strings"

	"github.com/codenavi/codenavi/internal/facts"
	"github.com/codenavi/codenavi/internal/index"
)

// A nodeLayout finds modules as bundlers and the TypeScript compiler do, but prefers a package's sources to what is built from them.
type nodeLayout struct {
	*Resolver
	found    map[nodeImport]*index.File
	configs  map[string][]tsconfig // by folder
	packages map[string][]*index.File
}

type nodeImport struct{ dir, text string }

func newNodeLayout(r *Resolver) *nodeLayout {
	return &nodeLayout{Resolver: r, found: map[nodeImport]*index.File{}, configs: map[string][]tsconfig{}}
}

// ambient lets scripts, which neither import nor export, see each other's names. Declaration files are such scripts.
func (l *nodeLayout) ambient(from *unit, name string) value {
	shares := func(f *index.File) bool {
		return (strings.HasSuffix(f.Path, ".d.ts") || l.isScript(from.file) && f.Role == from.file.Role) && l.isScript(f)
	}
	if global := l.globals(from, name, shares); len(global) > 0 {
		return global
	}
	return from.outside(name)
}

func (l *nodeLayout) isScript(f *index.File) bool {
	known := l.Facts(f)
	for _, c := range known.Clauses {
		if c.Kind == facts.Export || c.Kind == facts.ExportAll || c.Kind == facts.ImportPackage {
			return false
		}
	}
	return true
}

func (l *nodeLayout) module(from *unit, _ int32, text string) value {
	key := nodeImport{path.Dir(from.file.Path), text}
	f, known := l.found[key]
	if !known {
		f = l.find(key.dir, text)
		l.found[key] = f
	}
	switch {
	case f != nil && l.sameFamily(from, f):
		return l.moduleOf(f)
	case f == nil && (strings.HasPrefix(text, ".") || strings.HasPrefix(text, "@/") || strings.HasPrefix(text, "~")):
		return nil // the codebase's own, but not to be found
	}
	return from.outside("")
}

func (l *nodeLayout) find(dir, text string) *index.File {
	text, _, _ = strings.Cut(text, "?")
	if text == "." || text == ".." || strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../") {
		return l.fileOrFolder(path.Join(dir, text))
	}
	for _, config := range l.configsFor(dir) {
		for _, target := range config.targets(text) {
			if f := l.fileOrFolder(target); f != nil {
				return f
			}
		}
	}
	return l.inPackage(dir, text)
}

var (
	scriptExtensions = []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue", ".svelte"}
	// sourceExtensions gives what a file that an import names may have been compiled from.
	sourceExtensions = map[string][]string{".js": {".ts", ".tsx"}, ".jsx": {".tsx"}, ".mjs": {".mts", ".ts"}, ".cjs": {".cts", ".ts"}}
)

func (l *nodeLayout) file(name string) *index.File {
	ext := path.Ext(name)
	var candidates []string
	for _, source := range sourceExtensions[ext] {
		candidates = append(candidates, strings.TrimSuffix(name, ext)+source)
	}
	if ext != "" {
		candidates = append(candidates, name)
	}
	for _, added := range scriptExtensions {
		candidates = append(candidates, name+added)
	}
	return l.firstFile(append(candidates, strings.TrimSuffix(name, ext)+".d.ts")...)
}

func (l *nodeLayout) fileOrFolder(name string) *index.File {
	if f := l.file(name); f != nil {
		return f
	} else if manifest := l.snapshot.File(path.Join(name, "package.json")); manifest != nil {
		return l.entry(manifest, ".")
	}
	return l.file(path.Join(name, "index"))
}
