package resolve

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/codenavi/codenavi/internal/index"
)

// decodeJSON allows comments and trailing commas. What does not parse, or has the wrong type, is left unset.
func decodeJSON(f *index.File, into any) {
	if standard, err := hujson.Standardize(f.Text.Append(nil)); err == nil {
		_ = json.Unmarshal(standard, into)
	}
}

// leaves returns the strings in a JSON value, which for an object are in the order of its keys.
func leaves(raw json.RawMessage) (found []string) {
	var (
		one    string
		list   []json.RawMessage
		object map[string]json.RawMessage
	)
	if json.Unmarshal(raw, &one) == nil {
		return []string{one}
	} else if json.Unmarshal(raw, &list) != nil && json.Unmarshal(raw, &object) == nil {
		for _, key := range slices.Sorted(maps.Keys(object)) {
			list = append(list, object[key])
		}
	}
	for _, item := range list {
		found = append(found, leaves(item)...)
	}
	return found
}

// mapped returns what the best of some patterns, which may have one *, makes of a text.
func mapped(patterns map[string]json.RawMessage, text string) []string {
	if exact, ok := patterns[text]; ok {
		return leaves(exact)
	}
	var targets []string
	longest := -1
	for _, pattern := range slices.Sorted(maps.Keys(patterns)) {
		before, after, wild := strings.Cut(pattern, "*")
		middle, starts := strings.CutPrefix(text, before)
		if middle, ends := strings.CutSuffix(middle, after); wild && starts && ends && len(before) > longest {
			longest, targets = len(before), leaves(patterns[pattern])
			for i := range targets {
				targets[i] = strings.ReplaceAll(targets[i], "*", middle)
			}
		}
	}
	return targets
}

// A tsconfig is what a tsconfig.json, with those that it extends, says of imports.
type tsconfig struct {
	baseURL, pathsDir string
	paths             map[string]json.RawMessage
}

func (c tsconfig) targets(text string) []string {
	targets := mapped(c.paths, text)
	for i := range targets {
		targets[i] = path.Join(cmp.Or(c.baseURL, c.pathsDir), targets[i])
	}
	if c.baseURL != "" {
		targets = append(targets, path.Join(c.baseURL, text))
	}
	return targets
}

// configsFor returns the configurations of a folder and of those above it, the nearest first.
func (l *nodeLayout) configsFor(dir string) []tsconfig {
	configs, known := l.configs[dir]
	if !known {
		for _, name := range []string{"tsconfig.json", "tsconfig.app.json", "tsconfig.base.json", "jsconfig.json"} {
			if f := l.snapshot.File(path.Join(dir, name)); f != nil {
				var c tsconfig
				l.readConfig(&c, f, map[*index.File]bool{})
				configs = append(configs, c)
			}
		}
		if dir != "." {
			configs = append(configs, l.configsFor(path.Dir(dir))...)
		}
		l.configs[dir] = configs
	}
	return configs
}

func (l *nodeLayout) readConfig(c *tsconfig, f *index.File, seen map[*index.File]bool) {
	var written struct {
		Extends json.RawMessage `json:"extends"`
		Options struct {
			BaseURL *string                    `json:"baseUrl"`
			Paths   map[string]json.RawMessage `json:"paths"`
		} `json:"compilerOptions"`
	}
	decodeJSON(f, &written)
	seen[f] = true
	dir := path.Dir(f.Path)
	for _, name := range leaves(written.Extends) {
		if base := l.firstFile(path.Join(dir, name), path.Join(dir, name+".json")); base != nil && !seen[base] {
			l.readConfig(c, base, seen)
		}
	}
	if written.Options.BaseURL != nil {
		c.baseURL = path.Join(dir, *written.Options.BaseURL)
	}
	if written.Options.Paths != nil {
		c.paths, c.pathsDir = written.Options.Paths, dir
	}
}

// A manifest is a package.json.
type manifest struct {
	Name    string                     `json:"name"`
	Source  string                     `json:"source"`
	Module  string                     `json:"module"`
	Main    string                     `json:"main"`
	Exports json.RawMessage            `json:"exports"`
	Imports map[string]json.RawMessage `json:"imports"`
}

// inPackage returns the file that an import names in one of the codebase's own packages, or nil.
func (l *nodeLayout) inPackage(dir, text string) *index.File {
	for at := dir; strings.HasPrefix(text, "#"); at = path.Dir(at) {
		if f := l.snapshot.File(path.Join(at, "package.json")); f != nil {
			var m manifest
			decodeJSON(f, &m)
			return l.firstSource(at, mapped(m.Imports, text))
		} else if at == "." {
			return nil
		}
	}
	if l.packages == nil {
		l.packages = map[string][]*index.File{}
		for f := range l.snapshot.Called("package.json") {
			if name := packageName.FindSubmatch(f.Text.Append(nil)); name != nil && f.Role != index.Fixture {
				l.packages[string(name[1])] = append(l.packages[string(name[1])], f)
			}
		}
	}
	for name := text; name != "." && name != "/"; name = path.Dir(name) {
		if f := nearestFile(dir+"/", slices.Clone(l.packages[name])); f != nil {
			return l.entry(f, "."+text[min(len(name), len(text)):])
		}
	}
	return nil
}

// packageName saves parsing every package.json of a large workspace. The package's own name is the first, by npm's habit.
var packageName = regexp.MustCompile(`"name"\s*:\s*"([^"]+)"`)

// entry returns the file that a package gives for a subpath, which is "." for the package itself, or nil.
func (l *nodeLayout) entry(f *index.File, subpath string) *index.File {
	var m manifest
	decodeJSON(f, &m)
	var bySubpath map[string]json.RawMessage
	_ = json.Unmarshal(m.Exports, &bySubpath) // it may as well be a string
	targets := mapped(bySubpath, subpath)
	if subpath == "." {
		if len(targets) == 0 {
			targets = leaves(m.Exports)
		}
		targets = append(targets, m.Source, m.Module, m.Main)
	}
	return l.firstSource(path.Dir(f.Path), append(targets, subpath, path.Join("src", subpath)))
}

// builtPath matches the path of a compiled file, whose middle is likely to be that of its source.
var builtPath = regexp.MustCompile(`^(?:\./)?(?:dist|build|lib|out)/(?:(?:esm?|cjs|types|src)/)?(.*?)(?:\.d)?(?:\.[cm]?[jt]s)?$`)

func (l *nodeLayout) firstSource(dir string, targets []string) *index.File {
	var sources []string
	for _, target := range targets {
		if m := builtPath.FindStringSubmatch(target); m != nil {
			sources = append(sources, "src/"+m[1])
		}
	}
	for _, target := range slices.Concat(sources, targets) {
		if target == "" {
			continue
		}
		name := path.Join(dir, target)
		if f := cmp.Or(l.file(name), l.file(path.Join(name, "index"))); f != nil {
			return f
		}
	}
	return nil
}
