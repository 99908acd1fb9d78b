package hostapi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"runtime/debug"
	"strings"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
)

type method func(ctx context.Context, call *Call, args json.RawMessage) (json.RawMessage, error)

var methods = map[string]method{}

// Register adds a method that scripts reach by host.call(name, args). Call it from init.
func Register[A, R any](name string, run func(ctx context.Context, call *Call, args A) (R, error)) {
	if methods[name] != nil {
		panic("hostapi: two methods are named " + name)
	}
	methods[name] = func(ctx context.Context, call *Call, raw json.RawMessage) (json.RawMessage, error) {
		var args A
		if err := DecodeArgs(name, raw, &args); err != nil {
			return nil, err
		}
		result, err := run(ctx, call, args)
		if err != nil {
			return nil, err
		}
		return jsonx.Marshal(result)
	}
}

// DecodeArgs reads a JSON object, and refuses a key or a type that into does not have.
func DecodeArgs(name string, raw json.RawMessage, into any) error {
	if len(raw) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		key := mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:]
		return fault.New(fault.InvalidArgument, "%s: %q cannot be a JSON %s. Correct its type.", name, key, mismatch.Value)
	}
	if _, coded := errors.AsType[*fault.Error](err); coded || err == nil {
		return err
	}
	return fault.New(fault.InvalidArgument, "%s: %s. Correct or remove it.", name, strings.TrimPrefix(err.Error(), "json: "))
}

// Invoke runs a method. Several may run at once in one call.
func (c *Call) Invoke(ctx context.Context, name string, args json.RawMessage) (result json.RawMessage, err error) {
	run := methods[name]
	if run == nil {
		return nil, fault.New(fault.InvalidArgument, "the host has no method %q. Check its name.", name)
	}
	c.outermost.CompareAndSwap(nil, &ctx)
	defer func() {
		// One session's fault must not end the others.
		if failure := recover(); failure != nil {
			slog.Error("panic", "method", name, "stack", string(debug.Stack()))
			result, err = nil, fault.New(fault.ScriptError, "sitehand failed inside %s (%v). Please report this, with the hub's log.", name, failure)
		}
	}()
	if result, err = run(ctx, c, args); err != nil {
		failure := fault.From(err)
		if failure.Code == fault.Timeout && !errors.Is(ctx.Err(), context.Canceled) {
			c.waitRanOut.Store(true)
		}
		return nil, failure
	}
	return result, nil
}
