package config

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type env map[string]string

func (e env) get(name string) string { return e[name] }

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestDefaultPaths(t *testing.T) {
	underHome := Paths{
		"/h/.config/codenavi/settings.json", "/h/.local/state/codenavi", "/h/.cache/codenavi", "/h/.local/state/codenavi/run/admin.sock",
	}
	for _, c := range []struct {
		env  env
		want Paths
	}{
		{env{"HOME": "/h"}, underHome},
		{env{"HOME": "/h/", "XDG_CONFIG_HOME": "relative", "XDG_RUNTIME_DIR": "run"}, underHome},
		{
			env{"XDG_CONFIG_HOME": "/c", "XDG_STATE_HOME": "/s/", "XDG_CACHE_HOME": "/k", "XDG_RUNTIME_DIR": "/r"},
			Paths{"/c/codenavi/settings.json", "/s/codenavi", "/k/codenavi", "/r/codenavi/admin.sock"},
		},
	} {
		if got, err := DefaultPaths(c.env.get); err != nil || got != c.want {
			t.Errorf("%v: got %+v, %v", c.env, got, err)
		}
	}
	_, err := DefaultPaths(env{"XDG_CONFIG_HOME": "/c"}.get)
	wantError(t, err, "XDG_STATE_HOME", "Set HOME")
}

func TestSocketPathAlwaysFits(t *testing.T) {
	base, seen := t.TempDir(), map[string]bool{}
	for _, length := range []int{maxSocketPath, maxSocketPath + 1, 200} {
		runtime := filepath.Join(base, strings.Repeat("r", max(1, length-len(base+"//codenavi/admin.sock"))))
		paths, err := DefaultPaths(env{"HOME": "/h", "XDG_RUNTIME_DIR": runtime}.get)
		must(t, err)
		if again, _ := DefaultPaths(env{"HOME": "/other", "XDG_RUNTIME_DIR": runtime, "TMPDIR": "/t"}.get); again.Socket != paths.Socket {
			t.Errorf("two programs disagree: %s and %s", paths.Socket, again.Socket)
		}
		must(t, os.MkdirAll(filepath.Dir(paths.Socket), 0o700))
		listener, err := net.Listen("unix", paths.Socket)
		must(t, err)
		must(t, listener.Close())
		must(t, os.Remove(filepath.Dir(paths.Socket)))
		seen[paths.Socket] = true
	}
	if len(seen) < 2 {
		t.Errorf("different folders share the socket %v", seen)
	}
}
