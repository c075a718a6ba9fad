package config

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/tailscale/hujson"
)

const codebasesKey = "codebases"

// list returns the file's array of codebases. If there is none, it is empty and not part of the file.
func (f *file) list() (*hujson.Array, error) {
	v := f.root.Find("/" + codebasesKey)
	if v == nil || v.Value.Kind() == 'n' {
		return &hujson.Array{}, nil
	}
	list, ok := v.Value.(*hujson.Array)
	if !ok {
		return nil, f.errorAt(*v, `%s: give an array, such as [{"name": "app", "path": "~/src/app"}]`, codebasesKey)
	}
	return list, nil
}

// codebases returns one valid Codebase for each element of the list, in its order.
func (f *file) codebases(home string) ([]Codebase, error) {
	list, err := f.list()
	if err != nil {
		return nil, err
	}
	var all []Codebase
	for _, entry := range list.Elements {
		c, err := f.decodeCodebase(entry)
		if err != nil {
			return nil, err
		}
		if c.Path == "" {
			return nil, f.errorAt(entry, `this codebase has no folder; give its "path"`)
		}
		if c.Path, err = expandHome(c.Path, home); err != nil {
			return nil, f.errorAt(entry, "%w", err)
		}
		c.Path = filepath.Clean(c.Path)
		c = c.named()
		if err := c.Validate(); err != nil {
			return nil, f.errorAt(entry, "%w", err)
		}
		if i := indexOf(all, c.Name); i >= 0 {
			return nil, f.errorAt(entry, `%s is called %q already; give this codebase another "name"`, all[i].Path, c.Name)
		}
		all = append(all, c)
	}
	return all, nil
}

// decodeCodebase reads an object, or a string of the form [NAME=]DIR.
func (f *file) decodeCodebase(entry hujson.Value) (c Codebase, err error) {
	if literal, ok := entry.Value.(hujson.Literal); ok && literal.Kind() == '"' {
		c.Name, c.Path = splitName(literal.String())
		return c, nil
	}
	fields := []struct {
		name, want string
		into       any
	}{
		{"name", "a string", &c.Name},
		{"path", "a string", &c.Path},
		{"exclude", `an array of patterns, such as ["build/"]`, &c.Exclude},
		{"encoding", "a string", &c.Encoding},
		{"max_file_size", "a whole number of bytes", &c.MaxFileSize},
		{"max_line_length", "a whole number of bytes", &c.MaxLineLength},
	}
	var names []string
	for _, field := range fields {
		names = append(names, field.name)
	}
	members, err := f.members(entry, names)
	if err != nil {
		return Codebase{}, err
	}
	for _, field := range fields {
		v, ok := members[field.name]
		if !ok {
			continue
		}
		plain := v.Clone()
		plain.Standardize()
		if json.Unmarshal(plain.Pack(), field.into) != nil {
			return Codebase{}, f.errorAt(v, "%s: give %s", field.name, field.want)
		}
	}
	return c, nil
}

func indexOf(all []Codebase, name string) int {
	return slices.IndexFunc(all, func(c Codebase) bool { return c.Name == name })
}
