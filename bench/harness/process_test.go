package harness

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"testing"
)

const (
	holdVariable = "HARNESS_TEST_HOLD"
	held         = 128 << 20
)

// TestMain lets the test program stand in for a child that holds memory until its input ends.
func TestMain(m *testing.M) {
	if os.Getenv(holdVariable) == "" {
		os.Exit(m.Run())
	}
	block := bytes.Repeat([]byte{1}, held)
	fmt.Println("holding")
	_, _ = io.Copy(io.Discard, os.Stdin)
	runtime.KeepAlive(block)
}

func TestMemoryCountsChildren(t *testing.T) {
	cmd := exec.Command("sh", "-c", `"$0"; echo released; exec tail -f /dev/null`, os.Args[0])
	cmd.Env = append(os.Environ(), holdVariable+"=1")
	stdin, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	p, err := StartProcess(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Kill()
	lines := bufio.NewScanner(stdout)

	lines.Scan()
	if m, err := p.Memory(); err != nil || m.Now < held {
		t.Errorf("while the child runs: got %+v, %v; want at least %d now", m, err, held)
	}
	stdin.Close()
	lines.Scan()
	if m, err := p.Memory(); err != nil || m.Now >= held || m.Peak < held {
		t.Errorf("after its end: got %+v, %v; want %d only in the peak", m, err, held)
	}
	if err := p.Stop(t.Context()); err == nil {
		t.Error("a program that SIGTERM killed passed for one that stopped cleanly")
	}
}
