// Package store keeps CodeNavi's data in one Badger database, as tables of
// named records. It knows where records go, and nothing of what they say.
package store

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
)

// ErrClosed is returned by a store that has been closed.
var ErrClosed = errors.New("the store is closed")

// A Store is an open data folder. Its methods are safe for concurrent use.
type Store struct {
	dir     string
	options badger.Options
	lock    *os.File

	mu sync.RWMutex // held for reading by every use of db, and for writing to replace it
	db *badger.DB   // nil once closed

	// traffic counts the bytes read and written since db was opened.
	traffic atomic.Int64
}

// Open opens the data folder dir, which it creates if need be. It fails if
// another process has the folder open, or if a later release wrote it.
func Open(dir string, logger *slog.Logger) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("create the data folder: %w", err)
	}
	lock, err := lockFolder(dir)
	if err != nil {
		return nil, err
	}
	s := &Store{dir: dir, options: badgerOptions(filepath.Join(dir, "index"), logger), lock: lock}
	if s.db, err = s.openBadger(); err == nil {
		err = s.checkFormat()
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// badgerOptions trade write throughput for memory: Badger's defaults suit a server with gigabytes to spare.
func badgerOptions(dir string, logger *slog.Logger) badger.Options {
	return badger.DefaultOptions(dir).
		WithLogger(badgerLogger{logger}).
		WithMemTableSize(8 << 20).
		WithNumMemtables(2).
		WithValueThreshold(1 << 10).
		WithValueLogFileSize(128 << 20).
		WithVerifyValueChecksum(true).
		WithChecksumVerificationMode(options.OnBlockRead).
		WithCompression(options.None). // the large records are compressed already
		WithBlockCacheSize(0).
		WithNumCompactors(2).
		WithDetectConflicts(false).
		WithMetricsEnabled(false)
}

func (s *Store) openBadger() (*badger.DB, error) {
	if err := s.checkSpace(0); err != nil {
		return nil, err
	}
	db, err := badger.Open(s.options)
	if err != nil {
		// A kill can leave an empty log file. Badger mends that, but fails the open that does so.
		db, err = badger.Open(s.options)
	}
	if err != nil {
		return nil, fmt.Errorf("open the index in %s: %w\nIf it is damaged, move that folder away and it will be rebuilt", s.options.Dir, err)
	}
	return db, nil
}

// use calls do with the database, which stays open until do returns.
func (s *Store) use(do func(*badger.DB) error) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.db == nil {
		return ErrClosed
	}
	return do(s.db)
}

// trimAfter is the traffic below which Trim has too little to gain.
const trimAfter = 16 << 20

// Trim gives back the memory that heavy use has left resident. Badger maps its
// files, and every page that it has touched counts against the process until
// the database is reopened. Other calls wait meanwhile.
func (s *Store) Trim() error {
	if s.traffic.Load() < trimAfter {
		return nil
	}
	if err := s.checkSpace(0); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db == nil {
		return ErrClosed
	}
	closeErr := s.db.Close()
	db, err := s.openBadger()
	s.db = db
	s.traffic.Store(0)
	return errors.Join(closeErr, err)
}

// Reclaim returns the space of deleted records to the filesystem, as far as Badger can.
func (s *Store) Reclaim() error {
	return s.use(func(db *badger.DB) error {
		err := db.Flatten(1)
		for err == nil {
			err = db.RunValueLogGC(0.5)
		}
		if errors.Is(err, badger.ErrNoRewrite) {
			return nil
		}
		return fmt.Errorf("reclaim space in %s: %w", s.dir, err)
	})
}

// Close writes out what is buffered and releases the data folder.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var dbErr, lockErr error
	if s.db != nil {
		dbErr, s.db = s.db.Close(), nil
	}
	if s.lock != nil {
		lockErr, s.lock = s.lock.Close(), nil
	}
	return errors.Join(dbErr, lockErr)
}
