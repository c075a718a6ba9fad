package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/codenavi/codenavi/internal/api"
	"github.com/codenavi/codenavi/rpc"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	reader, writer, err := os.Pipe()
	check(t, err)
	defer writer.Close()
	check(t, reader.Close())
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, "tools") // TestMain put it first in PATH
	cmd.Stdout, cmd.Stderr = writer, &stderr
	if err := cmd.Run(); err != nil || stderr.Len() > 0 {
		t.Errorf("got %v and %q", err, stderr.String())
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestLostOutputIsAFailure(t *testing.T) {
	var stderr strings.Builder
	if code := run(t.Context(), []string{"tools"}, fullDisk{}, &stderr); code != exitError || !strings.Contains(stderr.String(), "no space left") {
		t.Errorf("got %d and %q", code, stderr.String())
	}
}

func TestArgumentMustBeUTF8(t *testing.T) {
	var stderr strings.Builder
	args := []string{"grep", "caf\xe9", "--socket", filepath.Join(shortTempDir(t), "s")}
	if code := run(t.Context(), args, io.Discard, &stderr); code != exitError || !strings.Contains(stderr.String(), `"caf\xe9" is not valid UTF-8`) {
		t.Errorf("got %d and %q", code, stderr.String())
	}
}

func TestDaemonThatDiesDuringACall(t *testing.T) {
	socket := filepath.Join(shortTempDir(t), "s")
	listener, err := rpc.Listen(socket)
	check(t, err)
	defer listener.Close()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			conn.Close()
		}
	}()
	var stdout strings.Builder
	code := run(t.Context(), []string{"status", "--json", "--socket", socket}, &stdout, io.Discard)
	if got := stdout.String(); code != exitError || !strings.Contains(got, "went away") || !strings.Contains(got, string(api.CodeIndex)) {
		t.Errorf("got %d and %s", code, got)
	}
}

// openTerminal returns a new pseudo-terminal, and its other end, which reads what it is shown.
func openTerminal(t *testing.T, columns uint16) (terminal, screen *os.File) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	check(t, err)
	t.Cleanup(func() { screen.Close() })
	fd := int(screen.Fd())
	check(t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	check(t, unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: columns}))
	number, err := unix.IoctlGetUint32(fd, unix.TIOCGPTN)
	check(t, err)
	terminal, err = os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	check(t, err)
	return terminal, screen
}

func TestWaitShowsOneLineOnATerminal(t *testing.T) {
	t.Setenv("TERM", "xterm")
	dir := shortTempDir(t)
	check(t, os.WriteFile(filepath.Join(dir, "status.json"), []byte(`
		{"codebases": [{"name": "a\u001b", "state": "indexing", "progress": {"done": 1, "total": 2}}]}
		{"codebases": [{"name": "a", "state": "searchable", "chunks": 4000, "vectors": 1000}]}
		{"codebases": [{"name": "a", "state": "searchable", "chunks": 4000, "vectors": 1000}]}
		{"codebases": [{"name": "a", "state": "ready"}]}`), 0o600))
	socket := filepath.Join(dir, "s")
	stop, err := serve(socket, &scriptedBackend{dir: dir})
	check(t, err)
	defer func() { check(t, stop()) }()

	terminal, screen := openTerminal(t, 36)
	code := run(t.Context(), []string{"wait", "--socket", socket}, terminal, terminal)
	check(t, terminal.Close())
	shown, err := io.ReadAll(screen)
	if !errors.Is(err, syscall.EIO) { // a pseudo-terminal's end of file
		check(t, err)
	}
	want := eraseLine + `Waiting: a\x1b is indexing 1/2` + eraseLine + "Waiting: a has 1000 of 4000 vectors" + eraseLine
	if code != exitOK || string(shown) != want {
		t.Errorf("got %d and %q, want %q", code, shown, want)
	}
}

func TestManualNamesEveryCommandAndFlag(t *testing.T) {
	manual, err := os.ReadFile("../../docs/cli.md")
	check(t, err)
	for _, c := range commands() {
		_, row, found := strings.Cut(string(manual), "\n| `"+strings.TrimSuffix(strings.TrimPrefix(c.usage(), program+" "), " [FLAGS]")+"` |")
		row, _, _ = strings.Cut(row, "\n")
		if !found {
			t.Errorf("no row for %s", c.usage())
		}
		for _, flag := range c.flags {
			if !strings.Contains(row, "`--"+flag.Names()[0]+"`") {
				t.Errorf("the row of %s lacks --%s", c.name, flag.Names()[0])
			}
		}
	}
}
