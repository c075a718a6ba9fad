package watch

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
)

// A feed is one inotify instance: its watches, its barrier, and the goroutine that moves its events to the pending set.
// A feed that has lost events is replaced, never repaired.
type feed struct {
	notify  *fsnotify.Watcher
	pending *pending
	log     *slog.Logger
	barrier *barrier
	drained chan struct{}

	// Guarded by Watcher.mu.
	folders folderSet
	local   map[uint64]bool // the devices known to report their changes
}

func openFeed(cookieDir string, add addFunc, p *pending, log *slog.Logger) (*feed, error) {
	notify, err := fsnotify.NewWatcher()
	if errors.Is(err, syscall.EMFILE) {
		return nil, errNoInstances
	} else if err != nil {
		return nil, err
	}
	cookie, err := openCookie(cookieDir, add, notify)
	if err != nil {
		return nil, errors.Join(err, notify.Close())
	}
	f := &feed{notify: notify, pending: p, log: log, drained: make(chan struct{}), folders: newFolderSet(), local: map[uint64]bool{}}
	f.barrier = &barrier{cookie: cookie, lost: f.lost}
	go f.drain()
	return f, nil
}

// openCookie returns a file that notify watches and that has no name. The watch lasts while the file is open,
// so a cleaner cannot take the cookie away and a crash leaves nothing behind.
//
// The cookie is made in a folder of its own, which is removed too. A watch on the folder that held it
// would still hear each write, and an event that came twice would let the barrier's next callers through early.
func openCookie(parent string, add addFunc, notify *fsnotify.Watcher) (*os.File, error) {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, fmt.Errorf("make the folder for the sync barrier: %w", err)
	}
	dir, err := os.MkdirTemp(parent, "sync-")
	if err != nil {
		return nil, fmt.Errorf("make the folder for the sync barrier: %w", err)
	}
	cookie, err := os.Create(filepath.Join(dir, "cookie"))
	if err != nil {
		return nil, errors.Join(fmt.Errorf("make the file for the sync barrier: %w", err), os.Remove(dir))
	}
	if err := errors.Join(add.watch(notify, cookie.Name()), os.RemoveAll(dir)); err != nil {
		return nil, errors.Join(err, cookie.Close())
	}
	return cookie, nil
}

// An addFunc is [fsnotify.Watcher.Add], or a stand-in that fails.
type addFunc func(notify *fsnotify.Watcher, path string) error

func (add addFunc) watch(notify *fsnotify.Watcher, path string) error {
	err := add(notify, path)
	if errors.Is(err, syscall.ENOSPC) {
		return errNoWatches
	} else if err != nil {
		return fmt.Errorf("watch %s: %w", path, err)
	}
	return nil
}

// drain runs until notify is closed. It must not call notify, which sends some errors while holding its lock.
func (f *feed) drain() {
	defer close(f.drained)
	cookie := filepath.Clean(f.barrier.cookie.Name())
	for {
		select {
		case event, ok := <-f.notify.Events:
			if !ok {
				return
			}
			if path := filepath.Clean(event.Name); path != cookie {
				f.pending.mark(path, event.Has(fsnotify.Create|fsnotify.Rename|fsnotify.Remove))
			} else if event.Has(fsnotify.Write) {
				f.barrier.arrived()
			}
		case err, ok := <-f.notify.Errors:
			if !ok {
				return
			}
			// EINVAL is fsnotify failing to unwatch a moved folder that has been deleted since. Nothing is lost by that.
			if !errors.Is(err, syscall.EINVAL) {
				f.lost(err)
				f.barrier.lift()
			}
		}
	}
}

func (f *feed) lost(cause error) {
	now := time.Now()
	f.pending.lostAt.Store(&now)
	f.pending.markRescan()
	f.log.Info("file events were lost; looking at every file", "cause", cause)
}

func (f *feed) unwatch(dir string) {
	f.folders.remove(dir)
	// The kernel and fsnotify each drop the watch of a deleted folder on their own.
	err := f.notify.Remove(dir)
	if err != nil && !errors.Is(err, fsnotify.ErrNonExistentWatch) && !errors.Is(err, syscall.EINVAL) {
		f.log.Warn("cannot release a watch", "folder", dir, "error", err)
	}
}

func (f *feed) unwatchTree(dir string) {
	for _, watched := range f.folders.appendTree(nil, dir) {
		f.unwatch(watched)
	}
}

func (f *feed) close() error {
	f.barrier.lift()
	err := f.notify.Close()
	<-f.drained
	return errors.Join(err, f.barrier.cookie.Close())
}
