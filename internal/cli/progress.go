package cli

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

const eraseLine = "\r\x1b[K"

// A progressLine is one line of a terminal that is rewritten in place. Anywhere else it shows nothing.
type progressLine struct {
	terminal *os.File
	shown    string
}

func newProgressLine(w io.Writer) *progressLine {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		return &progressLine{terminal: file}
	}
	return &progressLine{}
}

func (l *progressLine) show(text string) {
	if l.terminal == nil || text == l.shown {
		return
	}
	l.shown = text
	text = visible(text)
	// A line that wrapped could not be erased.
	if width, _, err := term.GetSize(int(l.terminal.Fd())); err == nil && width > 0 {
		text = fmt.Sprintf("%.*s", width-1, text)
	}
	_, _ = l.terminal.WriteString(eraseLine + text) // the command's outcome does not depend on it
}

func (l *progressLine) clear() {
	l.show("")
}
