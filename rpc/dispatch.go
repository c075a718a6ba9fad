package rpc

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
)

// A dispatcher turns one connection's messages into calls of a handler.
type dispatcher struct {
	handler Handler
	log     *slog.Logger
	// attended ends when the client goes away, too. Notifications do not run
	// under it, since their sender has nothing to stay for.
	attended context.Context
}

// answerLine returns the reply to a request or a batch, or nil if none is due.
func (d dispatcher) answerLine(ctx context.Context, line []byte) any {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
	if len(line) == 0 {
		return nil
	}
	if err := json.Unmarshal(line, new(json.RawMessage)); err != nil {
		return failure(nil, errorf(codeParse, "the line is not one JSON value: %v", err))
	}
	if line[0] == '[' {
		return d.answerBatch(ctx, line)
	}
	if reply := d.answer(ctx, line); reply != nil {
		return reply
	}
	return nil
}

func (d dispatcher) answerBatch(ctx context.Context, line []byte) any {
	var batch [maxBatch + 1]json.RawMessage // decoding drops what does not fit
	if json.Unmarshal(line, &batch) != nil || batch[0] == nil || batch[maxBatch] != nil {
		return failure(nil, errorf(codeInvalidRequest, "a batch must hold from 1 to %d requests", maxBatch))
	}
	var replies []*response
	for i := 0; batch[i] != nil && ctx.Err() == nil; i++ {
		if reply := d.answer(ctx, batch[i]); reply != nil {
			replies = append(replies, reply)
		}
	}
	if replies == nil {
		return nil
	}
	return replies
}

// answer returns the response to one request, or nil for a notification.
func (d dispatcher) answer(ctx context.Context, message []byte) *response {
	var req request
	if json.Unmarshal(message, &req) != nil || req.Version != version || req.Method == "" {
		return failure(req.ID, errorf(codeInvalidRequest, `a request is an object with "jsonrpc": "2.0" and the name of a "method"`))
	}
	if string(req.Params) == "null" {
		req.Params = nil
	}
	if req.Params != nil && req.Params[0] != '{' && req.Params[0] != '[' {
		return failure(req.ID, errorf(codeInvalidRequest, `"params" must be an object or an array`))
	}

	if req.ID == nil {
		if _, err := d.call(ctx, req); err != nil {
			d.log.Warn("a notification failed", "method", req.Method, "error", err)
		}
		return nil
	}
	result, err := d.call(d.attended, req)
	if err != nil {
		return failure(req.ID, asError(err))
	}
	return &response{Version: version, ID: req.ID, Result: result}
}

func (d dispatcher) call(ctx context.Context, req request) (result json.RawMessage, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			d.log.Error("a method panicked", "method", req.Method, "panic", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("%s failed through a bug, which the server has logged: %v", req.Method, cause)
		}
	}()
	value, err := d.handler(ctx, req.Method, req.Params)
	if err != nil {
		return nil, err
	}
	if result, err = encodeLine(value); err != nil {
		return nil, fmt.Errorf("encode the result of %s: %w", req.Method, err)
	}
	return result, nil
}

func asError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return &Error{Code: CodeInternal, Message: err.Error()}
}
