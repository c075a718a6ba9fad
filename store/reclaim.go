package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/dgraph-io/badger/v4"
	"golang.org/x/sys/unix"
)

// wasteFloor is the least waste that is worth a copy.
const wasteFloor = 1 << 20

// Reclaim returns the space of deleted and replaced records to the filesystem, once that is half as much as the rest take.
// Badger's own collection leaves most of it, so the live records are copied. Other calls go on, but for a moment at the end.
func (s *Store) Reclaim(ctx context.Context) error {
	live, err := s.Size()
	if err != nil || diskUsed(s.path(indexFolder))-live < max(live/2, wasteFloor) {
		return err
	} else if err := s.CheckSpace(live); err != nil {
		return fmt.Errorf("reclaim space: %w", err)
	} else if !s.drafting.TryLock() {
		return nil // the other draft will have no waste
	}
	draft, err := s.draft("", func(add adder) error { return s.copyTo(ctx, add) })
	if err == nil {
		err = errors.Join(draft.Adopt(), draft.Close())
	}
	if err != nil {
		return fmt.Errorf("reclaim space in %s: %w", s.dir, err)
	}
	return nil
}

// copyTo adds every record, as it is at one moment.
func (s *Store) copyTo(ctx context.Context, add adder) error {
	s.copying.RLock()
	defer s.copying.RUnlock()
	return s.use(func(db *database) error {
		if err := db.VerifyChecksum(); err != nil { // an iterator takes a bad block for the end of its table
			return asDamage(err)
		}
		return db.each("", func(item *badger.Item) error {
			value, err := valueOf(item)
			if err = errors.Join(err, ctx.Err()); err != nil {
				return err
			}
			s.traffic.Add(int64(len(value)))
			return add(item.KeyCopy(nil), value)
		})
	})
}

// diskUsed returns what a folder's files take up, which for Badger's logs is far less than their length.
func diskUsed(dir string) (used int64) {
	entries, _ := os.ReadDir(dir) // what cannot be seen is not worth a copy
	for _, entry := range entries {
		if stat := new(unix.Stat_t); unix.Stat(filepath.Join(dir, entry.Name()), stat) == nil {
			used += stat.Blocks * 512
		}
	}
	return used
}
