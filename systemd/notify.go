// Package systemd tells the service manager how the daemon is doing. Outside a
// unit of Type=notify, where NOTIFY_SOCKET is unset, its functions do nothing.
package systemd

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/coreos/go-systemd/v22/daemon"
)

// maxStatusRunes keeps a message within the 4,096 bytes past which systemd ignores all of it.
const maxStatusRunes = 1000

// Ready reports that start-up is over, with a first status.
func Ready(status string) error {
	return notify(daemon.SdNotifyReady + "\n" + statusField(status))
}

// Status sets the line that systemctl status shows.
func Status(status string) error {
	return notify(statusField(status))
}

// Stopping reports that shutdown has begun.
func Stopping() error {
	return notify(daemon.SdNotifyStopping)
}

// statusField makes status one line of UTF-8. A line break in it would start another field.
func statusField(status string) string {
	pieces := strings.FieldsFunc(strings.ToValidUTF8(status, "\ufffd"), unicode.IsControl)
	return fmt.Sprintf("STATUS=%.*s", maxStatusRunes, strings.Join(pieces, " "))
}

func notify(message string) error {
	if _, err := daemon.SdNotify(false, message); err != nil {
		return fmt.Errorf("notify systemd: %w", err)
	}
	return nil
}
