package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

const filled = 400

func fill(t *testing.T, s *Store, from, to int) {
	t.Helper()
	for i := from; i < to; i++ {
		must(t, s.Contents().Write(Record{fmt.Sprint(i), valueFor(fmt.Sprint(i))}))
	}
}

// held counts the records of fill that a store has, and fails on any that is wrong or unreadable.
func held(t *testing.T, s *Store) (n int) {
	t.Helper()
	must(t, s.Contents().Scan(func(r Record) {
		if n++; !bytes.Equal(r.Value, valueFor(r.Name)) {
			t.Errorf("record %s is wrong", r.Name)
		}
	}))
	return n
}

func problem(s *Store, name string) string {
	for _, p := range s.Problems() {
		if p.Name == name {
			return p.Message
		}
	}
	return ""
}

// A file's length may run far past its text.
type image struct {
	text   []byte
	length int64
}

// imageOf returns a database's files as they are, which for an open one is as a kill would leave them.
func imageOf(t *testing.T, dir string) map[string]image {
	t.Helper()
	sizes, err := fileSizes(filepath.Join(dir, indexFolder))
	must(t, err)
	files := map[string]image{}
	for name, size := range sizes {
		file, err := os.Open(filepath.Join(dir, indexFolder, name))
		must(t, err)
		text := make([]byte, min(size, 2<<20))
		_, err = file.ReadAt(text, 0)
		must(t, errors.Join(err, file.Close()))
		files[name] = image{bytes.TrimRight(text, "\x00"), size}
	}
	return files
}

func (i image) write(t *testing.T, path string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, errors.Join(os.WriteFile(path, i.text, 0o600), os.Truncate(path, i.length)))
}

func (i image) cut(n int) *image { return &image{i.text[:n], int64(n)} }

func (i image) zeroed(from, to int) *image {
	text := slices.Clone(i.text)
	clear(text[from:to])
	return &image{text, i.length}
}

var harms = map[string]func(image) *image{
	"deleted":      func(image) *image { return nil },
	"emptied":      func(i image) *image { return i.cut(0) },
	"cut to 10":    func(i image) *image { return i.cut(min(10, len(i.text))) },
	"halved":       func(i image) *image { return i.cut(len(i.text) / 2) },
	"zeroed first": func(i image) *image { return i.zeroed(0, len(i.text)/3) },
	"zeroed mid":   func(i image) *image { return i.zeroed(len(i.text)/3, len(i.text)/2) },
	"zeroed last":  func(i image) *image { return i.zeroed(len(i.text)/2, len(i.text)) },
}

func TestEachFileHarmedInEachWay(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	fill(t, s, 0, filled/2)
	must(t, s.Close())
	s = open(t, dir)
	fill(t, s, filled/2, filled)
	stops := map[string]map[string]image{"killed": imageOf(t, dir)}
	must(t, s.Close())
	stops["closed"] = imageOf(t, dir)

	for stop, files := range stops {
		for victim := range files {
			for how, harm := range harms {
				t.Run(stop+"/"+victim+"/"+how, func(t *testing.T) {
					t.Parallel()
					openHarmed(t, files, victim, harm(files[victim]))
				})
			}
		}
	}
}

func openHarmed(t *testing.T, files map[string]image, victim string, harmed *image) {
	dir := t.TempDir()
	for name, file := range files {
		if name != victim {
			file.write(t, filepath.Join(dir, indexFolder, name))
		} else if harmed != nil {
			harmed.write(t, filepath.Join(dir, indexFolder, name))
		}
	}
	s := open(t, dir)
	kept, told := held(t, s), problem(s, ProblemDamaged)
	if told == "" && kept != filled {
		t.Fatalf("%d of %d records are left, and nothing was said", kept, filled)
	} else if filepath.Ext(victim) == ".vlog" && kept < filled/2 {
		t.Errorf("only %d records were salvaged", kept)
	}
	if told != "" {
		aside, err := filepath.Glob(filepath.Join(dir, damagedFolder, "*"))
		if err != nil || len(aside) != 1 || !strings.Contains(told, aside[0]) {
			t.Fatalf("%q, with %v set aside (%v)", told, aside, err)
		}
		if harmed != nil && len(harmed.text) > 0 && !keeps(aside[0], victim, bytes.TrimRight(harmed.text, "\x00")) {
			t.Errorf("%s does not have %s as it was found", aside[0], victim)
		}
	}
	fill(t, s, filled, filled+2)
	must(t, s.Close())
	if s = open(t, dir); held(t, s) != kept+2 || len(s.Problems()) > 0 {
		t.Errorf("the next opening has %d records of %d, and %v", held(t, s), kept+2, s.Problems())
	}
}

func keeps(aside, name string, text []byte) bool {
	return slices.ContainsFunc([]string{originalsFolder, indexFolder}, func(folder string) bool {
		found, err := os.ReadFile(filepath.Join(aside, folder, name))
		return err == nil && bytes.HasPrefix(found, text)
	})
}

func TestDamageWhileOpenIsMended(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	fill(t, s, 0, filled)
	log, err := os.OpenFile(filepath.Join(dir, indexFolder, "000001.vlog"), os.O_WRONLY, 0)
	must(t, err)
	_, err = log.WriteAt(make([]byte, 100), 500)
	must(t, errors.Join(err, log.Close()))
	must(t, s.Contents().List(func(string, int64) {}))

	if _, err := s.Contents().Get("1"); !errors.Is(err, ErrDamaged) {
		t.Fatalf("got %v", err)
	}
	if kept := held(t, s); kept < filled/2 || problem(s, ProblemDamaged) == "" {
		t.Errorf("%d records are left, and %v", kept, s.Problems())
	}
	fill(t, s, 0, filled)
	if kept := held(t, s); kept != filled {
		t.Errorf("%d records were stored again", kept)
	}
}

func TestATableCutShortWhileOpenRaisesNoSIGBUS(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	fill(t, s, 0, filled)
	must(t, s.Close())
	s = open(t, dir)
	s.closeWait = time.Minute
	must(t, os.Truncate(filepath.Join(dir, indexFolder, "000001.sst"), 0))
	if err := s.Contents().Scan(func(Record) {}); !errors.Is(err, ErrDamaged) {
		t.Fatalf("got %v", err)
	}
	if fill(t, s, 0, 3); held(t, s) != 3 || problem(s, ProblemDamaged) == "" {
		t.Errorf("it has %d records, and %v", held(t, s), s.Problems())
	}
}

func wantNothingSetAside(t *testing.T, dir string) {
	t.Helper()
	if _, err := os.Stat(filepath.Join(dir, damagedFolder)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("something was set aside (%v)", err)
	}
}

func TestCircumstancesAreNotDamage(t *testing.T) {
	for _, errno := range []syscall.Errno{syscall.EACCES, syscall.EMFILE, syscall.ENOSPC} {
		if err := asDamage(fmt.Errorf("while opening memtables err: %s", errno.Error())); errors.Is(err, ErrDamaged) {
			t.Errorf("%v counts as damage", err)
		}
	}
	dir := t.TempDir()
	s := open(t, dir)
	fill(t, s, 0, 10)

	// With no file to be had, Trim closes the database and cannot open it.
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	must(t, s.closeDatabase())
	s.traffic.Store(trimAfter)
	must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max}))
	err := s.Trim()
	must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit))
	if wantMessage(t, err, "too many open files"); problem(s, ProblemUnopened) == "" {
		t.Errorf("the problems are %v", s.Problems())
	}
	if held(t, s) != 10 || len(s.Problems()) > 0 {
		t.Errorf("the next call found %d records, and %v", held(t, s), s.Problems())
	}
	wantNothingSetAside(t, dir)
}

func TestANewerBadgerIsRefusedAndLeftAlone(t *testing.T) {
	dir := t.TempDir()
	must(t, open(t, dir).Close())
	manifest := imageOf(t, dir)["MANIFEST"]
	if manifest.text[7] != manifestVersion {
		t.Fatalf("Badger writes version %d", manifest.text[7])
	}
	manifest.text[7]++
	manifest.write(t, filepath.Join(dir, indexFolder, "MANIFEST"))
	_, err := Open(dir, quiet)
	wantMessage(t, err, "newer release", "Upgrade")
	wantNothingSetAside(t, dir)
}

func TestAFullDiskStopsWritesUntilThereIsRoom(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	fill(t, s, 0, 10)
	must(t, s.Close())

	var free atomic.Int64
	s, err := openWith(dir, quiet, func(string) (int64, error) { return free.Load(), nil })
	must(t, err)
	for round, when := range []string{"at the start", "while open"} {
		free.Store(1 << 20)
		s.traffic.Store(trimAfter)
		for i, err := range []error{s.State().Write(Record{"a", []byte("1")}), s.Trim()} {
			if !errors.Is(err, ErrFull) {
				t.Errorf("%s, call %d: %v", when, i, err)
			}
		}
		wantMessage(t, errors.New(problem(s, ProblemDisk)), dir, "Free some space")
		free.Store(1 << 40)
		if fill(t, s, 10+round, 11+round); held(t, s) != 11+round || len(s.Problems()) > 0 {
			t.Errorf("%s, room gave %d records and %v", when, held(t, s), s.Problems())
		}
	}

	free.Store(0)
	if must(t, s.Close()); len(imageOf(t, dir)["00001.mem"].text) == 0 {
		t.Error("Close wrote out its log to a full disk")
	}
	free.Store(1 << 40)
	must(t, s.Close())
	wantNothingSetAside(t, dir)
}
