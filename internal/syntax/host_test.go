package syntax

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/codenavi/codenavi/internal/language"
)

const hostVariable = "CODENAVI_TEST_HOST"

// runHostIfAsked makes this process stand for the daemon. For each line of its
// input it analyses a text, and prints the count of symbols and the worker's ID.
func runHostIfAsked() {
	if os.Getenv(hostVariable) == "" {
		return
	}
	pool := NewPool(PoolOptions{})
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		result, err := pool.Analyze(context.Background(), language.Go, []byte(oneFunction))
		if err != nil {
			log.Fatal(err)
		}
		pool.mu.Lock()
		fmt.Println(len(result.Outline.Symbols), pool.idle[0].cmd.Process.Pid)
		pool.mu.Unlock()
	}
	os.Exit(0)
}

type host struct {
	*exec.Cmd
	in  io.Writer
	out io.Reader
}

func startHost(t *testing.T, program string) host {
	t.Helper()
	h := host{Cmd: exec.CommandContext(t.Context(), program)}
	h.Env, h.Stderr = append(os.Environ(), hostVariable+"=1"), os.Stderr
	var err error
	if h.in, err = h.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	if h.out, err = h.StdoutPipe(); err != nil {
		t.Fatal(err)
	}
	if err := h.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { t.Log("the host ended:", h.Wait()) })
	return h
}

// analyze returns the worker that the host started for a text.
func (h host) analyze(t *testing.T) process {
	t.Helper()
	if _, err := fmt.Fprintln(h.in); err != nil {
		t.Fatal(err)
	}
	var symbols, pid int
	if _, err := fmt.Fscanln(h.out, &symbols, &pid); err != nil || symbols != 1 {
		t.Fatalf("got %d symbols and error %v", symbols, err)
	}
	return openProcess(t, pid)
}

func TestWorkerDiesWithItsHost(t *testing.T) {
	h := startHost(t, "/proc/self/exe")
	worker := h.analyze(t)
	openProcess(t, h.Process.Pid).signal(unix.SIGKILL)
	if !worker.endsWithin(time.Minute) {
		t.Error("the worker lives on")
	}
}

func TestPoolOutlivesItsExecutable(t *testing.T) {
	self, err := os.ReadFile("/proc/self/exe")
	if err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(t.TempDir(), "daemon")
	if err := os.WriteFile(program, self, 0o755); err != nil {
		t.Fatal(err)
	}
	h := startHost(t, program)
	if err := os.WriteFile(program+".new", []byte("#!/bin/sh\nexit 1\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(program+".new", program); err != nil {
		t.Fatal(err)
	}
	h.analyze(t)
}

func TestBusyWorkerNoticesThatItsHostIsGone(t *testing.T) {
	w, err := startWorker("/proc/self/exe", nil, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	defer w.stop()
	secondsOfWork := []byte(strings.Repeat(oneFunction, 500_000))
	if err := errors.Join(writeMessage(w.requests, string(language.Go), secondsOfWork), w.requests.Close()); err != nil {
		t.Fatal(err)
	}
	if _, _, err := readMessage(w.replies); !errors.Is(err, io.EOF) {
		t.Errorf("got error %v, want an exit with no reply", err)
	}
}
