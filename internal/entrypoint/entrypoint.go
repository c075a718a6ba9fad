// Package entrypoint finds where the programs of a codebase start, and the files that configure them.
package entrypoint

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/internal/api"
	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/language"
	"github.com/codenavi/codenavi/internal/outline"
)

// The kinds of entry point, in the order in which they are listed.
const (
	virtualHost     = "virtual host"
	frontController = "front controller"
	command         = "command"
	mainFile        = "main"
	library         = "library"
	scriptFolder    = "scripts"
)

var (
	kindOrder     = []string{virtualHost, frontController, command, mainFile, library, scriptFolder}
	mainNames     = []string{"main", "__main__"}
	scriptFolders = []string{"bin", "script", "scripts", "cron"}
	// webRoots are the folders from which an index.php takes a site's requests.
	webRoots         = []string{".", "public", "public_html", "web", "webroot", "www", "htdocs", "html"}
	frontControllers = []string{"manage.py", "wsgi.py", "asgi.py", "config.ru"}
)

// Find returns the entry points in a snapshot's source files, by kind and then the shallowest first. It is never nil.
func Find(snapshot *index.Snapshot) []api.EntryPoint {
	found, scripts := []api.EntryPoint{}, map[string]int{}
	for f := range snapshot.Files("") {
		dir, name := path.Dir(f.Path), path.Base(f.Path)
		switch {
		case f.Role != index.Source:
		case isServerConfig(f):
			found = append(found, virtualHosts(f)...)
		case name == "index.php" && slices.Contains(webRoots, path.Base(dir)), slices.Contains(frontControllers, name):
			found = append(found, api.EntryPoint{FilePath: f.Path, Kind: frontController})
		case name == "package.json":
			found = append(found, npmCommands(f)...)
		case name == "pyproject.toml":
			found = append(found, pythonCommands(f)...)
		case slices.Contains(scriptFolders, path.Base(dir)):
			scripts[dir]++
		case hasMain(f):
			found = append(found, api.EntryPoint{FilePath: f.Path, Kind: mainFile})
		case isLibraryRoot(snapshot, f.Path):
			found = append(found, api.EntryPoint{FilePath: f.Path, Kind: library})
		}
	}
	for dir, n := range scripts {
		found = append(found, api.EntryPoint{FilePath: dir + "/", Kind: scriptFolder, Detail: fmt.Sprintf("%d file(s)", n)})
	}
	slices.SortFunc(found, func(a, b api.EntryPoint) int {
		return cmp.Or(slices.Index(kindOrder, a.Kind)-slices.Index(kindOrder, b.Kind), cmp.Compare(obscurity(a.FilePath), obscurity(b.FilePath)),
			strings.Compare(a.FilePath, b.FilePath), strings.Compare(a.Detail, b.Detail))
	})
	return found
}

// obscurity is low for a shallow file that is named as a program's start is.
func obscurity(filePath string) int {
	depth := strings.Count(filePath, "/")
	if namedMain(filePath) {
		return depth
	}
	return depth + 2
}

func namedMain(filePath string) bool {
	return slices.Contains(mainNames, strings.ToLower(strings.TrimSuffix(path.Base(filePath), path.Ext(filePath))))
}

// notPrograms are languages in which a file called main is only the chief one of its kind.
var notPrograms = []language.ID{
	language.Unknown, "css", "csv", "html", "ini", "json", "latex", "smarty", "template", "toml", "xml", "yaml",
}

func hasMain(f *index.File) bool {
	if namedMain(f.Path) {
		return !slices.Contains(notPrograms, f.Language)
	}
	return slices.ContainsFunc(f.Outline.Symbols, func(s outline.Symbol) bool {
		if f.Language == "csharp" {
			return s.Name == "Main" && s.Kind.IsCallable()
		}
		return s.Name == "main" && (s.Kind == outline.Function || s.Kind == outline.Method && f.Language == language.Java)
	})
}
