package server

import (
	"errors"
	"fmt"
	"net"
	"strconv"
	"syscall"
)

// Listen opens a port on a loopback address. Port 0 picks a free one.
func Listen(host string, port int) (net.Listener, error) {
	address := net.JoinHostPort(host, strconv.Itoa(port))
	if !isLoopback(host) {
		return nil, fmt.Errorf("cannot listen on %s: it is not a loopback address\nSet the host to 127.0.0.1", address)
	}
	listener, err := net.Listen("tcp", address)
	switch {
	case err == nil:
		return listener, nil
	case errors.Is(err, syscall.EADDRINUSE):
		return nil, fmt.Errorf("cannot listen on %s: %w\nStop the program that has the port (ss -ltnp 'sport = :%d' names it), "+
			"or choose another port with --port or CODENAVI_PORT", address, syscall.EADDRINUSE, port)
	case errors.Is(err, syscall.EACCES):
		return nil, fmt.Errorf("cannot listen on %s: %w\nChoose a port above 1023 with --port or CODENAVI_PORT", address, syscall.EACCES)
	default:
		return nil, fmt.Errorf("%w\nChoose another address with --host and --port, or CODENAVI_HOST and CODENAVI_PORT", err)
	}
}
