package harness

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"time"
)

// Output runs cmd and returns its standard output. Its error holds what cmd wrote to standard error.
func Output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		return output, fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return output, nil
}

// Pause waits for d, or until ctx ends.
func Pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
