package notebook

import (
	"bytes"
	"regexp"

	"github.com/codenavi/codenavi/internal/source/redact"
)

// Names that tell redact whether a literal needs quotes.
const (
	asCode  = "cell.ipynb"
	asShell = "cell.sh"
)

var (
	shellCell = regexp.MustCompile(`^\s*%%(?:script +)?(?:ba|z)?sh(?:ell)?\b`)
	fileCell  = regexp.MustCompile(`^\s*%%(?:write)?file +(?:-\S+ +)?(\S+)`)
	shellLine = regexp.MustCompile(`(?m)^[ \t]*(?:!|%(?:set_)?env ).*`)
)

// redactCell redacts a cell as code, but for the parts that IPython passes to a shell, the environment or a file.
func redactCell(source []byte) []byte {
	if shellCell.Match(source) {
		return redact.Secrets(asShell, source)
	}
	if match := fileCell.FindSubmatch(source); match != nil {
		return redact.Secrets(string(match[1]), source)
	}
	source = redact.Secrets(asCode, source)
	if !bytes.ContainsAny(source, "!%") {
		return source
	}
	return shellLine.ReplaceAllFunc(source, func(line []byte) []byte { return redact.Secrets(asShell, line) })
}
