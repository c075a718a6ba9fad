package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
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
	if errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) {
		return nil // the lock holds without its text
	}
	return err
}

// syncFolder puts a folder and its files on the disk. Files may be deleted meanwhile.
func syncFolder(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if failure := syncPath(filepath.Join(dir, entry.Name())); !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
	}
	return errors.Join(err, syncPath(dir))
}

func syncPath(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
