package rpc_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"
	"sync"
	"testing"

	"github.com/codenavi/codenavi/rpc"
)

func dial(t *testing.T, path string) *rpc.Client {
	t.Helper()
	client, err := rpc.Dial(t.Context(), path)
	check(t, err)
	t.Cleanup(func() { client.Close() })
	return client
}

func TestConcurrentCallsGetTheirOwnResults(t *testing.T) {
	path, _ := start(t, sample)
	client := dial(t, path)
	var calls sync.WaitGroup
	for i := range 20 {
		calls.Go(func() {
			var got [1]int
			if err := client.Call(t.Context(), "echo", []int{i}, &got); err != nil || got[0] != i {
				t.Errorf("call %d got %v, %v", i, got, err)
			}
		})
	}
	calls.Wait()
}

func TestClientOutlivesRefusals(t *testing.T) {
	path, _ := start(t, sample)
	client := dial(t, path)

	err := client.Call(t.Context(), "refuse", nil, nil)
	if e, ok := errors.AsType[*rpc.Error](err); !ok || e.Code != 7 || e.Message != "no" || string(e.Data) != "[1]" {
		t.Errorf("got %#v", err)
	}
	err = client.Call(t.Context(), "echo", []string{strings.Repeat("x", 4<<20)}, nil)
	if err == nil || !strings.Contains(err.Error(), "limit of 4 MiB") {
		t.Errorf("a long request got %v", err)
	}
	check(t, client.Call(t.Context(), "echo", nil, nil))
}

func TestCancellingACallStopsItsHandler(t *testing.T) {
	b := newBlocker()
	path, _ := start(t, b.handle)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-b.started
		cancel()
	}()
	if err := dial(t, path).Call(ctx, "block", nil, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("the client got %v", err)
	}
	if err := <-b.ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the handler got %v", err)
	}
}

// A caller must be able to tell a server that stopped from a method that failed.
func TestStoppingServerHangsUp(t *testing.T) {
	for range 50 {
		b := newBlocker()
		path, stop := start(t, b.handle)
		go func() {
			<-b.started
			stop()
		}()
		if err := dial(t, path).Call(t.Context(), "block", nil, nil); !errors.Is(err, io.EOF) {
			t.Fatalf("got %v", err)
		}
	}
}

func TestDialWithNoServer(t *testing.T) {
	if _, err := rpc.Dial(t.Context(), socketPath(t)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
