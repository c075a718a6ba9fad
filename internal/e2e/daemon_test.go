package e2e

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/codenavi/codenavi/internal/embed/embedtest"
	"github.com/codenavi/codenavi/internal/grammarbuild"
	"github.com/codenavi/codenavi/internal/grammarbuild/grammartest"
)

// bin is the folder of the built programs.
var bin string

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "codenavi-bin"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(bin)
	m.Run()
}

var build = sync.OnceValue(func() error {
	for program, cgo := range map[string]string{"codenavid": "1", "codenavictl": "0"} {
		cmd := exec.Command("go", "build", "-buildvcs=false", "-o", bin, "../../cmd/"+program)
		cmd.Env = append(os.Environ(), "CGO_ENABLED="+cgo)
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("build %s: %w\n%s", program, err, out)
		}
	}
	if err := grammarbuild.Install(grammartest.Folder(), filepath.Join(bin, "grammars")); err != nil {
		return err
	}
	// go test answers from its cache unless a folder that the test itself has read is changed.
	_, err := filepath.Glob("../../[a-z]*/*/*/*/*/*")
	return err
})

// A user has a home of their own, with the XDG folders in it. Only the cache of models is shared.
type user struct {
	t    *testing.T
	home string
	env  []string
}

func newUser(t *testing.T) *user {
	t.Helper()
	must(t, build())
	home, err := os.MkdirTemp("", "codenavi") // t.TempDir is too long for a socket's path
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(home) })
	env := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "CODENAVI_") })
	return &user{t, home, append(env,
		"HOME="+home, "XDG_CONFIG_HOME="+home+"/config", "XDG_STATE_HOME="+home+"/state", "XDG_CACHE_HOME="+home+"/cache",
		"XDG_RUNTIME_DIR="+home, "NOTIFY_SOCKET="+home+"/notify",
		"CODENAVI_PORT=0", "RERANKER_MODEL=", "CODENAVI_DEVICE=cpu", "CODENAVI_PACKAGE_INDEX="+embedtest.Options(t).PackageIndex,
	)}
}

func (u *user) path(name string) string { return filepath.Join(u.home, name) }

// command prepares one of the programs, to run in the user's home.
func (u *user) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(bin, program), args...)
	cmd.Dir, cmd.Env = u.home, u.env
	return cmd
}

// A daemon is a running codenavid.
type daemon struct {
	*user
	cmd      *exec.Cmd
	endpoint string
	notices  net.PacketConn // hears what systemd would
	exited   context.Context
}

// start runs codenavid until it tells systemd that it is ready. It is killed at the end of the test, unless it was stopped.
func (u *user) start(args ...string) *daemon {
	u.t.Helper()
	os.Remove(u.path("notify"))
	notices, err := net.ListenPacket("unixgram", u.path("notify"))
	must(u.t, err)
	log, err := os.Create(u.path("log"))
	must(u.t, err)
	defer log.Close()

	exited, exit := context.WithCancel(context.Background())
	d := &daemon{user: u, notices: notices, exited: exited}
	d.cmd = u.command(u.t.Context(), "codenavid", append([]string{"--cache-dir", embedtest.CacheDir(u.t)}, args...)...)
	d.cmd.Stderr = log
	must(u.t, d.cmd.Start())
	go func() {
		defer exit()
		_ = d.cmd.Wait() // stop reads the outcome
		// An empty notice ends any wait for one that will now never come.
		_, _ = notices.WriteTo(nil, notices.LocalAddr())
	}()
	u.t.Cleanup(func() {
		<-exited.Done()
		notices.Close()
	})

	_, status, _ := strings.Cut(d.awaitNotice("READY=1"), "STATUS=Serving MCP at ")
	d.endpoint = strings.TrimSpace(status)
	return d
}

func (d *daemon) awaitNotice(state string) string {
	d.t.Helper()
	buffer := make([]byte, 4096)
	n, _, err := d.notices.ReadFrom(buffer)
	if err != nil || !strings.Contains(string(buffer[:n]), state) {
		d.t.Fatalf("want the notice %s, got %q (%v). The log:\n%s", state, buffer[:n], err, d.log())
	}
	return string(buffer[:n])
}

// log returns what the user's latest daemon has logged.
func (u *user) log() string {
	text, err := os.ReadFile(u.path("log"))
	must(u.t, err)
	return string(text)
}

// stop sends SIGTERM, and expects a clean exit.
func (d *daemon) stop() {
	d.t.Helper()
	must(d.t, d.cmd.Process.Signal(syscall.SIGTERM))
	d.awaitNotice("STOPPING=1")
	if <-d.exited.Done(); !d.cmd.ProcessState.Success() {
		d.t.Fatalf("codenavid ended with %s:\n%s", d.cmd.ProcessState, d.log())
	}
}
