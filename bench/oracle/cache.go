package oracle

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/codenavi/codenavi/bench/harness"
)

// Answers returns what the oracle says of the files under root, an absolute path with no links in it.
// They are kept under data until the files, the project or the oracle change.
func (o Oracle) Answers(ctx context.Context, root string, p Project, data string) ([]File, error) {
	key, err := o.digest(root, p)
	if err != nil {
		return nil, err
	}
	cache, name := harness.Tree(data), fmt.Sprintf("%s-%.8x.jsonl", filepath.Base(root), key)
	lines, err := os.ReadFile(cache.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		if lines, err = o.ask(ctx, root, p); err != nil {
			return nil, fmt.Errorf("ask the %s oracle: %w", o.Language, err)
		}
		if len(lines) == 0 {
			return nil, fmt.Errorf("the %s oracle built no file under %s: check the language and the folder", o.Language, root)
		}
		err = cache.Save(name, lines)
	}
	if err != nil {
		return nil, err
	}
	var files []File
	for line := range bytes.Lines(lines) {
		var f File
		if err := json.Unmarshal(line, &f); err != nil {
			return nil, fmt.Errorf("read %s: %w\nDelete it to ask the oracle again", cache.Path(name), err)
		}
		files = append(files, f)
	}
	return files, nil
}

// digest covers the oracle, the project and the files under root.
func (o Oracle) digest(root string, p Project) ([]byte, error) {
	hash := sha256.New()
	fmt.Fprintf(hash, "%s\x00%s\x00%q", o.Description, o.source, p)
	files, err := harness.Tree(root).Files()
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		fmt.Fprintf(hash, "%s\x00%d\x00", f.Path, f.Size)
		text, err := os.ReadFile(filepath.Join(root, f.Path))
		if err != nil {
			return nil, err
		}
		hash.Write(text)
	}
	return hash.Sum(nil), nil
}
