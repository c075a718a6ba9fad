package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A mirror holds the content of each file, by path.
type mirror map[string]string

// refresh reads path again, and gives add each folder before listing it.
func (m mirror) refresh(path string, add func(string)) error {
	maps.DeleteFunc(m, func(file, _ string) bool { return file == path || strings.HasPrefix(file, path+"/") })
	return filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // it changed meanwhile, and that is reported too
		}
		if entry.IsDir() {
			add(path)
		} else if text, err := os.ReadFile(path); err == nil {
			m[path] = string(text)
		}
		return nil
	})
}

// churn changes the tree at random. Many of its steps fail, as when there is nothing to move.
func churn(dir string, random *rand.Rand, steps int) (done int) {
	folder := func() string {
		path := dir
		for range 1 + random.IntN(3) {
			path = filepath.Join(path, fmt.Sprint(random.IntN(2)))
		}
		return path
	}
	for range steps {
		var err error
		switch path := folder(); random.IntN(6) {
		case 0:
			err = os.RemoveAll(path)
		case 1, 2:
			err = os.Rename(path, folder())
		default:
			err = errors.Join(os.MkdirAll(path, 0o755), os.WriteFile(path+"/f", fmt.Append(nil, random.Int()), 0o600))
		}
		if err == nil {
			done++
		}
	}
	return done
}

// The tree changes while batches are taken and walked, so folders move and inodes are reused in the middle of an Add.
func TestMirrorStaysTrueUnderChurn(t *testing.T) {
	tr, kept := newTree(t, Options{}), mirror{}
	catchUp := func() {
		tr.sync()
		batch := tr.Take()
		if batch.Rescan {
			t.Fatalf("a rescan; polling: %q", tr.Polling())
		}
		for _, path := range batch.Paths {
			must(t, kept.refresh(path, tr.Add))
		}
	}
	random, changes := rand.New(rand.NewPCG(1, 1)), 0
	for round := range 300 {
		done := make(chan int, 1)
		go func() { done <- churn(tr.dir, random, 20) }()
		for len(done) == 0 {
			catchUp()
		}
		changes += <-done
		catchUp()

		fresh, folders := mirror{}, 0
		must(t, fresh.refresh(tr.dir, func(string) { folders++ }))
		if !maps.Equal(kept, fresh) {
			t.Fatalf("round %d:\n kept %v\nfresh %v", round, kept, fresh)
		}
		expectWatches(t, folders+1)
	}
	if changes < 3000 {
		t.Errorf("only %d changes were made", changes)
	}
}
