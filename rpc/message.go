// Package rpc speaks JSON-RPC 2.0 on a Unix socket, as server and as client.
// It knows no methods.
//
// Each message is one JSON value on one line. A connection's requests run one
// at a time, in the order sent; connections run side by side.
package rpc

import (
	"bytes"
	"encoding/json"
	"fmt"
)

const version = "2.0"

// Limits on what a client sends.
const (
	maxLineBytes = 4 << 20
	maxBatch     = 1000
)

// The error codes that JSON-RPC 2.0 defines and a Handler may return.
const (
	CodeMethodNotFound = -32601
	CodeInvalidParams  = -32602
	CodeInternal       = -32603
)

const (
	codeParse          = -32700
	codeInvalidRequest = -32600
)

// An Error is a call's failure as it travels from server to client.
type Error struct {
	Code    int             `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitempty"`
}

func (e *Error) Error() string { return e.Message }

func errorf(code int, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func errTooLong() *Error {
	return errorf(codeInvalidRequest, "the request is longer than the limit of %d MiB", maxLineBytes>>20)
}

type request struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"` // absent, which differs from null, in a notification
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params,omitempty"`
}

type response struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *Error          `json:"error,omitempty"`
}

func failure(id json.RawMessage, err *Error) *response {
	return &response{Version: version, ID: id, Error: err}
}

// encodeLine returns v as one line of JSON, with its newline.
func encodeLine(v any) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return line.Bytes(), err
}
