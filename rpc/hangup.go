package rpc

import (
	"context"
	"errors"
	"net"

	"golang.org/x/sys/unix"
)

// awaitHangup returns nil once the peer has closed conn for good, and an error
// once ctx has ended. Reading cannot tell this: it gives EOF after a half-close
// too, whereas POLLHUP needs both directions to be shut.
func awaitHangup(ctx context.Context, conn net.Conn) error {
	socket, ok := conn.(*net.UnixConn)
	if !ok {
		return errors.ErrUnsupported
	}
	// Waiting holds a descriptor's read lock, so it takes a descriptor of its own.
	file, err := socket.File()
	if err != nil {
		return err
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	return raw.Read(isHungUp)
}

func isHungUp(fd uintptr) bool {
	polled := []unix.PollFd{{Fd: int32(fd)}}
	for {
		if _, err := unix.Poll(polled, 0); !errors.Is(err, unix.EINTR) {
			return polled[0].Revents&unix.POLLHUP != 0
		}
	}
}
