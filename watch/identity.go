package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// A fileID tells folders apart as inotify does.
type fileID struct{ device, inode uint64 }

// A folderID adds the mount through which a folder is reached. An unmount ends the watches without a word,
// and mounting the disk again brings the same fileIDs back. Linux reuses the numbers of mounts before version 6.8.
type folderID struct {
	fileID
	mount uint64
}

// watch makes f report the folder now at dir under that name.
//
// inotify gives an inode one descriptor, and fsnotify keeps the first name that it was added by. A folder that moved
// while its events are still queued must therefore lose its old name first, or the new one would never be heard.
func (w *Watcher) watch(f *feed, dir string) error {
	id, err := w.identify(dir)
	if err != nil {
		return err
	}
	if known, ok := f.folders.ids[dir]; ok {
		if known == id {
			return nil
		}
		f.unwatch(dir)
	}
	if !f.local[id.device] && (dir == w.root || isBelow(w.root, dir)) {
		if err := checkLocal(dir); err != nil {
			return err
		}
		f.local[id.device] = true
	}
	if old, ok := f.folders.paths[id.fileID]; ok {
		if oldID := f.folders.ids[old]; !w.leadsTo(old, oldID) {
			w.pending.mark(old, true) // stands in for the queued events that unwatching discards
		} else if oldID.mount != id.mount { // and not one that moves to and fro, or is reached through a link
			return fmt.Errorf("%s and %s are one folder, mounted twice, and events name only one; exclude the other", old, dir)
		}
		f.unwatch(old)
	}
	if err := w.addWatch.watch(f.notify, dir); err != nil {
		return err
	}
	f.folders.add(dir, id)
	if !w.leadsTo(dir, id) { // it was replaced meanwhile, so the watch may be on either folder
		f.unwatch(dir)
		w.pending.mark(dir, true)
	}
	return nil
}

// identify fails unless dir is a folder. Below the root, a link to a folder is not one.
func (w *Watcher) identify(dir string) (folderID, error) {
	flags := 0
	if isBelow(w.root, dir) {
		flags = unix.AT_SYMLINK_NOFOLLOW
	}
	var stat unix.Statx_t
	var err error = unix.EINTR
	for errors.Is(err, unix.EINTR) {
		err = unix.Statx(unix.AT_FDCWD, dir, flags, unix.STATX_TYPE|unix.STATX_INO|unix.STATX_MNT_ID|unix.STATX_MNT_ID_UNIQUE, &stat)
	}
	if err != nil {
		return folderID{}, &fs.PathError{Op: "stat", Path: dir, Err: err}
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		return folderID{}, syscall.ENOTDIR
	}
	return folderID{fileID{device: unix.Mkdev(stat.Dev_major, stat.Dev_minor), inode: stat.Ino}, stat.Mnt_id}, nil
}

func (w *Watcher) leadsTo(dir string, id folderID) bool {
	now, err := w.identify(dir)
	return err == nil && now == id
}

// isBelow reports whether path lies in the folder dir, at any depth. Both are clean.
func isBelow(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && rest != "" && (rest[0] == '/' || dir == "/")
}

func isGone(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP)
}
