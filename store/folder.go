package store

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

// lockFolder takes the data folder's lock, which the kernel releases when the file is closed or the process dies.
func lockFolder(dir string) (*os.File, error) {
	file, err := os.OpenFile(filepath.Join(dir, "lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("lock the data folder: %w", err)
	}
	if err := claim(file); err != nil {
		return nil, errors.Join(fmt.Errorf("lock the data folder %s: %w", dir, err), file.Close())
	}
	return file, nil
}

func claim(lock *os.File) error {
	err := unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		pid, err := io.ReadAll(lock)
		if err != nil {
			return err
		}
		return fmt.Errorf("another codenavid (process %s) is using it\n"+
			"Give it a folder with `codenavictl add DIR`, stop it, or start this one with another --data-dir", pid)
	} else if err != nil {
		return err
	}
	if err := lock.Truncate(0); err != nil {
		return err
	}
	_, err = lock.WriteString(strconv.Itoa(os.Getpid()))
	return err
}

// spaceReserve is the room that Badger needs for its logs and compactions.
const spaceReserve = 64 << 20

// checkSpace fails unless size bytes and the reserve fit on the disk.
// Badger writes through mapped files, so a full disk would kill the process with SIGBUS.
func (s *Store) checkSpace(size int64) error {
	var fs unix.Statfs_t
	if err := unix.Statfs(s.dir, &fs); err != nil {
		return fmt.Errorf("check the free space in %s: %w", s.dir, err)
	}
	if free, need := fs.Bavail*uint64(fs.Bsize), uint64(size+spaceReserve); free < need {
		return fmt.Errorf("the disk that holds %s has %d MB free, and the index needs %d MB\nFree some space, or choose another folder with --data-dir",
			s.dir, free>>20, need>>20)
	}
	return nil
}
