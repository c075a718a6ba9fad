package harness

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/codenavi/codenavi/internal/api"
	"github.com/codenavi/codenavi/rpc"
)

// A Corpus is what the daemon indexed of a codebase.
type Corpus struct {
	Paths []string // from the root
	Bytes int64
}

// Corpus returns the regular files of a searchable codebase that are in its index.
func (d *Daemon) Corpus(ctx context.Context, codebase api.CodebaseStatus) (Corpus, error) {
	var corpus Corpus
	err := eachFile(codebase.Path, func(path string) error {
		rel, err := filepath.Rel(codebase.Path, path)
		if err != nil {
			return err
		}
		if indexed, err := d.indexed(ctx, codebase.Name, rel); !indexed {
			return err
		}
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		corpus.Paths, corpus.Bytes = append(corpus.Paths, rel), corpus.Bytes+info.Size()
		return nil
	})
	return corpus, err
}

// indexed asks about one file, because every tool that lists files caps its answer.
// list_directory refuses every file, but says "is a file" only of one that is indexed.
func (d *Daemon) indexed(ctx context.Context, codebase, path string) (bool, error) {
	err := d.Admin(ctx, api.ListDirectory.Name, api.ListArgs{Path: path, InCodebase: api.InCodebase{Codebase: codebase}}, nil)
	if refusal, ok := errors.AsType[*rpc.Error](err); ok {
		return strings.HasSuffix(refusal.Message, " is a file"), nil
	}
	return false, err
}
