package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"unicode/utf8"

	"github.com/tailscale/hujson"
)

const indent = "  "

// AddCodebase saves c in the settings file at path, in place of any codebase
// of the same name. The rest of the file stays as the user wrote it.
func AddCodebase(path string, c Codebase) error {
	if err := c.Validate(); err != nil {
		return err
	}
	if !utf8.ValidString(c.Path) {
		return fmt.Errorf("the path %q is not valid UTF-8, so JSON cannot hold it; rename the folder, or add a link to it", c.Path)
	}
	entry, err := encodeCodebase(c)
	if err != nil {
		return fmt.Errorf("encode the codebase %q: %w", c.Name, err)
	}
	return update(path, func(f *file) (bool, error) {
		list, i, err := f.find(c.Name)
		if err != nil {
			return false, err
		}
		if i >= 0 {
			list.Elements[i].Value = entry.Value
			return true, nil
		}
		entry.BeforeExtra = f.openLine(&list.AfterExtra, indent)
		list.Elements = append(list.Elements, entry)
		f.setList(list)
		return true, nil
	})
}

// RemoveCodebase takes a codebase out of the settings file at path, and reports whether it was there.
func RemoveCodebase(path, name string) (removed bool, err error) {
	// Look first, so that a file that needs no change need not be writable.
	f, err := readFile(path)
	if err != nil {
		return false, err
	}
	if _, i, err := f.find(name); err != nil || i < 0 {
		return false, err
	}
	err = update(path, func(f *file) (bool, error) {
		list, i, err := f.find(name)
		if removed = err == nil && i >= 0; removed {
			f.removeAt(list, i)
		}
		return removed, err
	})
	return removed && err == nil, err
}

// encodeCodebase lays c out on one line.
func encodeCodebase(c Codebase) (hujson.Value, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(c); err != nil {
		return hujson.Value{}, err
	}
	v, err := hujson.Parse(text.Bytes())
	if err != nil {
		return hujson.Value{}, err
	}
	v.Format()
	return hujson.Value{Value: v.Value}, nil
}

// find returns the list of codebases and the place in it of the one called name, or -1.
func (f *file) find(name string) (*hujson.Array, int, error) {
	all, err := f.codebases(os.Getenv("HOME"))
	if err != nil {
		return nil, -1, err
	}
	list, err := f.list()
	return list, indexOf(all, name), err
}

func (f *file) setList(list *hujson.Array) {
	if v := f.root.Find("/" + codebasesKey); v != nil {
		v.Value = list
	} else if root, ok := f.root.Value.(*hujson.Object); ok {
		root.Members = append(root.Members, hujson.ObjectMember{
			Name:  hujson.Value{BeforeExtra: f.openLine(&root.AfterExtra, ""), Value: hujson.String(codebasesKey)},
			Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: list},
		})
	}
}

// openLine makes room for a last item before a closing bracket that is
// indented by margin. It returns what goes before the item: the comments that
// stood before the bracket, in tail, and the start of a line.
func (f *file) openLine(tail *hujson.Extra, margin string) hujson.Extra {
	before := slices.Concat(trimEnd(*tail), []byte(f.newline()+margin+indent))
	*tail = hujson.Extra(f.newline() + margin)
	return before
}

// removeAt keeps the comments around the element, since they may be about its neighbours.
func (f *file) removeAt(list *hujson.Array, i int) {
	comments := trimEnd(slices.Concat(list.Elements[i].BeforeExtra, list.Elements[i].AfterExtra))
	list.Elements = slices.Delete(list.Elements, i, i+1)
	next := &list.AfterExtra
	if i < len(list.Elements) {
		next = &list.Elements[i].BeforeExtra
	}
	if len(comments) > 0 && !bytes.HasPrefix(*next, []byte(f.newline())) {
		comments = append(comments, f.newline()...)
	}
	*next = slices.Concat(comments, *next)
}

func trimEnd(extra []byte) []byte { return bytes.TrimRight(extra, " \t\r\n") }
