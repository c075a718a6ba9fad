package language

import (
	"bytes"
	"path"
	"regexp"
	"strings"
)

// Detect returns the language of the file at a slash-separated path, or Unknown.
// The name decides, in any case. The text is consulted only for a C or C++
// header and where the name says nothing.
func Detect(filePath string, text []byte) ID {
	filePath = strings.ToLower(filePath)
	name := path.Base(filePath)
	if id, ok := byFile[name]; ok {
		return id
	}
	extension := strings.TrimPrefix(path.Ext(name), ".")
	if id, ok := added.Load().byExtension[extension]; ok {
		return id
	}
	switch {
	case extension == "h" && looksLikeCPP(text):
		return CPP
	case extension == "txt" && requirementsPath.MatchString(filePath):
		return "requirements"
	}
	if id, ok := byExtension[extension]; ok {
		return id
	}
	if id, ok := byInterpreter[interpreter(text)]; ok {
		return id
	}
	if end := strings.IndexAny(name, ".-"); end > 0 {
		name = name[:end]
	}
	if id, ok := byStem[name]; ok {
		return id
	}
	return Unknown
}

// requirementsPath matches the names that pip's lists of packages go by.
var requirementsPath = regexp.MustCompile(`(^|[/_.-])(requirements|constraints)([/_.-][^/]*)?\.txt$`)

// cppLine matches the start of a line that C could not hold. `extern "C"` is
// left out because C headers use it too.
var cppLine = regexp.MustCompile(`^(template\s*<|(inline\s+)?namespace(\s+[\w:]+)?\s*(\{|$)|using\s+namespace\s|` +
	`class\s+(\w+\s+)*\w+\s*([:{;]|$)|(public|protected|private):|#\s*include\s*<[a-z_]+>)`)

func looksLikeCPP(text []byte) bool {
	for line := range bytes.Lines(text) {
		if cppLine.Match(bytes.TrimSpace(line)) {
			return true
		}
	}
	return false
}

// interpreter returns the program that a #! line runs, without folder or version.
func interpreter(text []byte) string {
	const longestLine = 256 // as much as the kernel reads
	line, ok := bytes.CutPrefix(text[:min(len(text), longestLine)], []byte("#!"))
	if !ok {
		return ""
	}
	line, _, _ = bytes.Cut(line, []byte("\n"))
	for word := range strings.FieldsSeq(strings.ToLower(string(line))) {
		program := path.Base(word)
		if program != "env" && !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
			return strings.TrimRight(program, "0123456789.")
		}
	}
	return ""
}
