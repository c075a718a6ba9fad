package notebook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/codenavi/codenavi/internal/language"
)

// A document is what matters of a notebook.
type document struct {
	cells  []cell // those that are not blank
	kernel language.ID
}

type cell struct {
	kind   string
	source []byte
	// places has, for each line of source, the line of the file where it starts.
	places []int
}

type metadata struct {
	KernelSpec   struct{ Language string } `json:"kernelspec"`
	LanguageInfo struct{ Name string }     `json:"language_info"`
}

// A decoder reads valid JSON token by token, to learn on which line each is.
type decoder struct {
	*json.Decoder
	data    []byte
	counted int64 // how much of data is counted in line
	line    int
}

func decode(data []byte) (document, error) {
	if err := validate(data); err != nil {
		return document{}, err
	}
	var doc document
	var meta metadata
	hasCells := false
	d := decoder{Decoder: json.NewDecoder(bytes.NewReader(data)), data: data, line: 1}
	err := d.members(func(key string) error {
		switch key {
		case "metadata":
			return d.Decode(&meta)
		case "cells":
			hasCells = true
			return d.within('[', "a list of cells", func() error {
				c, err := d.cell()
				if len(bytes.TrimSpace(c.source)) > 0 {
					doc.cells = append(doc.cells, c)
				}
				return err
			})
		}
		return d.Decode(new(json.RawMessage))
	})
	if err != nil {
		return doc, &FormatError{fmt.Sprintf("not a notebook of nbformat 4 (line %d: %v)", d.place(), err), "correct it, or save it from Jupyter"}
	} else if !hasCells {
		return doc, &FormatError{`not a notebook of nbformat 4 (it has no "cells")`, "save it from Jupyter to convert it"}
	}
	doc.kernel = language.Named(cmp.Or(meta.KernelSpec.Language, meta.LanguageInfo.Name, "python"))
	return doc, nil
}

func validate(data []byte) error {
	lineAt := func(offset int) int { return bytes.Count(data[:offset], []byte("\n")) + 1 }
	if !utf8.Valid(data) {
		offset := bytes.IndexByte(bytes.ToValidUTF8(data, []byte{0}), 0)
		return &FormatError{fmt.Sprintf("not valid UTF-8 (line %d)", lineAt(offset)), "save it as UTF-8"}
	}
	err, invalid := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage)))
	if !invalid {
		return nil
	}
	offset := max(int(err.Offset)-1, 0)
	if bytes.HasPrefix(data[offset:], []byte("<<<<<<<")) {
		return &FormatError{fmt.Sprintf("not valid JSON (line %d: a merge conflict)", lineAt(offset)), "resolve the conflict"}
	}
	return &FormatError{fmt.Sprintf("not valid JSON (line %d: %v)", lineAt(offset), err), "correct it, or restore an earlier version"}
}

func (d *decoder) cell() (cell, error) {
	var c cell
	err := d.members(func(key string) error {
		switch key {
		case "cell_type":
			return d.Decode(&c.kind)
		case "source":
			return d.source(&c)
		}
		return d.Decode(new(json.RawMessage))
	})
	return c, err
}

// source reads a string, or a list of strings that are to be joined.
func (d *decoder) source(c *cell) error {
	piece := func() error {
		var text string
		if err := d.Decode(&text); err != nil {
			return err
		}
		for line := range strings.Lines(text) {
			if len(c.source) == 0 || c.source[len(c.source)-1] == '\n' {
				c.places = append(c.places, d.place())
			}
			c.source = append(c.source, line...)
		}
		return nil
	}
	if value := bytes.TrimLeft(d.data[d.InputOffset():], ": \t\r\n"); value[0] == '[' {
		return d.within('[', "a list of lines", piece)
	}
	return piece()
}

// members calls read for each key of an object, to read its value.
func (d *decoder) members(read func(key string) error) error {
	return d.within('{', "an object", func() error {
		token, err := d.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		return read(key)
	})
}

// within calls read until the array or object that comes next has ended.
func (d *decoder) within(open json.Delim, wanted string, read func() error) error {
	if token, err := d.Token(); err != nil || token != open {
		return cmp.Or(err, fmt.Errorf("expected %s", wanted))
	}
	for d.More() {
		if err := read(); err != nil {
			return err
		}
	}
	_, err := d.Token()
	return err
}

// place returns the line of the last token.
func (d *decoder) place() int {
	d.line += bytes.Count(d.data[d.counted:d.InputOffset()], []byte("\n"))
	d.counted = d.InputOffset()
	return d.line
}
