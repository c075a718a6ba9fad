// Package contain keeps a bug that one file or one request meets from ending the daemon.
package contain

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
)

// ErrPanicked is in the chain of the error for a panic.
var ErrPanicked = errors.New("internal error")

// Run calls do, and turns a panic into an error after logging its stack.
// It belongs at the top of each goroutine that works on users' text.
func Run(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("recovered from a panic", "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("%w: %v; this is a bug in CodeNavi, and the daemon's log has the details", ErrPanicked, cause)
		}
	}()
	return do()
}
