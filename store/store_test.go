package store

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"
)

// writerVariable makes the test program a process that writes to the folder that it names.
const writerVariable = "STORE_TEST_WRITER"

var quiet = slog.New(slog.DiscardHandler)

func TestMain(m *testing.M) {
	if dir := os.Getenv(writerVariable); dir != "" {
		log.Fatal(writeUntilKilled(dir))
	}
	// Badger leaves these two running when it fails to open a damaged folder.
	goleak.VerifyTestMain(m, goleak.IgnoreTopFunction("github.com/dgraph-io/badger/v4.(*DB).monitorCache"),
		goleak.IgnoreTopFunction("github.com/dgraph-io/ristretto/v2/z.(*AllocatorPool).freeupAllocators"))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(dir, quiet)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func wantMessage(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

// valueFor returns values on both sides of the size at which Badger moves them to its log.
func valueFor(name string) []byte {
	return bytes.Repeat([]byte(name), 1+int(name[len(name)-1]%2)*2000)
}

func TestAFolderHasOneUser(t *testing.T) {
	dir := t.TempDir()
	first := open(t, dir)
	for range 2 {
		_, err := Open(dir, quiet)
		wantMessage(t, err, dir, fmt.Sprintf("(process %d)", os.Getpid()), "--data-dir")
	}
	must(t, first.State().Write(Record{"a", []byte("1")}))
	must(t, first.Close())
	if got := listing(t, open(t, dir).State()); got != "a=1" {
		t.Errorf("the next user found %q", got)
	}
}

func TestANewerFormatIsRefusedAndLeftAlone(t *testing.T) {
	dir, newer := t.TempDir(), strconv.Itoa(format+1)
	s := open(t, dir)
	must(t, Table{s, "!"}.Write(Record{"format", []byte(newer)}))
	must(t, s.Close())
	for range 2 {
		_, err := Open(dir, quiet)
		wantMessage(t, err, dir, `format "`+newer+`"`, "Upgrade")
	}
}

func TestAWriteThatCannotFitIsRefused(t *testing.T) {
	wantMessage(t, open(t, t.TempDir()).CheckSpace(1<<60), "MB free", "--data-dir")
}

func TestAClosedStoreSaysSo(t *testing.T) {
	s := open(t, t.TempDir())
	must(t, s.Close())
	s.traffic.Store(trimAfter)
	_, err := s.State().Get("a")
	for i, err := range []error{err, s.State().Write(Record{Name: "a"}), s.State().Clear(), s.Reclaim(t.Context()), s.Trim()} {
		if !errors.Is(err, ErrClosed) {
			t.Errorf("call %d: %v", i, err)
		}
	}
}

func TestTrimDisturbsNoOtherCall(t *testing.T) {
	s := open(t, t.TempDir())
	var (
		users   sync.WaitGroup
		trimmed = make(chan struct{})
		written [3]int
	)
	for user := range written {
		users.Go(func() {
			for ; ; written[user]++ {
				select {
				case <-trimmed:
					return
				default:
				}
				name := fmt.Sprint(user, "/", written[user])
				writeErr := s.Contents().Write(Record{name, valueFor(name)})
				if value, err := s.Contents().Get(name); writeErr != nil || !bytes.Equal(value, valueFor(name)) {
					t.Errorf("record %s: %v", name, errors.Join(writeErr, err))
					return
				}
			}
		})
	}
	for range 5 {
		before := s.db
		s.traffic.Add(trimAfter)
		if err := s.Trim(); err != nil || s.db == before {
			t.Errorf("Trim did not reopen the database: %v", err)
		}
	}
	close(trimmed)
	users.Wait()
	found := 0
	must(t, s.Contents().List(func(string, int64) { found++ }))
	if want := written[0] + written[1] + written[2]; found != want {
		t.Errorf("found %d records, want %d", found, want)
	}
}

// writeUntilKilled prints the name of each record once it is written.
func writeUntilKilled(dir string) error {
	s, err := Open(dir, quiet)
	for i := 0; err == nil; i++ {
		name := fmt.Sprint(os.Getpid(), "/", i)
		if err = s.Contents().Write(Record{name, valueFor(name)}); err == nil {
			_, err = fmt.Println(name)
		}
	}
	return err
}

func TestWritesOutliveAKill(t *testing.T) {
	dir := t.TempDir()
	var names []string
	for _, killAfter := range []int{1, 300, 30} {
		writer := exec.CommandContext(t.Context(), os.Args[0])
		writer.Env, writer.Stderr = append(os.Environ(), writerVariable+"="+dir), os.Stderr
		out, err := writer.StdoutPipe()
		must(t, err)
		must(t, writer.Start())
		for n, lines := 1, bufio.NewScanner(out); lines.Scan(); n++ {
			if names = append(names, lines.Text()); n == killAfter {
				must(t, writer.Process.Kill())
			}
		}
		wantMessage(t, writer.Wait(), "killed")
	}
	table := open(t, dir).Contents()
	for _, name := range names {
		if value, err := table.Get(name); err != nil || !bytes.Equal(value, valueFor(name)) {
			t.Fatalf("record %s: got %d bytes, %v", name, len(value), err)
		}
	}
}
