package rpc_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"go.uber.org/goleak"

	"github.com/codenavi/codenavi/rpc"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var quiet = slog.New(slog.DiscardHandler)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// socketPath is in a folder that does not exist yet. It avoids t.TempDir, whose paths can be too long.
func socketPath(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "rpc")
	check(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	return filepath.Join(dir, "run", "s")
}

// start serves handler until stop is called or the test ends.
func start(t *testing.T, handler rpc.Handler) (path string, stop func()) {
	t.Helper()
	path = socketPath(t)
	listener, err := rpc.Listen(path)
	check(t, err)
	return path, serve(t, listener, handler)
}

func serve(t *testing.T, listener net.Listener, handler rpc.Handler) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := rpc.Serve(ctx, listener, handler, quiet); err != nil {
			t.Errorf("Serve: %v", err)
		}
	}()
	stop = func() {
		cancel()
		<-done
	}
	t.Cleanup(stop)
	return stop
}

func connect(t *testing.T, path, text string) *net.UnixConn {
	t.Helper()
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Net: "unix", Name: path})
	check(t, err)
	t.Cleanup(func() { conn.Close() })
	_, err = io.WriteString(conn, text)
	check(t, err)
	return conn
}

// exchange does what `echo TEXT | socat` does.
func exchange(t *testing.T, path, text string) string {
	t.Helper()
	conn := connect(t, path, text)
	check(t, conn.CloseWrite())
	replies, err := io.ReadAll(conn)
	check(t, err)
	return strings.TrimSuffix(string(replies), "\n")
}

func sample(ctx context.Context, method string, params json.RawMessage) (any, error) {
	switch method {
	case "echo":
		return params, ctx.Err()
	case "refuse":
		return nil, fmt.Errorf("wrapped: %w", &rpc.Error{Code: 7, Message: "no", Data: json.RawMessage(`[1]`)})
	case "panic":
		panic("boom")
	case "unencodable":
		return func() {}, nil
	default:
		return nil, errors.New("plain")
	}
}

// expand writes out the member that every message starts with.
func expand(text string) string { return strings.ReplaceAll(text, "{~", `{"jsonrpc":"2.0",`) }

func TestProtocol(t *testing.T) {
	const (
		one       = `{~"id":1,"method":"echo"}`
		oneReply  = `{~"id":1,"result":null}`
		notice    = `{~"method":"echo"}`
		malformed = `"error":{"code":-32600,"message":"a request is an object with \"jsonrpc\": \"2.0\" and the name of a \"method\""}}`
		badBatch  = `{~"id":null,"error":{"code":-32600,"message":"a batch must hold from 1 to 1000 requests"}}`
	)
	path, _ := start(t, sample)
	for _, tt := range []struct{ name, send, want string }{
		{"params", `{~"id":1,"method":"echo","params":{"a": "<\n>"}}` + "\n", `{~"id":1,"result":{"a":"<\n>"}}`},
		{"null params", `{~"id":1,"method":"echo","params":null}`, oneReply},
		{"as editors save it", "\ufeff" + one + " \r\n\r\n" + one, oneReply + "\n" + oneReply},
		{"string id", `{~"id":"a","method":"echo"}`, `{~"id":"a","result":null}`},
		{"null id", `{~"id":null,"method":"echo"}`, `{~"id":null,"result":null}`},
		{"huge id", `{~"id":12345678901234567890123.5,"method":"echo"}`, `{~"id":12345678901234567890123.5,"result":null}`},
		{"object id", `{~"id":{"n":[1]},"method":"echo"}`, `{~"id":{"n":[1]},"result":null}`},
		{"notifications", notice + "\n" + `{~"method":"panic"}` + "\n" + one, oneReply},
		{"own error", `{~"id":1,"method":"refuse"}`, `{~"id":1,"error":{"code":7,"message":"no","data":[1]}}`},
		{"other error", `{~"id":1,"method":"x"}`, `{~"id":1,"error":{"code":-32603,"message":"plain"}}`},
		{
			"panic", `{~"id":1,"method":"panic"}` + "\n" + one,
			`{~"id":1,"error":{"code":-32603,"message":"panic failed through a bug, which the server has logged: boom"}}` + "\n" + oneReply,
		},
		{
			"unencodable result", `{~"id":1,"method":"unencodable"}`,
			`{~"id":1,"error":{"code":-32603,"message":"encode the result of unencodable: json: unsupported type: func()"}}`,
		},
		{
			"parse error", "{\n" + one,
			`{~"id":null,"error":{"code":-32700,"message":"the line is not one JSON value: unexpected end of JSON input"}}` + "\n" + oneReply,
		},
		{"no version", `{"id":1,"method":"echo"}`, `{~"id":1,` + malformed},
		{"method is a number", `{~"method":1}`, `{~"id":null,` + malformed},
		{
			"scalar params", `{~"id":1,"method":"echo","params":1}`,
			`{~"id":1,"error":{"code":-32600,"message":"\"params\" must be an object or an array"}}`,
		},
		{"batch", "[" + notice + ",null," + one + "]", `[{~"id":null,` + malformed + "," + oneReply + "]"},
		{"batch of notifications", "[" + notice + "]", ""},
		{"empty batch", "[]", badBatch},
		{"largest batch", "[" + strings.Repeat(notice+",", 999) + one + "]", "[" + oneReply + "]"},
		{"batch past the limit", "[" + strings.Repeat(notice+",", 1000) + one + "]", badBatch},
		{"longest line", strings.Repeat(" ", 4<<20-len(expand(one))-1) + one + "\n", oneReply},
		{
			"line past the limit", strings.Repeat("[", 4<<20),
			`{~"id":null,"error":{"code":-32600,"message":"the request is longer than the limit of 4 MiB"}}`,
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if got, want := exchange(t, path, expand(tt.send)), expand(tt.want); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
}

// A blocker's method "block" runs until it is released or cancelled. Its others are those of sample.
type blocker struct {
	started, release chan struct{}
	ended            chan error
}

func newBlocker() *blocker {
	return &blocker{started: make(chan struct{}), release: make(chan struct{}), ended: make(chan error, 1)}
}

func (b *blocker) handle(ctx context.Context, method string, params json.RawMessage) (any, error) {
	if method != "block" {
		return sample(ctx, method, params)
	}
	close(b.started)
	select {
	case <-ctx.Done():
	case <-b.release:
	}
	b.ended <- ctx.Err()
	return "released", ctx.Err()
}

var block = expand(`{~"id":1,"method":"block"}` + "\n")

// roundTrip shows that other clients are served meanwhile, and gives the server a turn to notice earlier events.
func roundTrip(t *testing.T, path string) {
	t.Helper()
	if got := exchange(t, path, expand(`{~"id":1,"method":"echo"}`)); !strings.Contains(got, "result") {
		t.Fatalf("another client got %s", got)
	}
}

func TestHalfClosedClientGetsItsAnswer(t *testing.T) {
	b := newBlocker()
	path, _ := start(t, b.handle)
	conn := connect(t, path, block)
	check(t, conn.CloseWrite())
	<-b.started
	roundTrip(t, path)
	close(b.release)
	if got, _ := io.ReadAll(conn); !strings.Contains(string(got), `"result":"released"`) {
		t.Errorf("got %s", got)
	}
}

func TestCallEndsWhenItsClientGoesAway(t *testing.T) {
	for _, halfCloseFirst := range []bool{false, true} {
		b := newBlocker()
		path, _ := start(t, b.handle)
		conn := connect(t, path, block+expand(`{~"id":2,"method":"echo"}`+"\n"))
		<-b.started
		if halfCloseFirst {
			check(t, conn.CloseWrite())
			roundTrip(t, path)
		}
		check(t, conn.Close())
		if err := <-b.ended; !errors.Is(err, context.Canceled) {
			t.Errorf("the call ended with %v", err)
		}
	}
}

func TestNotificationOutlivesItsClient(t *testing.T) {
	b := newBlocker()
	path, _ := start(t, b.handle)
	check(t, connect(t, path, expand(`{~"method":"block"}`+"\n")).Close())
	<-b.started
	roundTrip(t, path)
	close(b.release)
	check(t, <-b.ended)
}

func TestStopEndsCallsAndConnections(t *testing.T) {
	b := newBlocker()
	path, stop := start(t, b.handle)
	connect(t, path, "")                                                                                   // idle
	connect(t, path, expand(`{~"id":1,"method":"echo","params":["`+strings.Repeat("x", 3<<20)+`"]}`+"\n")) // never reads
	connect(t, path, block)
	<-b.started
	stop()
	if len(b.ended) == 0 {
		t.Error("Serve returned before its call did")
	}
	if _, err := os.Lstat(path); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the socket remains: %v", err)
	}
}

// A starvedListener has no descriptor for its first client.
type starvedListener struct {
	net.Listener
	failed bool
}

func (l *starvedListener) Accept() (net.Conn, error) {
	if !l.failed {
		l.failed = true
		return nil, &net.OpError{Op: "accept", Err: os.NewSyscallError("accept4", syscall.EMFILE)}
	}
	return l.Listener.Accept()
}

func TestServeOutlastsAShortageOfDescriptors(t *testing.T) {
	path := socketPath(t)
	listener, err := rpc.Listen(path)
	check(t, err)
	serve(t, &starvedListener{Listener: listener}, sample)
	roundTrip(t, path)
}

func TestServeReportsALostListener(t *testing.T) {
	listener, err := rpc.Listen(socketPath(t))
	check(t, err)
	check(t, listener.Close())
	if err := rpc.Serve(t.Context(), listener, sample, quiet); !errors.Is(err, net.ErrClosed) {
		t.Errorf("got %v", err)
	}
}
