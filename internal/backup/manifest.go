package backup

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/codenavi/codenavi/internal/api"
	"github.com/codenavi/codenavi/store"
)

// parts are the files that a manifest vouches for.
var parts = []string{recordsFile, filesFile, settingsFile}

type manifest struct {
	// Release is the one that made the backup.
	Release string            `json:"release"`
	SHA256  map[string]string `json:"sha256"`
}

// verify reads all of a backup.
func verify(ctx context.Context, dir string) error {
	if err := readPart(dir, recordsFile, func(r io.Reader) error { return store.CheckDump(ctx, r) }); err != nil {
		return err
	} else if _, err := readWhole(dir, filesFile); err != nil {
		return err
	}
	_, err := readWhole(dir, settingsFile)
	return err
}

// readPart passes a file of a backup to read, and then fails unless it is as it was written.
func readPart(dir, name string, read func(io.Reader) error) error {
	var m manifest
	if text, err := os.ReadFile(filepath.Join(dir, manifestFile)); err != nil {
		return err
	} else if err := json.Unmarshal(text, &m); err != nil {
		return fmt.Errorf("%s is %w", manifestFile, store.ErrDamaged)
	}
	file, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	if err := read(io.TeeReader(file, hash)); err != nil {
		return err
	} else if _, err := io.Copy(hash, file); err != nil {
		return err
	} else if hex.EncodeToString(hash.Sum(nil)) != m.SHA256[name] {
		return fmt.Errorf("%s does not have the checksum that it was written with, so it is %w", name, store.ErrDamaged)
	}
	return nil
}

func readWhole(dir, name string) (text []byte, err error) {
	err = readPart(dir, name, func(r io.Reader) (err error) {
		text, err = io.ReadAll(r)
		return err
	})
	return text, err
}

// unusable puts a failure to read a backup in a user's terms.
func unusable(b api.BackupInfo, cause error) error {
	refusal := api.Unavailable("the backup %s cannot be used: %v", b.ID, cause)
	switch {
	case errors.Is(cause, store.ErrNewer):
		return refusal.WithHint("Nothing was changed. Upgrade CodeNavi, or choose an older backup.")
	case errors.Is(cause, store.ErrDamaged), errors.Is(cause, os.ErrNotExist):
		return refusal.WithHint("It is damaged, and nothing was changed. List the others with: codenavictl restore")
	}
	return refusal
}

// writeFile makes a private file, puts it on the disk and returns its checksum.
func writeFile(path string, fill func(io.Writer) error) (string, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	err = errors.Join(fill(io.MultiWriter(file, hash)), file.Sync(), file.Close())
	return hex.EncodeToString(hash.Sum(nil)), err
}

func fillWith(text []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	}
}

// rename outlives a power cut.
func rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(to))
}

func syncFolder(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
