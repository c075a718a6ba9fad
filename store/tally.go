package store

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/dgraph-io/badger/v4"
)

// A tally notes, outside the database, how far its writing has come. Badger takes a log or a
// manifest that ends early for the trace of a kill, and says nothing; the tally tells the two apart.
type tally struct {
	mu     sync.Mutex
	dir    string
	file   *os.File
	writes uint64
	// lost is how many writes the database lacked when it was opened.
	lost uint64
}

// A mark is what the tally's file holds: two big-endian numbers of 8 bytes.
type mark struct{ Writes, ManifestSize uint64 }

// readMark returns the zero mark, which claims nothing, for a file that is missing or cut short.
func readMark(dir string) (m mark, err error) {
	text, err := os.ReadFile(filepath.Join(dir, tallyFile))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(text) != binary.Size(m) {
		return m, nil
	} else if err == nil {
		_, err = binary.Decode(text, binary.BigEndian, &m)
	}
	return m, err
}

func openTally(db *database) (*tally, error) {
	t := &tally{dir: db.Opts().Dir}
	if record, err := db.get(writesKey); len(record) == 8 {
		t.writes = binary.BigEndian.Uint64(record)
	} else if err != nil && !errors.Is(err, ErrNotFound) {
		return nil, err
	}
	m, err := readMark(t.dir)
	if err != nil {
		return nil, err
	}
	t.lost = max(m.Writes, t.writes) - t.writes
	t.file, err = os.OpenFile(filepath.Join(t.dir, tallyFile), os.O_WRONLY|os.O_CREATE, 0o600)
	return t, err
}

// count follows a write. The database hears of it first, so that a kill never leaves the file ahead.
func (t *tally) count(db *database) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := db.set(writesKey, binary.BigEndian.AppendUint64(nil, t.writes+1)); err != nil {
		return err
	}
	t.writes++
	return t.save()
}

func (t *tally) save() error {
	manifest, err := os.Stat(filepath.Join(t.dir, badger.ManifestFilename))
	if err != nil {
		return err
	}
	text, err := binary.Append(nil, binary.BigEndian, mark{t.writes + t.lost, uint64(manifest.Size())})
	if err == nil {
		_, err = t.file.WriteAt(text, 0)
	}
	return err
}

// close follows the database's, which adds to the manifest.
func (t *tally) close() error { return errors.Join(t.save(), t.file.Close()) }
