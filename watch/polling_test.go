package watch

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/unix"
)

func TestOverflowAsksForOneRescan(t *testing.T) {
	setting, err := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	must(t, err)
	queue, err := strconv.Atoi(strings.TrimSpace(string(setting)))
	must(t, err)
	const readAhead = 4096 // the events that fsnotify's buffer holds

	tr := newTree(t, Options{}, "0", "1", "a/b/f")
	resume := tr.stall()
	for i := 0; i < queue+readAhead && err == nil; i++ {
		err = os.Chmod(tr.path(fmt.Sprint(i%2)), 0o600) // in turns, since the kernel merges repeats
	}
	tr.move("a", "moved")
	resume()
	must(t, err)

	tr.expectRescan()
	tr.write("moved/b/f")
	tr.expect("moved/b/f")
	expectWatches(t, 4)
	if reason := tr.Polling(); reason != "" {
		t.Errorf("polling: %s", reason)
	}
}

func TestBrokenCookieAsksForOneRescan(t *testing.T) {
	tr := newTree(t, Options{}, "a/f")
	must(t, tr.feed.Load().barrier.cookie.Close())
	tr.expectRescan()
	tr.write("a/f")
	tr.expect("a/f")
}

var pollOften = Options{Quiet: time.Millisecond, PollInterval: time.Millisecond}

func (tr *tree) expectPolling(remedy string) {
	tr.t.Helper()
	if reason := tr.Polling(); !strings.Contains(reason, remedy) {
		tr.t.Fatalf("the reason for polling is %q, want %q", reason, remedy)
	}
	expectWatches(tr.t, 0)
	for range 3 {
		if tr.awaitDue(); !tr.Take().Rescan {
			tr.t.Fatalf("a poll asks for no rescan")
		}
	}
}

func TestExhaustedWatches(t *testing.T) {
	for limit, at := range []string{"the cookie", "the root", "a folder"} {
		t.Run("at "+at, func(t *testing.T) {
			tr := treeAt(t, t.TempDir(), "a/f", "b/f")
			tr.adopt(newWatcher(tr.dir, pollOften, func(notify *fsnotify.Watcher, path string) error {
				if len(notify.WatchList()) == limit {
					return syscall.ENOSPC
				}
				return notify.Add(path)
			}))
			tr.expectPolling("sysctl fs.inotify.max_user_watches")
		})
	}
}

func TestExhaustedInstances(t *testing.T) {
	tr := treeAt(t, t.TempDir())
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max}))
	w, err := New(tr.dir, pollOften)
	must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit))
	tr.adopt(w, err).expectPolling("sysctl fs.inotify.max_user_instances")
}

func TestUnusableCookieDir(t *testing.T) {
	tr := treeAt(t, t.TempDir(), "file")
	opts := pollOften
	opts.CookieDir = tr.path("file/run")
	tr.open(opts).expectPolling(tr.path("file"))
}

func TestEverySyncAsksForARescanWhenPolling(t *testing.T) {
	tr := newTree(t, Options{Poll: true, PollInterval: time.Hour})
	for range 2 {
		if tr.Pending() || tr.Polling() == "" {
			t.Fatalf("Pending is %t and Polling %q", tr.Pending(), tr.Polling())
		}
		tr.expectRescan()
	}
}

func TestRemoteFilesystems(t *testing.T) {
	for magic, want := range map[uint32]string{
		unix.NFS_SUPER_MAGIC: "NFS", unix.CIFS_SUPER_MAGIC: "SMB", unix.FUSE_SUPER_MAGIC: "FUSE", unix.V9FS_MAGIC: "9p",
		unix.EXT4_SUPER_MAGIC: "", unix.BTRFS_SUPER_MAGIC: "", unix.OVERLAYFS_SUPER_MAGIC: "", unix.TMPFS_MAGIC: "",
	} {
		if got := remoteFilesystem(magic); got != want {
			t.Errorf("%#x is %q, want %q", magic, got, want)
		}
	}
}
