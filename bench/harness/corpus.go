package harness

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/codenavi/codenavi/internal/api"
)

// A Corpus is what the daemon indexed of a codebase.
type Corpus struct {
	Paths []string // from the root
	Bytes int64
}

// Corpus lists the indexed files of a searchable codebase, folder by folder.
func (d *Daemon) Corpus(ctx context.Context, codebase api.CodebaseStatus) (Corpus, error) {
	var corpus Corpus
	for folders := []string{""}; len(folders) > 0; folders = folders[1:] {
		var rows []api.DirectoryRow
		args := api.ListArgs{Path: folders[0], Depth: 1, InCodebase: api.InCodebase{Codebase: codebase.Name}}
		if err := d.Admin(ctx, api.ListDirectory.Name, args, &api.Answer{Data: &rows}); err != nil {
			return Corpus{}, err
		}
		for _, row := range rows {
			switch {
			case row.Skipped != "":
			case row.Dir:
				folders = append(folders, row.FilePath)
			default:
				info, err := os.Stat(filepath.Join(codebase.Path, row.FilePath))
				if err != nil {
					return Corpus{}, err
				}
				corpus.Paths, corpus.Bytes = append(corpus.Paths, row.FilePath), corpus.Bytes+info.Size()
			}
		}
	}
	if len(corpus.Paths) != codebase.Files {
		return Corpus{}, fmt.Errorf("list_directory shows %d of the %d indexed files", len(corpus.Paths), codebase.Files)
	}
	return corpus, nil
}
