package rpc

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"syscall"
	"time"
)

// acceptPause gives other connections time to end when descriptors or memory have run out.
const acceptPause = 100 * time.Millisecond

// A Handler answers one call, and must be safe for concurrent use. Its params
// are a JSON object, a JSON array or nil. An *Error in the chain of its error
// is sent as it is; any other error, or a panic, is sent as CodeInternal.
//
// Its context ends when the server stops, or when the client that waits for
// the answer goes away. A client that only shuts down its writing side has not
// gone away.
type Handler func(ctx context.Context, method string, params json.RawMessage) (any, error)

// Serve answers the clients of listener until ctx ends, and then returns nil.
// Before it returns, it closes the listener and every connection, and waits for
// every call. A request may be up to 4 MiB long, and a batch may hold 1,000.
func Serve(ctx context.Context, listener net.Listener, handler Handler, log *slog.Logger) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	running.Go(func() {
		<-ctx.Done()
		if err := listener.Close(); err != nil && !errors.Is(err, net.ErrClosed) {
			log.Warn("cannot close the socket", "error", err)
		}
	})

	for {
		conn, err := listener.Accept()
		switch {
		case err == nil:
			running.Go(func() { serveConn(ctx, conn, handler, log) })
		case ctx.Err() != nil:
			return nil
		case isShortage(err):
			log.Warn("cannot accept a client for now", "error", err)
			select {
			case <-ctx.Done():
			case <-time.After(acceptPause):
			}
		default:
			return fmt.Errorf("accept a client: %w", err)
		}
	}
}

func isShortage(err error) bool {
	errno, _ := errors.AsType[syscall.Errno](err)
	return errno == syscall.EMFILE || errno == syscall.ENFILE || errno == syscall.ENOBUFS || errno == syscall.ENOMEM
}

func serveConn(ctx context.Context, conn net.Conn, handler Handler, log *slog.Logger) {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	running.Go(func() {
		<-ctx.Done()
		if err := conn.Close(); err != nil {
			log.Debug("cannot close a connection", "error", err)
		}
	})

	attended, leave := context.WithCancel(ctx)
	defer leave()
	running.Go(func() {
		if err := awaitHangup(ctx, conn); err == nil {
			leave()
		} else if ctx.Err() == nil {
			log.Debug("cannot tell when a client goes away", "error", err)
		}
	})

	d := dispatcher{handler: handler, log: log, attended: attended}
	if err := converse(ctx, conn, d); err != nil && ctx.Err() == nil {
		log.Debug("a connection broke", "error", err)
	}
}

// converse answers each line of conn, until the client has no more to send.
func converse(ctx context.Context, conn net.Conn, d dispatcher) error {
	lines := bufio.NewScanner(conn)
	lines.Buffer(nil, maxLineBytes)
	for lines.Scan() && ctx.Err() == nil {
		// A call that the server's stop cut short has no true answer.
		if reply := d.answerLine(ctx, lines.Bytes()); reply != nil && ctx.Err() == nil {
			if err := send(conn, reply); err != nil {
				return err
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return send(conn, failure(nil, errTooLong()))
	}
	return lines.Err()
}

func send(conn net.Conn, message any) error {
	line, err := encodeLine(message)
	if err == nil {
		_, err = conn.Write(line)
	}
	return err
}
