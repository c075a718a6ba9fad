package rpc_test

import (
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/codenavi/codenavi/rpc"
)

func wantRefusal(t *testing.T, path, cause string) {
	t.Helper()
	listener, err := rpc.Listen(path)
	if err == nil {
		listener.Close()
		t.Fatal("Listen succeeded")
	}
	if gotCause, remedy, _ := strings.Cut(err.Error(), "\n"); !strings.Contains(gotCause, cause) || remedy == "" {
		t.Errorf("got %q, want %q and a remedy", err, cause)
	}
}

func TestSocketIsPrivateUnderAnyUmask(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	path, _ := start(t, sample)
	for path, want := range map[string]fs.FileMode{path: 0o600, filepath.Dir(path): 0o700} {
		info, err := os.Stat(path)
		check(t, err)
		if got := info.Mode().Perm(); got != want {
			t.Errorf("%s has mode %o, want %o", path, got, want)
		}
	}
}

func TestListenNeverOpensAnAbstractSocket(t *testing.T) {
	t.Chdir(filepath.Dir(filepath.Dir(socketPath(t))))
	listener, err := rpc.Listen("@s")
	check(t, err)
	defer listener.Close()
	_, err = os.Stat("@s")
	check(t, err)
}

func TestListenReplacesADeadSocket(t *testing.T) {
	path := socketPath(t)
	dead, err := rpc.Listen(path)
	check(t, err)
	dead.(*net.UnixListener).SetUnlinkOnClose(false)
	check(t, dead.Close())

	listener, err := rpc.Listen(path)
	check(t, err)
	serve(t, listener, sample)
	roundTrip(t, path)
}

func TestListenLeavesALiveSocket(t *testing.T) {
	path, _ := start(t, sample)
	wantRefusal(t, path, "another program is listening on "+path)
	roundTrip(t, path)
}

func TestListenLeavesAFile(t *testing.T) {
	path := socketPath(t)
	check(t, os.Mkdir(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte("notes"), 0o600))
	wantRefusal(t, path, "is not a socket")
	wantRefusal(t, filepath.Join(path, "s"), "not a directory")
	if text, err := os.ReadFile(path); string(text) != "notes" {
		t.Errorf("the file now holds %q, %v", text, err)
	}
}

func TestListenRefusesAnOpenFolder(t *testing.T) {
	path := socketPath(t)
	check(t, os.Mkdir(filepath.Dir(path), 0o700))
	check(t, os.Chmod(filepath.Dir(path), 0o755))
	wantRefusal(t, path, "is open to other users (mode 755)")
}

func TestListenExplainsALongPath(t *testing.T) {
	path := socketPath(t)
	path += strings.Repeat("x", len(syscall.RawSockaddrUnix{}.Path)-1-len(path))
	listener, err := rpc.Listen(path)
	check(t, err)
	check(t, listener.Close())
	wantRefusal(t, path+"x", "the system allows")
}
