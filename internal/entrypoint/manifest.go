package entrypoint

import (
	"encoding/json"
	"path"
	"regexp"
	"strings"

	"github.com/codenavi/codenavi/internal/api"
	"github.com/codenavi/codenavi/internal/index"
)

// libraryRoots gives, for the name of a file that a package's users import by default, the name of the package's manifest.
var libraryRoots = map[string]string{
	"index.js": "package.json", "index.mjs": "package.json", "index.cjs": "package.json", "index.ts": "package.json", "lib.rs": "Cargo.toml",
}

// isLibraryRoot reports whether a file has such a name, and lies beside the manifest or in the src folder beside it.
func isLibraryRoot(snapshot *index.Snapshot, filePath string) bool {
	manifest, ok := libraryRoots[path.Base(filePath)]
	if !ok {
		return false
	}
	dir := path.Dir(filePath)
	if path.Base(dir) == "src" {
		dir = path.Dir(dir)
	}
	return snapshot.File(path.Join(dir, manifest)) != nil
}

// npmCommands returns the commands that a package.json installs. One that does not parse has none.
func npmCommands(f *index.File) []api.EntryPoint {
	var manifest struct {
		Name string
		Bin  json.RawMessage // a path, or a path for each name
	}
	if json.Unmarshal(f.Text.Append(nil), &manifest) != nil {
		return nil
	}
	var (
		only    string
		targets map[string]string
	)
	if json.Unmarshal(manifest.Bin, &only) == nil && only != "" {
		targets = map[string]string{path.Base(manifest.Name): only}
	} else if json.Unmarshal(manifest.Bin, &targets) != nil {
		return nil
	}
	var found []api.EntryPoint
	for name, target := range targets {
		found = append(found, api.EntryPoint{FilePath: f.Path, Kind: command, Detail: name + " → " + target})
	}
	return found
}

var (
	scriptsTable = regexp.MustCompile(`^\[(project\.(gui-)?scripts|tool\.poetry\.scripts)\]`)
	scriptLine   = regexp.MustCompile(`^["']?([\w.-]+)["']?\s*=\s*["']([^"']+)["']`)
)

// pythonCommands returns the commands that a pyproject.toml installs.
func pythonCommands(f *index.File) []api.EntryPoint {
	var found []api.EntryPoint
	inScripts := false
	for line := range strings.Lines(string(f.Text.Append(nil))) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			inScripts = scriptsTable.MatchString(line)
		} else if match := scriptLine.FindStringSubmatch(line); inScripts && match != nil {
			found = append(found, api.EntryPoint{FilePath: f.Path, Kind: command, Detail: match[1] + " → " + match[2]})
		}
	}
	return found
}
