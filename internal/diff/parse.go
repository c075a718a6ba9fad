package diff

import (
	"regexp"
	"slices"
	"strings"
)

const usualRemedy = "Pass the output of git diff, diff -u or svn diff, unchanged."

// Parse returns the files of a diff, of which there is at least one. The error is an *Error.
func Parse(text string) ([]File, error) {
	text = strings.TrimPrefix(text, "\uFEFF")
	if strings.TrimSpace(text) == "" {
		return nil, &Error{Cause: "the diff is empty", Remedy: "git diff leaves out staged changes and untracked files; git diff HEAD has the former."}
	}
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	p := &parser{lines: strings.Split(strings.TrimSuffix(text, "\n"), "\n")}
	for i, line := range p.lines {
		p.lines[i] = strings.TrimRight(line, "\r")
	}
	for p.more() {
		if err := p.readEntry(); err != nil {
			return nil, err
		}
	}
	if len(p.files) > 0 {
		return p.files, nil
	} else if i := slices.IndexFunc(p.lines, normalCommand.MatchString); i >= 0 {
		return nil, &Error{i + 1, "this is diff's default format, and not the unified one", "Run diff with -u."}
	}
	return nil, &Error{Cause: "the text is not a unified diff: no line starts with diff --git, or with --- and then +++", Remedy: usualRemedy}
}

type parser struct {
	lines []string
	next  int
	files []File
}

func (p *parser) more() bool { return p.next < len(p.lines) }

// peek returns a line that is ahead of the next by some number, or "" past the end.
func (p *parser) peek(ahead int) string {
	if p.next+ahead >= len(p.lines) {
		return ""
	}
	return p.lines[p.next+ahead]
}

// take passes the next line if it has a prefix, and returns the rest of it.
func (p *parser) take(prefix string) (string, bool) {
	rest, ok := strings.CutPrefix(p.peek(0), prefix)
	if ok {
		p.next++
	}
	return rest, ok
}

func (p *parser) fault(cause, remedy string) error {
	return &Error{min(p.next+1, len(p.lines)), cause, remedy}
}

var (
	normalCommand = regexp.MustCompile(`^\d+(,\d+)?[acd]\d+(,\d+)?$`)
	filesDiffer   = regexp.MustCompile(`^(?:Binary files|Files|Symbolic links) (.+) and (.+) differ$`)
	onlyIn        = regexp.MustCompile(`^Only in (.+?): (.+)$`)
	submodule     = regexp.MustCompile(`^Submodule (.+) [0-9a-f]+\.\.\.?[0-9a-f]+`)
	coloured      = regexp.MustCompile(`^\x1b\[[0-9;]*m(diff |--- |@@ )`)
)

// readEntry reads what the diff says of one file, or else passes one line.
func (p *parser) readEntry() error {
	switch line := p.peek(0); {
	case strings.HasPrefix(line, "diff --git "):
		return p.readGit()
	case strings.HasPrefix(line, "Index: ") && strings.HasPrefix(p.peek(1), "====="):
		return p.readSubversion()
	case p.atNames():
		return p.readBody(File{})
	case strings.HasPrefix(line, "diff --cc "), strings.HasPrefix(line, "diff --combined "):
		return p.fault("this is the combined diff of a merge", "Compare with one parent, as git diff HEAD and git show --first-parent do.")
	case strings.HasPrefix(line, "*** ") && strings.HasPrefix(p.peek(1), "--- "):
		return p.fault("this is a context diff, and not a unified one", "Run diff with -u in place of -c.")
	case coloured.MatchString(line):
		return p.fault("the diff has a terminal's colour codes", "Write it with --color=never.")
	case hunkHeader.MatchString(line):
		return p.fault("this hunk does not follow the --- and +++ lines that name its file, or another hunk", usualRemedy)
	default:
		p.noteUnshown(line)
		p.next++
		return nil
	}
}

// noteUnshown adds the file that a line says has changed, if it says so.
func (p *parser) noteUnshown(line string) {
	if m := filesDiffer.FindStringSubmatch(line); m != nil {
		p.files = append(p.files, File{Old: unquoted(m[1]), New: unquoted(m[2]), Opaque: true})
	} else if m := onlyIn.FindStringSubmatch(line); m != nil {
		name := strings.TrimSuffix(m[1], "/") + "/" + m[2]
		p.files = append(p.files, File{Old: name, New: name, Opaque: true})
	} else if m := submodule.FindStringSubmatch(line); m != nil {
		p.files = append(p.files, File{Old: m[1], New: m[1], Rooted: true, Opaque: true})
	}
}

func (p *parser) atNames() bool {
	return strings.HasPrefix(p.peek(0), "--- ") && strings.HasPrefix(p.peek(1), "+++ ")
}

// readBody reads the --- and +++ lines and the hunks of a file, whose paths may be known already.
func (p *parser) readBody(f File) error {
	before, after := labelOf(p.peek(0)), labelOf(p.peek(1))
	p.next += 2
	for strings.HasPrefix(p.peek(0), "@@") {
		hunk, err := p.readHunk()
		if err != nil {
			return err
		}
		f.Hunks = append(f.Hunks, hunk)
	}
	if len(f.Hunks) == 0 && !f.Rooted {
		return p.fault("no hunk follows the --- and +++ lines", usualRemedy)
	}
	if f.Old == "" && f.New == "" {
		f.Old, f.New = before.path, after.path
	}
	if before.isAbsent(f.Hunks, Before) {
		f.Old = ""
	}
	if after.isAbsent(f.Hunks, After) {
		f.New = ""
	}
	if f.Old == "" && f.New == "" || f.Renamed && (f.Old == "" || f.New == "") {
		return p.fault("the --- and +++ lines above name no file", usualRemedy)
	}
	p.files = append(p.files, f)
	return nil
}

func (p *parser) readGit() error {
	var f File
	names, _ := p.take("diff --git ")
	if path, ok := sharedPath(names); ok {
		f = File{Old: path, New: path, Rooted: true}
	}
	created, deleted := false, false
	for p.more() {
		key, value, known := gitHeader(p.peek(0))
		if !known {
			break
		}
		switch p.next++; key {
		case "rename from ":
			f.Old, f.Renamed, f.Rooted = unquoted(value), true, true
		case "rename to ":
			f.New = unquoted(value)
		case "copy to ":
			f.Old, f.New, f.Rooted = "", unquoted(value), true
			f.Opaque = true // its hunks are against another file
		case "new file mode ":
			created = true
		case "deleted file mode ":
			deleted = true
		case "index ":
			f.Opaque = f.Opaque || !p.atNames() && !strings.Contains(value, emptyBlob)
		case "Binary files ", "GIT binary patch":
			f.Opaque = true
		}
	}
	if created {
		f.Old = ""
	} else if deleted {
		f.New = ""
	}
	switch {
	case f.Renamed && (f.Old == "" || f.New == ""):
		return p.fault("the rename above lacks one of its paths", usualRemedy)
	case p.atNames():
		return p.readBody(f)
	case f.Old == "" && f.New == "":
		f.Old, f.New = splitNames(names)
	}
	if f.Old == "" && f.New == "" {
		return p.fault("the diff --git line above names no file", usualRemedy)
	}
	p.files = append(p.files, f)
	return nil
}

// emptyBlob starts git's name for the content of an empty file, which has no hunk.
const emptyBlob = "e69de29"

var gitHeaders = []string{
	"old mode ", "new mode ", "deleted file mode ", "new file mode ", "copy from ", "copy to ", "rename from ", "rename to ",
	"similarity index ", "dissimilarity index ", "index ", "Binary files ", "GIT binary patch",
}

func gitHeader(line string) (key, value string, known bool) {
	for _, key := range gitHeaders {
		if value, ok := strings.CutPrefix(line, key); ok {
			return key, value, true
		}
	}
	return "", "", false
}

func (p *parser) readSubversion() error {
	path, _ := p.take("Index: ")
	p.next++
	switch {
	case strings.HasPrefix(p.peek(0), "diff --git "):
		return p.readGit()
	case path == "":
		return p.fault("the Index line above names no file", usualRemedy)
	case p.atNames():
		// A binary file's properties come as a second entry, with no hunk.
		if n := len(p.files); n > 0 && p.files[n-1].New == path && !strings.HasPrefix(p.peek(2), "@@") {
			p.next += 2
			return nil
		}
		return p.readBody(File{Old: path, New: path, Rooted: true})
	}
	f := File{Old: path, New: path, Rooted: true, Opaque: true}
	if name, ok := strings.CutSuffix(path, " (deleted)"); ok {
		f.Old, f.New = name, ""
	} else if name, ok := strings.CutSuffix(path, " (added)"); ok {
		f.Old, f.New = "", name
	}
	p.files = append(p.files, f)
	return nil
}
