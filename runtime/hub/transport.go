package hub

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/runtime/wire"
)

// transport is the SDK's view of a client's socket. Unlike the SDK's own, it parses a message once, outlives a
// malformed one, and hands over tool calls one at a time, since the SDK's goroutines would race for their order.
type transport struct {
	stream *wire.Stream
	socket io.Closer

	mu       sync.Mutex
	arriving jsonrpc.ID    // the tool call that has been read but has no place in line yet
	arrived  chan struct{} // closed when it has
}

func (t *transport) Connect(context.Context) (mcp.Connection, error) { return t, nil }

func (t *transport) SessionID() string { return "" }

func (t *transport) Close() error {
	t.admitNext()
	return t.socket.Close()
}

func (t *transport) Read(context.Context) (jsonrpc.Message, error) {
	for {
		line, err := t.stream.ReadLine()
		if err != nil {
			return nil, err
		}
		var envelope wire.Envelope
		message, err := decode(line, &envelope)
		if err == nil {
			if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method == methodCallTool {
				t.awaitPrevious(request.ID)
			}
			return message, nil
		}
		if envelope.ID == nil {
			envelope.ID = json.RawMessage("null")
		}
		refusal := &wire.RPCError{Code: jsonrpc.CodeInvalidRequest, Message: err.Error()}
		if err := t.stream.Write(wire.Envelope{Version: "2.0", ID: envelope.ID, Error: refusal}); err != nil {
			return nil, err
		}
	}
}

func decode(line []byte, envelope *wire.Envelope) (jsonrpc.Message, error) {
	if err := jsonx.Unmarshal(line, envelope); err != nil {
		return nil, err
	}
	var value any
	if envelope.ID != nil {
		if err := jsonx.Unmarshal(envelope.ID, &value); err != nil {
			return nil, err
		}
	}
	id, err := jsonrpc.MakeID(value)
	switch {
	case err != nil:
		return nil, err
	case envelope.Version != "2.0":
		return nil, errors.New(`a message needs "jsonrpc": "2.0"`)
	case envelope.Method != "":
		return &jsonrpc.Request{ID: id, Method: envelope.Method, Params: envelope.Params}, nil
	case envelope.Error != nil:
		return &jsonrpc.Response{ID: id, Error: &jsonrpc.Error{Code: envelope.Error.Code, Message: envelope.Error.Message}}, nil
	case envelope.Result != nil:
		return &jsonrpc.Response{ID: id, Result: envelope.Result}, nil
	}
	return nil, errors.New("a message needs a method, a result or an error")
}

func (t *transport) Write(_ context.Context, message jsonrpc.Message) error {
	response, ok := message.(*jsonrpc.Response)
	if ok {
		t.answered(response.ID)
	}
	if !ok || response.Error != nil {
		line, err := jsonrpc.EncodeMessage(message)
		if err != nil {
			return err
		}
		return t.stream.WriteLine(append(line, '\n'))
	}
	id, err := jsonx.Marshal(response.ID.Raw())
	if err != nil {
		return err
	}
	// The SDK has just encoded the result; encoding the message would scan all of it again.
	line := make([]byte, 0, len(id)+len(response.Result)+40)
	line = append(append(line, `{"jsonrpc":"2.0","id":`...), id...)
	line = append(append(line, `,"result":`...), response.Result...)
	return t.stream.WriteLine(append(line, "}\n"...))
}

func (t *transport) awaitPrevious(next jsonrpc.ID) {
	t.mu.Lock()
	previous := t.arrived
	t.mu.Unlock()
	if previous != nil {
		<-previous
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.arriving, t.arrived = next, make(chan struct{})
}

// admitNext says that the last tool call has its place in line.
func (t *transport) admitNext() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.arrived != nil {
		close(t.arrived)
		t.arrived = nil
	}
}

// answered admits the next call after one that was refused before it took a place.
func (t *transport) answered(id jsonrpc.ID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.arrived != nil && t.arriving == id {
		close(t.arrived)
		t.arrived = nil
	}
}
