package resolve

import (
	"path"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/outline"
)

// A pythonLayout finds modules as an interpreter would whose path has the importer's project, and then every other in the codebase.
type pythonLayout struct {
	*Resolver
	tops map[pythonTop]value
}

type pythonTop struct{ dir, name string }

func newPythonLayout(r *Resolver) *pythonLayout { return &pythonLayout{r, map[pythonTop]value{}} }

// fixtures is the text of an import that stands for the pytest fixtures which a file can use.
const fixtures = "<fixtures>"

func (l *pythonLayout) ambient(from *unit, name string) value {
	if v := l.imported(from, outline.None, name); v != nil {
		return v
	}
	return from.outside(name)
}

func (l *pythonLayout) module(from *unit, _ int32, text string) value {
	dir := path.Dir(from.file.Path)
	if text == fixtures {
		return fixtureScope{l, from}
	}
	dotted := strings.TrimLeft(text, ".")
	parts := strings.FieldsFunc(dotted, func(r rune) bool { return r == '.' })
	var v value
	if up := len(text) - len(dotted); up > 0 {
		dir = path.Join(dir, strings.Repeat("../", up-1))
		if v = l.moduleOf(l.initOf(dir)); v == nil {
			v = pythonFolder{l, dir}
		}
	} else if len(parts) > 0 {
		v = l.top(from, dir, parts[0])
		// log/log.py does not hide log/ from the files beside it, where that folder has no __init__.py.
		if m, ok := v.(*module); ok && len(parts) > 1 && path.Base(dir) == parts[0] && path.Dir(m.file.Path) == dir {
			v = pythonFolder{l, dir}
		}
		parts = parts[1:]
	}
	for _, part := range parts {
		// A submodule comes before a name that its package defines.
		if m, ok := v.(*module); ok {
			if inner := l.submodule(m, part); inner != nil {
				v = inner
				continue
			}
		}
		v = l.member(v, part)
	}
	return v
}

func (l *pythonLayout) initOf(dir string) *index.File {
	return l.firstFile(path.Join(dir, "__init__.py"), path.Join(dir, "__init__.pyi"))
}

// at returns the module or the regular package of a name in a folder, or nil.
func (l *pythonLayout) at(dir, name string) value {
	base := path.Join(dir, name)
	return l.moduleOf(l.firstFile(base+"/__init__.py", base+".py", base+"/__init__.pyi", base+".pyi"))
}

// folderAt returns a package with no __init__.py, or nil.
func (l *pythonLayout) folderAt(dir, name string) value {
	for f := range l.snapshot.Files(path.Join(dir, name) + "/") {
		if path.Ext(f.Path) == ".py" {
			return pythonFolder{l, path.Join(dir, name)}
		}
	}
	return nil
}

// top returns the top-level module of a name, for a file in a folder.
func (l *pythonLayout) top(from *unit, dir, name string) value {
	v, known := l.tops[pythonTop{dir, name}]
	if !known {
		if v = l.findTop(dir, name); v == nil {
			v = from.outside(name)
		}
		l.tops[pythonTop{dir, name}] = v
	}
	return v
}

func (l *pythonLayout) findTop(dir, name string) value {
	var roots []string
	for at := dir; ; at = path.Dir(at) {
		if l.initOf(at) == nil {
			roots = append(roots, at, path.Join(at, "src"), path.Join(at, "lib"))
		}
		if at == "." {
			break
		}
	}
	for _, root := range roots {
		if v := l.at(root, name); v != nil {
			return v
		}
	}
	others := slices.DeleteFunc(slices.Collect(l.snapshot.Called("__init__.py")), func(f *index.File) bool {
		pkg := path.Dir(f.Path)
		return path.Base(pkg) != name || l.initOf(path.Dir(pkg)) != nil || f.Role == index.Fixture
	})
	if f := nearestFile(dir+"/", others); f != nil {
		return l.moduleOf(f)
	}
	for _, root := range roots {
		if v := l.folderAt(root, name); v != nil {
			return v
		}
	}
	return nil
}

func (l *pythonLayout) submodule(of *module, name string) value {
	if !strings.HasPrefix(path.Base(of.file.Path), "__init__.") {
		return nil
	}
	return pythonFolder{l, path.Dir(of.file.Path)}.member(name)
}

// A pythonFolder is a package that has only submodules.
type pythonFolder struct {
	layout *pythonLayout
	dir    string
}

func (p pythonFolder) member(name string) value {
	if v := p.layout.at(p.dir, name); v != nil {
		return v
	}
	return p.layout.folderAt(p.dir, name)
}

// A fixtureScope has the functions of a test file, and those of each conftest.py above it.
type fixtureScope struct {
	layout *pythonLayout
	from   *unit
}

func (s fixtureScope) member(name string) value {
	if own := s.from.children(outline.None, name).callables(); len(own) > 0 {
		return own
	}
	for dir := path.Dir(s.from.file.Path); ; dir = path.Dir(dir) {
		if v := s.layout.member(s.layout.moduleOf(s.layout.snapshot.File(path.Join(dir, "conftest.py"))), name); v != nil || dir == "." {
			return v
		}
	}
}
