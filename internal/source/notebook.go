package source

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/codenavi/codenavi/internal/source/notebook"
)

// MaxNotebookSize is the size in bytes above which a notebook is skipped, unless Options.MaxFileSize is higher.
// It bounds the time spent on reading past outputs; MaxFileSize bounds the rest of the notebook, and so the memory.
const MaxNotebookSize = 256 << 20

func isNotebook(name string) bool { return strings.EqualFold(path.Ext(name), ".ipynb") }

// readNotebook gives the text of a notebook's cells, or, if the file is no notebook, treats it as any other and says why.
func (t *Tree) readNotebook(opened *os.File, name string, size int64) (File, error) {
	// A notebook is in UTF-8, whatever the codebase's other files are in.
	content := transform.NewReader(io.NewSectionReader(opened, 0, size), unicode.BOMOverride(transform.Nop))
	text, moved, err := notebook.Read(content, t.opts.MaxFileSize)
	if fault, ok := errors.AsType[*notebook.FormatError](err); ok {
		return t.readBrokenNotebook(opened, name, size, fault)
	}
	switch {
	case errors.Is(err, notebook.ErrTooLarge):
		return File{Skip: Skip{TooLarge, tooLarge(t.opts.MaxFileSize).Detail + ", even without its outputs"}}, nil
	case err != nil:
		return File{}, err
	case isMinified(text, t.opts.MaxLineLength):
		return File{Skip: t.longLines()}, nil
	case moved > 0:
		return File{Text: text, Warning: fmt.Sprintf("from line %d, line numbers may differ from those of the JSON file, "+
			"which has several lines of source on one; save it from Jupyter to make them agree", moved)}, nil
	}
	return File{Text: text}, nil
}

func (t *Tree) readBrokenNotebook(opened *os.File, name string, size int64, fault *notebook.FormatError) (file File, err error) {
	if size > t.opts.MaxFileSize {
		file.Skip = tooLarge(t.opts.MaxFileSize)
	} else if file, err = t.readText(opened, name, size); err != nil {
		return file, err
	}
	if file.Skip.Skipped() {
		file.Skip.Detail = fmt.Sprintf("%s, and as plain text: %s; %s", fault.Cause, file.Skip.Detail, fault.Remedy)
	} else {
		file.Warning = fmt.Sprintf("%s, so it is read as plain text and not by cell; %s", fault.Cause, fault.Remedy)
	}
	return file, nil
}
