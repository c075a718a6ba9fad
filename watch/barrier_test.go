package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

func TestSyncDeliversEveryEarlierChange(t *testing.T) {
	tr := newTree(t, Options{})
	for i := range 1000 {
		name := fmt.Sprint(i % 7)
		tr.write(name)
		tr.expect(name)
	}
}

func TestConcurrentCallersEachSeeTheirOwnWrite(t *testing.T) {
	for name, cookieDir := range map[string]string{"cookie elsewhere": "../run", "cookie in the root": ""} {
		t.Run(name, func(t *testing.T) {
			tr := treeAt(t, filepath.Join(t.TempDir(), "root"))
			tr.open(Options{CookieDir: tr.path(cookieDir)})
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			var mu sync.Mutex
			taken := map[string]bool{}
			wasTaken := func(path string) bool {
				mu.Lock()
				defer mu.Unlock()
				for _, dirty := range tr.Take().Paths {
					taken[dirty] = true
				}
				return taken[path]
			}
			var callers sync.WaitGroup
			for caller := range 16 {
				callers.Go(func() {
					for i := range 200 {
						path := tr.path(fmt.Sprint(caller, "-", i))
						if err := errors.Join(os.Symlink("target", path), tr.Sync(ctx)); err != nil || !wasTaken(path) {
							t.Errorf("%s is not there after Sync: %v", path, err)
							return
						}
					}
				})
			}
			callers.Wait()
		})
	}
}

func TestCookieLeavesNoTrace(t *testing.T) {
	shared := newTree(t, Options{})
	tr := newTree(t, Options{CookieDir: shared.dir})
	shared.sync()
	shared.Take()
	tr.sync()
	shared.expect()

	must(t, os.Remove(shared.dir)) // which works only if it is empty
	tr.write("f")
	tr.expect("f")
}

// stall keeps events from being delivered until the returned function is called, so they pile up in the kernel.
func (tr *tree) stall() (resume func()) {
	tr.pending.mu.Lock()
	tr.write("stall")
	return tr.pending.mu.Unlock
}

func TestAbandonedSyncDoesNotReleaseTheNext(t *testing.T) {
	tr := newTree(t, Options{})
	resume := tr.stall()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := tr.Sync(ctx)
	tr.write("later")
	resume()
	if !errors.Is(err, context.Canceled) {
		t.Errorf("Sync gave %v", err)
	}
	tr.expect("later", "stall")
}

func TestCloseReleasesCallers(t *testing.T) {
	tr := newTree(t, Options{})
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	var started, callers sync.WaitGroup
	for range 8 {
		started.Add(1)
		callers.Go(func() {
			err := tr.Sync(ctx)
			for started.Done(); err == nil; {
				err = tr.Sync(ctx)
			}
			if !errors.Is(err, fs.ErrClosed) {
				t.Errorf("Sync gave %v", err)
			}
		})
	}
	started.Wait()
	must(t, tr.Close())
	callers.Wait()
}

func BenchmarkIdleSync(b *testing.B) {
	tr := newTree(b, Options{})
	for b.Loop() {
		must(b, tr.Sync(b.Context()))
	}
}
