package cli

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/codenavi/codenavi/internal/api"
)

// readDocument returns the text for a parameter: that of the file at path, or of standard input if path is "" or "-".
func readDocument(p api.Param, path string) (string, error) {
	file := os.Stdin
	if path != "" && path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return "", api.Invalid("cannot read the %s: %v", p.Name, err)
		}
		defer file.Close()
	} else if _, err := unix.IoctlGetTermios(int(file.Fd()), unix.TCGETS); err == nil && path == "" {
		return "", api.Invalid("no %s was given", p.Name).WithHint("Pipe one in, or name its file.")
	}
	// PowerShell saves what it redirects as UTF-16, with a byte order mark.
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), api.MaxDocumentBytes+1))
	switch {
	case err != nil:
		return "", api.Invalid("cannot read the %s: %v", p.Name, err)
	case len(text) > api.MaxDocumentBytes:
		return "", api.Invalid("the %s is larger than the limit of %d KiB", p.Name, api.MaxDocumentBytes>>10).WithHint("Pass it in parts, a few files at a time.")
	case len(text) == 0:
		return "\n", nil // so that the tool says what is wrong, and does not take the argument for absent
	}
	return string(text), nil
}
