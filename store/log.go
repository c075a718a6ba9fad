package store

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
)

// badgerLogger passes on Badger's errors and warnings, and drops its account of routine work.
type badgerLogger struct{ *slog.Logger }

func (l badgerLogger) Errorf(format string, args ...any) {
	level := slog.LevelError
	if strings.HasPrefix(format, "Unable to read: Key") || strings.HasPrefix(format, "Key: ") {
		level = slog.LevelDebug // two lines for each damaged record, where the store reports them all in one
	}
	l.Log(context.Background(), level, "store: "+strings.TrimSpace(fmt.Sprintf(format, args...)))
}

func (l badgerLogger) Warningf(format string, args ...any) {
	l.Warn("store: " + strings.TrimSpace(fmt.Sprintf(format, args...)))
}

func (badgerLogger) Infof(string, ...any)  {}
func (badgerLogger) Debugf(string, ...any) {}
