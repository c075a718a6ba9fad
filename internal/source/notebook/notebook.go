// Package notebook gives the text of a Jupyter notebook: the source of its cells, without outputs or metadata.
//
// Each line of source has the number that it has in the JSON file, and the lines between cells are blank.
// The line above a cell is its [language.ID.CellHeader].
package notebook

import (
	"bytes"
	"errors"
	"io"

	"github.com/codenavi/codenavi/internal/language"
)

// ErrTooLarge means that a notebook is over the limit even without its outputs.
var ErrTooLarge = errors.New("the notebook's cells are over the limit")

// A FormatError says why a file cannot be read as a notebook.
type FormatError struct{ Cause, Remedy string }

func (e *FormatError) Error() string { return e.Cause + "; " + e.Remedy }

// Read returns the text of the notebook in r, with secrets redacted. Its memory follows limit, which outputs do not count against.
//
// Where the file has several lines of source on one of its own, they move down, and push on what is in their way.
// The first line that has moved is then returned too; otherwise moved is 0.
func Read(r io.Reader, limit int64) (text []byte, moved int, err error) {
	data, err := strip(r, limit)
	if err != nil || len(bytes.TrimSpace(data)) == 0 { // editors open an empty file as a new notebook
		return []byte{}, 0, err
	}
	if !bytes.Contains(data, []byte("\n")) {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	doc, err := decode(data)
	if err != nil {
		return nil, 0, err
	}
	p := page{text: []byte{}}
	for _, c := range doc.cells {
		p.addCell(c, doc.languageOf(c))
	}
	return p.text, p.moved, nil
}

func (doc document) languageOf(c cell) language.ID {
	switch c.kind {
	case "code":
		return doc.kernel
	case "markdown":
		return language.Markdown
	}
	return language.Text
}

// A page is a text in the making.
type page struct {
	text  []byte
	lines int
	moved int
}

func (p *page) addCell(c cell, lang language.ID) {
	p.add([]byte(lang.CellHeader()), c.places[0]-1)
	places := c.places
	for line := range bytes.Lines(redactCell(bytes.ReplaceAll(c.source, []byte("\r\n"), []byte("\n")))) {
		line = bytes.TrimSuffix(line, []byte("\n"))
		if _, ok := language.OfCellHeader(line); ok {
			line = append(bytes.Clone(line), ' ') // so that it opens no cell
		}
		p.add(line, places[0])
		if p.lines != places[0] && p.moved == 0 {
			p.moved = p.lines
		}
		places = places[1:]
	}
}

// add writes line as the line of that number, or as the first free one after it.
func (p *page) add(line []byte, place int) {
	for p.lines++; p.lines < place; p.lines++ {
		p.text = append(p.text, '\n')
	}
	p.text = append(append(p.text, line...), '\n')
}
