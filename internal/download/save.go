package download

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

const progressInterval = 200 * time.Millisecond

// A File says where a download goes and what it must be.
type File struct {
	Path  string
	Label string                  // its name in progress reports
	Limit int64                   // its greatest size in bytes
	Check func(path string) error // optional; judges the data before it takes its place
}

// Save writes resp's body to f with [Write], and reports progress.
func (c Client) Save(resp *http.Response, f File) error {
	if c.Progress == nil {
		return Write(resp.Body, f)
	}
	progress := Progress{File: f.Label, Total: max(resp.ContentLength, 0)}
	c.Progress(progress)
	reported := time.Now()
	err := Write(watchedReader{resp.Body, func(n int) {
		progress.Done += int64(n)
		if time.Since(reported) >= progressInterval {
			c.Progress(progress)
			reported = time.Now()
		}
	}}, f)
	if err == nil {
		c.Progress(progress)
	}
	return err
}

// Write stores what r holds as f, which appears whole, checked and synced or not at all.
// The caller holds the folder's [Lock]: the temporary name is fixed, so that killed downloads do not pile up.
func Write(r io.Reader, f File) (err error) {
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o755); err != nil {
		return err
	}
	partial, err := os.Create(f.Path + ".partial")
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, Remove(partial.Name()))
		}
	}()
	n, err := io.Copy(partial, io.LimitReader(r, f.Limit+1))
	if err != nil {
		return errors.Join(fmt.Errorf("cut off after %d bytes: %w", n, err), partial.Close())
	}
	if err := errors.Join(partial.Sync(), partial.Close()); err != nil {
		return err
	}
	if n > f.Limit {
		return fmt.Errorf("the file is larger than the %d bytes expected", f.Limit)
	}
	if f.Check != nil {
		if err := f.Check(partial.Name()); err != nil {
			return err
		}
	}
	return os.Rename(partial.Name(), f.Path)
}

// Remove deletes a file if it exists.
func Remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
