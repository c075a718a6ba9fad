package store

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"syscall"
)

var (
	// ErrDamaged is wrapped by the errors that bad stored bytes cause.
	ErrDamaged = errors.New("damaged")

	errPanicked = damage("a file cannot be read")
)

type damageError string

func damage(format string, args ...any) error { return damageError(fmt.Sprintf(format, args...)) }

func (e damageError) Error() string        { return string(e) }
func (e damageError) Is(target error) bool { return target == ErrDamaged }

// guarded turns a panic in do into damage. That includes SIGBUS, which a mapped file raises where it cannot be read.
func guarded(do func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w (%s)", errPanicked, firstLine(fmt.Sprint(cause)))
		}
	}()
	return do()
}

// circumstances are the failures that say nothing of the data.
var circumstances = []syscall.Errno{
	syscall.EACCES, syscall.EPERM, syscall.EROFS, syscall.EMFILE, syscall.ENFILE, syscall.ENOMEM,
	syscall.EAGAIN, syscall.ENODEV, syscall.EFBIG, syscall.ENOSPC, syscall.EDQUOT,
}

// asDamage takes an error from Badger for damage, unless it names a circumstance. Badger passes on only the text of a cause.
func asDamage(err error) error {
	if err == nil {
		return nil
	}
	for _, errno := range circumstances {
		if strings.Contains(err.Error(), errno.Error()) {
			return err
		}
	}
	return damage("%s", firstLine(err.Error()))
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return fmt.Sprintf("%.200s", line)
}
