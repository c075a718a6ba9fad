// Package harness runs the built programs as a user would, and measures them from outside.
package harness

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// sampleInterval is short enough to see the peak of a child, and long enough to cost the measured program little.
const sampleInterval = 50 * time.Millisecond

// A Process is a running program whose memory is watched. It must be stopped or killed.
type Process struct {
	// Started is the moment just before the program was executed.
	Started time.Time

	cmd   *exec.Cmd
	meter meter
	// life ends once the program has exited and its sampling has stopped. Only then may err be read.
	life context.Context
	err  error
}

// StartProcess starts cmd in a process group of its own, so that only its owner decides when it ends.
func StartProcess(cmd *exec.Cmd) (*Process, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	life, end := context.WithCancel(context.Background())
	p := &Process{Started: time.Now(), cmd: cmd, life: life}
	if err := cmd.Start(); err != nil {
		end()
		return nil, err
	}
	p.meter.pid = cmd.Process.Pid

	exited := make(chan error)
	go func() { exited <- cmd.Wait() }()
	go func() {
		defer end()
		ticker := time.NewTicker(sampleInterval)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				_, _ = p.meter.sample() // it fails only as the program exits
			case p.err = <-exited:
				return
			}
		}
	}()
	return p, nil
}

// Memory returns what the program and its descendants hold now, and the most that they have held.
func (p *Process) Memory() (Memory, error) { return p.meter.sample() }

// Stop sends SIGTERM, and returns an error unless the program then exits with status 0.
func (p *Process) Stop(ctx context.Context) error {
	p.signal(syscall.SIGTERM)
	select {
	case <-p.life.Done():
		if p.err != nil {
			return fmt.Errorf("stop %s: %w", p.cmd.Path, p.err)
		}
		return nil
	case <-ctx.Done():
		p.Kill()
		return ctx.Err()
	}
}

// Kill sends SIGKILL, to the program but not its children, and waits for its end. It may be called again.
func (p *Process) Kill() {
	p.signal(syscall.SIGKILL)
	<-p.life.Done()
}

func (p *Process) signal(s os.Signal) {
	_ = p.cmd.Process.Signal(s) // it fails only if the program has exited
}
