package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/ristretto/v2/z"
)

// What Badger keeps to itself about its files.
const (
	manifestMagic   = "Bdgr"
	manifestVersion = 8
	discardFile     = "DISCARD"
	blockSize       = 4 << 10
	discardUnit     = 1 << 20
)

// inspect looks for the damage that would make Badger crash or delete tables as it opens a folder.
// It returns the files that Badger may yet cut short or delete, as it must after a kill.
func inspect(dir string) (exposed []string, err error) {
	sizes, err := fileSizes(dir)
	if err != nil {
		return nil, err
	}
	tables, err := listedTables(dir, sizes)
	if err != nil {
		return nil, err
	}
	for name, listed := range tables {
		if err := checkTable(filepath.Join(dir, name), listed.Compression); err != nil {
			return nil, fmt.Errorf("the table %s: %w", name, err)
		}
	}
	if sizes[discardFile]%discardUnit != 0 {
		return nil, damage("%s is cut short", discardFile)
	}
	var newestLog []string
	for _, name := range slices.Sorted(maps.Keys(sizes)) {
		switch kind := filepath.Ext(name); {
		case sizes[name] == 0 && (kind == ".mem" || kind == ".vlog"): // a kill can leave one, and Badger would fail on it
			if err := os.Remove(filepath.Join(dir, name)); err != nil {
				return nil, err
			}
		case kind == ".vlog":
			newestLog = []string{name}
		case kind == ".mem", kind == ".sst" && tables[name] == nil:
			exposed = append(exposed, name)
		}
	}
	return append(exposed, newestLog...), nil
}

// fileSizes lists a folder, which need not exist. It fails on a file that could not be written, where Badger might exit.
func fileSizes(dir string) (map[string]int64, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	sizes := map[string]int64{}
	for _, entry := range entries {
		if entry.IsDir() {
			continue
		}
		file, err := os.OpenFile(filepath.Join(dir, entry.Name()), os.O_RDWR, 0)
		if err != nil {
			return nil, err
		}
		info, err := file.Stat()
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		sizes[entry.Name()] = info.Size()
	}
	return sizes, nil
}

// listedTables returns the tables in the manifest, by their files' names.
func listedTables(dir string, sizes map[string]int64) (map[string]*badger.TableManifest, error) {
	file, err := os.Open(filepath.Join(dir, badger.ManifestFilename))
	if errors.Is(err, fs.ErrNotExist) {
		for name := range sizes {
			if slices.Contains([]string{".sst", ".vlog", ".mem"}, filepath.Ext(name)) {
				return nil, damage("%s is missing", badger.ManifestFilename)
			}
		}
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	var head [8]byte
	if _, err := file.ReadAt(head[:], 0); err == nil && bytes.HasPrefix(head[:], []byte(manifestMagic)) && binary.BigEndian.Uint16(head[6:]) > manifestVersion {
		return nil, fmt.Errorf("the data in %s was written by %w\n%s", dir, ErrNewer, upgradeRemedy)
	}
	manifest, length, err := badger.ReplayManifestFile(file, 0, badgerOptions(dir, slog.New(slog.DiscardHandler)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", badger.ManifestFilename, asDamage(err))
	}
	if m, err := readMark(dir); err != nil {
		return nil, err
	} else if uint64(length) < m.ManifestSize {
		return nil, damage("%s is cut short", badger.ManifestFilename)
	}
	tables := map[string]*badger.TableManifest{}
	for id, listed := range manifest.Tables {
		tables[table.IDToFilename(id)] = &listed
	}
	return tables, nil
}

// checkTable verifies every block. Badger opens tables where a panic cannot be caught, and reads a bad block as the table's end.
func checkTable(path string, compression options.CompressionType) error {
	mapped, err := z.OpenMmapFile(path, os.O_RDONLY, 0)
	if err != nil {
		return asDamage(err)
	}
	defer mapped.Fd.Close()
	defer z.Munmap(mapped.Data) //nolint:errcheck // nothing was written
	return guarded(func() error {
		t, err := table.OpenTable(mapped, table.Options{ChkMode: options.OnBlockRead, Compression: compression, BlockSize: blockSize})
		if err == nil {
			err = t.VerifyChecksum()
		}
		return asDamage(err)
	})
}

// readBack reads every record of a database that has just been opened.
func (db *database) readBack() error {
	if db.tally.lost > 0 {
		return damage("its last %d write(s) are missing", db.tally.lost)
	}
	return guarded(func() error {
		return db.each("", func(item *badger.Item) error { return withValue(item, func([]byte) {}) })
	})
}
