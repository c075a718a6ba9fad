package tools_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/codenavi/codenavi/internal/alias"
	"github.com/codenavi/codenavi/internal/api"
)

var update = flag.Bool("update", false, "record the answers in testdata")

// TestTranscripts plays each archive in testdata from top to bottom. A section's name says what to do:
//
//	PATH            write the section to a file
//	PATH -> TARGET  make a symbolic link
//	! serve DIR     serve a folder as a codebase
//	! remove PATH   delete a file or folder
//	! scope NAME    confine the calls that follow to a codebase; like cwd and default, it may be given nothing
//	! cwd DIR       set their working folder
//	! default NAME  set the default codebase
//	! alias A=B,C   make that the only alias
//	$ TOOL [JSON]   call a tool, and expect the section as its text
//
// $DIR stands for the folder that the paths start from.
func TestTranscripts(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no archives: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			f := newFixture(t)
			archive, err := txtar.ParseFile(path)
			f.must(err)
			for i := range archive.Files {
				f.play(&archive.Files[i])
			}
			if *update {
				f.must(os.WriteFile(path, txtar.Format(archive), 0o644))
			}
		})
	}
}

func (f *fixture) play(section *txtar.File) {
	name := strings.ReplaceAll(section.Name, "$DIR", f.dir)
	kind, rest, _ := strings.Cut(name, " ")
	verb, operand, _ := strings.Cut(rest, " ")
	switch {
	case kind == "$":
		got := f.transcribe(verb, operand)
		if *update {
			section.Data = []byte(got)
		} else if got != string(section.Data) {
			f.t.Errorf("%s\ngot:\n%swant:\n%s", section.Name, got, section.Data)
		}
	case kind == "!":
		f.direct(verb, operand)
	case verb == "->":
		f.must(os.Symlink(operand, f.path(kind)))
	default:
		f.write(name, string(section.Data))
	}
}

func (f *fixture) direct(verb, operand string) {
	switch verb {
	case "serve":
		f.serve(operand)
	case "remove":
		f.must(os.RemoveAll(f.path(operand)))
	case "scope":
		f.caller.Scope = operand
	case "cwd":
		f.caller.WorkingDir = operand
	case "default":
		f.DefaultCodebase = operand
	case "alias":
		phrase, names, _ := strings.Cut(operand, "=")
		f.Aliases = alias.NewTable(map[string][]string{phrase: strings.Split(names, ",")})
	default:
		f.t.Fatalf("unknown directive %q", verb)
	}
}

// varying matches what follows the clock or the ranking's weights.
var varying = regexp.MustCompile(`(<score>|<chunk_id>|<chars_used>)[0-9a-f.]+|(\[)\d+(ms\])`)

func (f *fixture) transcribe(tool, args string) string {
	answer, err := f.try(tool, args)
	text := strings.TrimSuffix(answer.Text, "\n")
	if err != nil {
		text = fmt.Sprintf("%s: %v", api.AsError(err).Code, err)
	} else if answer.NotFound {
		text = "(not found) " + text
	}
	return varying.ReplaceAllString(strings.ReplaceAll(text, f.dir, "$DIR"), "$1$2…$3") + "\n"
}
