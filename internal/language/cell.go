package language

import (
	"bytes"
	"strings"
)

// The text of a notebook is its cells, each below a line that names its language.
const (
	cellHeaderStart = "# %% ["
	cellHeaderEnd   = "]"
)

// CellHeader returns the line that opens a notebook's cell in this language.
func (id ID) CellHeader() string { return cellHeaderStart + string(id) + cellHeaderEnd }

// OfCellHeader returns the language whose CellHeader is line, if there is one.
func OfCellHeader(line []byte) (ID, bool) {
	name, started := bytes.CutPrefix(line, []byte(cellHeaderStart))
	name, ended := bytes.CutSuffix(name, []byte(cellHeaderEnd))
	if !started || !ended {
		return Unknown, false
	}
	id := ID(name)
	_, known := byID[id]
	return id, known || id == Unknown
}

// Named returns the language that a kernel or a script's attribute means by name, such as "ts", "R" or "C++17", or Unknown.
func Named(name string) ID {
	name = strings.ToLower(strings.TrimSpace(name))
	if id, ok := byUserName[name]; ok {
		return id
	}
	if id, ok := byUserName[strings.TrimRight(name, "0123456789. ")]; ok {
		return id
	}
	return Unknown
}
