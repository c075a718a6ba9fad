package systemd_test

import (
	"errors"
	"net"
	"os"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/systemd"
)

// notifySocket returns a name in the working directory, since a socket's path must be short.
func notifySocket(t *testing.T) string {
	t.Chdir(t.TempDir())
	t.Setenv("NOTIFY_SOCKET", "./notify")
	return "./notify"
}

func TestMessages(t *testing.T) {
	manager, err := net.ListenPacket("unixgram", notifySocket(t))
	if err != nil {
		t.Fatal(err)
	}
	defer manager.Close()

	for _, tt := range []struct {
		send func() error
		want string
	}{
		{func() error { return systemd.Ready("serving") }, "READY=1\nSTATUS=serving"},
		{func() error { return systemd.Status("indexing 日本語") }, "STATUS=indexing 日本語"},
		{func() error { return systemd.Status("a\r\nSTOPPING=1\x00\xff") }, "STATUS=a STOPPING=1 \ufffd"},
		{func() error { return systemd.Ready(strings.Repeat("😀", 2000)) }, "READY=1\nSTATUS=" + strings.Repeat("😀", 1000)},
		{systemd.Stopping, "STOPPING=1"},
	} {
		if err := tt.send(); err != nil {
			t.Fatal(err)
		}
		message := make([]byte, 4096)
		n, _, err := manager.ReadFrom(message)
		if got := string(message[:n]); err != nil || got != tt.want {
			t.Errorf("got %q, %v; want %q", got, err, tt.want)
		}
	}
}

func TestOutsideSystemd(t *testing.T) {
	t.Setenv("NOTIFY_SOCKET", "")
	if err := errors.Join(systemd.Ready("a"), systemd.Status("b"), systemd.Stopping()); err != nil {
		t.Error(err)
	}
}

func TestMissingSocketIsReported(t *testing.T) {
	notifySocket(t)
	if err := systemd.Ready("a"); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
