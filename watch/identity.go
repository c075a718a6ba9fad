package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// A fileID tells folders apart as inotify does.
type fileID struct{ device, inode uint64 }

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
	if !f.local[id.device] && (dir == w.root || w.isBelowRoot(dir)) {
		if err := checkLocal(dir); err != nil {
			return err
		}
		f.local[id.device] = true
	}
	if old, ok := f.folders.paths[id]; ok {
		if !w.leadsTo(old, id) {
			w.pending.mark(old, true) // stands in for the queued events that unwatching discards
		} else if onDifferentMounts(old, dir) {
			return fmt.Errorf("%s and %s are one folder, mounted twice, and events name only one; exclude the other", old, dir)
		}
		f.unwatch(old)
	}
	if err := addWatch(f.notify, dir); err != nil {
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
func (w *Watcher) identify(dir string) (fileID, error) {
	stat := os.Stat
	if w.isBelowRoot(dir) {
		stat = os.Lstat
	}
	info, err := stat(dir)
	if err != nil {
		return fileID{}, err
	}
	sys, ok := info.Sys().(*syscall.Stat_t)
	if !ok || !info.IsDir() {
		return fileID{}, syscall.ENOTDIR
	}
	return fileID{device: sys.Dev, inode: sys.Ino}, nil
}

func (w *Watcher) leadsTo(dir string, id fileID) bool {
	now, err := w.identify(dir)
	return err == nil && now == id
}

// onDifferentMounts tells a folder that is mounted twice from one that moves to and fro or is reached through a link.
func onDifferentMounts(a, b string) bool {
	var statA, statB unix.Statx_t
	return unix.Statx(unix.AT_FDCWD, a, 0, unix.STATX_MNT_ID, &statA) == nil &&
		unix.Statx(unix.AT_FDCWD, b, 0, unix.STATX_MNT_ID, &statB) == nil &&
		statA.Mnt_id != statB.Mnt_id
}

func (w *Watcher) isBelowRoot(path string) bool {
	rest, ok := strings.CutPrefix(path, w.root)
	return ok && rest != "" && (rest[0] == '/' || w.root == "/")
}

func isGone(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP)
}
