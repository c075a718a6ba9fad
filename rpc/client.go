package rpc

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"strconv"
)

// A Client is one connection to a server. It is safe for concurrent use, but
// its calls take turns: for calls that run side by side, dial once for each.
type Client struct {
	conn net.Conn

	turn    chan struct{} // full during a call; guards the fields below
	replies *bufio.Reader
	lastID  int64
}

// Dial connects to the socket at path. If no server is there, the error is
// fs.ErrNotExist or syscall.ECONNREFUSED.
func Dial(ctx context.Context, path string) (*Client, error) {
	addr, err := address(path)
	if err != nil {
		return nil, err
	}
	conn, err := new(net.Dialer).DialContext(ctx, addr.Net, addr.Name)
	if err != nil {
		return nil, err
	}
	return &Client{conn: conn, turn: make(chan struct{}, 1), replies: bufio.NewReader(conn)}, nil
}

// Call runs method and decodes its result into result. Both params and result
// may be nil. A failure that the server reports is an *Error.
//
// If ctx ends while the call runs, Call closes the client, since that is what
// tells the server to stop working on it.
func (c *Client) Call(ctx context.Context, method string, params, result any) error {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return fmt.Errorf("call %s: %w", method, err)
	}

	stop := context.AfterFunc(ctx, func() { _ = c.Close() })
	reply, err := c.exchange(method, params)
	if !stop() {
		err = ctx.Err()
	}
	switch {
	case err != nil:
		return fmt.Errorf("call %s: %w", method, err)
	case reply.Error != nil:
		return reply.Error
	case result == nil:
		return nil
	}
	if err := json.Unmarshal(reply.Result, result); err != nil {
		return fmt.Errorf("decode the result of %s: %w", method, err)
	}
	return nil
}

func (c *Client) exchange(method string, params any) (*response, error) {
	c.lastID++
	req := request{Version: version, ID: strconv.AppendInt(nil, c.lastID, 10), Method: method}
	var err error
	if params != nil {
		if req.Params, err = encodeLine(params); err != nil {
			return nil, err
		}
	}
	line, err := encodeLine(req)
	if err != nil {
		return nil, err
	}
	if len(line) > maxLineBytes { // the server would hang up before it was all written
		return failure(req.ID, errTooLong()), nil
	}
	if _, err := c.conn.Write(line); err != nil {
		return nil, err
	}

	if line, err = c.replies.ReadBytes('\n'); err != nil {
		return nil, fmt.Errorf("the connection ended before the answer came: %w", err)
	}
	var reply response
	if json.Unmarshal(line, &reply) != nil || (reply.Error == nil && !bytes.Equal(reply.ID, req.ID)) {
		return nil, fmt.Errorf("the server sent %.60q, which is not a JSON-RPC response to it", line)
	}
	return &reply, nil
}

// Close ends the connection, and with it any call that is running.
func (c *Client) Close() error {
	return c.conn.Close()
}
