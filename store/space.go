package store

import (
	"errors"
	"fmt"

	"golang.org/x/sys/unix"
)

// ErrFull is wrapped by the errors that a lack of disk space causes.
var ErrFull = errors.New("too little room")

const (
	// spaceReserve is the room that Badger needs for its logs and compactions.
	spaceReserve = 64 << 20
	// roomToClose holds the tables that Badger makes of its buffers.
	roomToClose = 4 * memTableSize
)

func freeSpace(dir string) (int64, error) {
	var fs unix.Statfs_t
	err := unix.Statfs(dir, &fs)
	return int64(fs.Bavail) * fs.Bsize, err
}

// CheckSpace fails unless size bytes fit on the data folder's disk, and leave the store the room that it needs.
// Badger writes through mapped files, so a full disk would kill the process with SIGBUS.
func (s *Store) CheckSpace(size int64) error {
	free, err := s.freeSpace(s.dir)
	if err != nil {
		return fmt.Errorf("check the free space in %s: %w", s.dir, err)
	}
	var full error
	if free < spaceReserve {
		full = fmt.Errorf("the disk that holds %s has less than %d MB free, so nothing is stored; answers come from memory, and are right\n"+
			"Free some space, and what was missed will be stored", s.dir, spaceReserve>>20)
	}
	s.report(ProblemDisk, full)
	if need := size + spaceReserve; free < need {
		return fmt.Errorf("the disk that holds %s has %w: %d MB free, and %d MB needed\nFree some space, or choose another folder with --data-dir",
			s.dir, ErrFull, free>>20, need>>20)
	}
	return nil
}
