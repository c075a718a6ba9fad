package codebase

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/codenavi/codenavi/internal/index"
	"github.com/codenavi/codenavi/internal/wire"
	"github.com/codenavi/codenavi/store"
)

const (
	// shelfLife is how long the index of a folder is kept after it was last served.
	shelfLife = 30 * 24 * time.Hour
	// Contents that no file has are kept, so that going back to a branch costs nothing. They go once they
	// outnumber the files, or take half as much room as the rest, and pass the floor for that measure.
	garbageCountFloor = 100
	garbageSizeFloor  = 4 << 20
)

// markServed writes a root's wire record: when it was last served, in seconds since 1970, and whether as a worktree.
func (s *Set) markServed(c *Codebase) error {
	var w wire.Writer
	w.Int(time.Now().Unix())
	w.Bool(c.Base != nil)
	return s.Store.Codebases().Write(store.Record{Name: c.Root, Value: w.Record})
}

// forget deletes what the store has on a root. The contents and vectors that only it used become garbage.
func (s *Set) forget(root string) error {
	if err := errors.Join(s.Store.Files(root).Clear(), s.Store.Segments(root).Clear()); err != nil {
		return err
	}
	return s.Store.Codebases().Write(store.Record{Name: root})
}

// keptRoots forgets the roots that are past their shelf life, and worktrees that are gone. It returns the others.
func (s *Set) keptRoots() ([]string, error) {
	s.changing.Lock()
	defer s.changing.Unlock()
	var (
		records []store.Record
		roots   []string
	)
	err := s.Store.Codebases().Scan(func(r store.Record) { records = append(records, r) })
	for _, r := range records {
		fields := wire.NewReader(r.Value)
		age, worktree := time.Since(time.Unix(fields.Int(), 0)), fields.Bool()
		served := slices.IndexFunc(s.Every(), func(c *Codebase) bool { return c.Root == r.Name })
		if served < 0 && (age > shelfLife || worktree && !exists(r.Name)) {
			err = errors.Join(err, s.forget(r.Name))
			continue
		}
		if served >= 0 && age > 24*time.Hour {
			err = errors.Join(err, s.markServed(s.Every()[served]))
		}
		roots = append(roots, r.Name)
	}
	return roots, err
}

// collect deletes the contents and vectors that no stored file uses, if there are enough of them or all is set.
//
// Writers go on meanwhile. Only what was stored before the files were listed can be deleted, and the
// worst that a race can do is to make the next start parse or embed something again.
func (s *Set) collect(ctx context.Context, all bool) error {
	garbage := map[string]int64{}
	if err := s.contents.table.List(func(name string, size int64) { garbage[name] = size }); err != nil {
		return err
	}
	files, err := s.storedFiles()
	if err != nil {
		return err
	}
	var usedSize, garbageSize int64
	for _, f := range files {
		name := string(f.entry.key[:])
		usedSize += garbage[name]
		delete(garbage, name)
	}
	for _, size := range garbage {
		garbageSize += size
	}
	if !all && len(garbage) <= max(garbageCountFloor, len(files)) && garbageSize <= max(garbageSizeFloor, usedSize/2) {
		return nil
	}
	s.Logger.Debug("collecting garbage", "contents", len(garbage), "bytes", garbageSize)
	err = s.contents.table.DeleteFunc(func(name string) bool {
		_, unused := garbage[name]
		return unused
	})
	return errors.Join(err, s.collectVectors(ctx), s.Store.Reclaim())
}

// storedFiles returns the indexed files of every kept root, served or not.
func (s *Set) storedFiles() ([]update, error) {
	roots, err := s.keptRoots()
	if err != nil {
		return nil, err
	}
	var files []update
	for _, root := range roots {
		stored, err := storedEntries(s.Store, root)
		if err != nil {
			return nil, err
		}
		files = append(files, slices.DeleteFunc(stored, func(u update) bool { return !u.entry.indexed() })...)
	}
	return files, nil
}

// collectVectors does nothing unless the model is loaded, since only that says which vectors are wanted.
func (s *Set) collectVectors(ctx context.Context) error {
	model := s.embedder()
	if model == nil {
		return nil
	}
	e, garbage := newEmbedding(s.Store, model), map[string]bool{}
	if err := e.table.List(func(name string, _ int64) { garbage[name] = true }); err != nil {
		return err
	}
	files, err := s.storedFiles()
	if err != nil {
		return err
	}
	for _, f := range files {
		if err := ctx.Err(); err != nil {
			return err
		}
		if content := s.contents.known(f.entry.key); content != nil {
			for _, passage := range e.passages(&index.File{Path: f.path, Content: content}) {
				delete(garbage, vectorName(passage))
			}
		}
	}
	return errors.Join(e.table.DeleteFunc(func(name string) bool { return garbage[name] }), s.Store.DropVectorsExcept(e.info.ID))
}
