package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"
	"testing"
)

func dumpOf(t *testing.T, s *Store) []byte {
	t.Helper()
	var dump bytes.Buffer
	must(t, s.Dump(t.Context(), &dump))
	return dump.Bytes()
}

func wantListing(t *testing.T, table Table, want string) {
	t.Helper()
	if got := listing(t, table); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAdoptionKeepsOnlyWhatUsersMadeMeanwhile(t *testing.T) {
	s := open(t, t.TempDir())
	notes := s.UserData("notes")
	fill(t, s, 0, 10)
	must(t, notes.Write(Record{"old", []byte("1")}, Record{"doomed", []byte("2")}))
	dump := dumpOf(t, s)
	must(t, notes.Write(Record{"later", []byte("3")}, Record{Name: "old"}))

	draft, err := s.Stage(t.Context(), bytes.NewReader(dump))
	must(t, err)
	fill(t, s, 10, 20)
	must(t, notes.Write(Record{"meanwhile", []byte("4")}, Record{Name: "doomed"}))
	must(t, errors.Join(draft.Adopt(Record{"a", []byte("5")}), draft.Close()))

	wantListing(t, notes, "meanwhile=4 old=1")
	wantListing(t, s.State(), "a=5")
	wantListing(t, s.UserData("chats"), "")
	if n := held(t, s); n != 10 || len(s.Problems()) > 0 {
		t.Errorf("it has %d records, and %v", n, s.Problems())
	}
}

func TestABadDumpChangesNothing(t *testing.T) {
	s := open(t, t.TempDir())
	fill(t, s, 0, 10)
	dump := dumpOf(t, s)
	newer := bytes.Replace(dump, []byte(formatKey+"\x01"+strconv.Itoa(format)), []byte(formatKey+"\x01"+strconv.Itoa(format+1)), 1)
	for _, c := range []struct {
		dump []byte
		want error
	}{{nil, ErrDamaged}, {[]byte{0}, ErrDamaged}, {dump[:len(dump)/2], ErrDamaged}, {dump[:len(dump)-1], ErrDamaged}, {newer, ErrNewer}} {
		if _, err := s.Stage(t.Context(), bytes.NewReader(c.dump)); !errors.Is(err, c.want) {
			t.Errorf("%d bytes gave %v", len(c.dump), err)
		}
	}
	if n := held(t, s); n != 10 {
		t.Errorf("%d records are left", n)
	}
}

func TestAKilledAdoptionIsAllOrNothing(t *testing.T) {
	for folder, want := range map[string]int{draftFolder: 10, incomingFolder: 20} {
		s, other := open(t, t.TempDir()), open(t, t.TempDir())
		fill(t, s, 0, 10)
		fill(t, other, 0, 20)
		must(t, errors.Join(s.Close(), other.Close(), os.Rename(other.path(indexFolder), s.path(folder))))
		if folder == incomingFolder { // the old database was being deleted
			must(t, os.Remove(s.path(indexFolder+"/MANIFEST")))
		}
		s = open(t, s.dir)
		if _, err := os.Stat(s.path(folder)); err == nil || held(t, s) != want || len(s.Problems()) > 0 {
			t.Errorf("with %s, it has %d records and %v", folder, held(t, s), s.Problems())
		}
	}
}

func TestReclaimFreesSpaceAndLosesNoWrite(t *testing.T) {
	s := open(t, t.TempDir())
	for i := range 100 {
		must(t, s.State().Write(Record{fmt.Sprint(i), bytes.Repeat([]byte{1}, 100<<10)}))
	}
	must(t, s.State().Clear())
	before := diskUsed(s.path(indexFolder))

	reclaimed := make(chan error, 1)
	go func() { reclaimed <- s.Reclaim(t.Context()) }()
	written := 0
	for ; len(reclaimed) == 0 && written < 300; written++ {
		fill(t, s, written, written+1)
	}
	must(t, <-reclaimed)
	if after := diskUsed(s.path(indexFolder)); after > before/3 || held(t, s) != written {
		t.Errorf("%d bytes became %d, with %d of %d records", before, after, held(t, s), written)
	}
	db := s.db
	if must(t, s.Reclaim(t.Context())); s.db != db {
		t.Error("a store without waste was copied")
	}
}
