package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/runtime/config"
	"github.com/sitehand/sitehand/runtime/wire"
)

// drainTimeout is how long calls may go on once the client has closed its end, as one that pipes in a file does.
const drainTimeout = 5 * time.Second

// methodListen is a request that is answered only when it is cancelled.
const methodListen = "subscriptions/listen"

// cancelled takes the place of a pending request's method. MCP wants no answer to such a request, and the hub gives one.
const cancelled = "notifications/cancelled"

// relay passes lines on unchanged. It reads only enough of them to survive the hub.
type relay struct {
	home   string
	hello  wire.Hello
	client *wire.Stream

	batches batches

	mu      sync.Mutex
	hub     *link
	pending map[string]string // the method of each unanswered request, by id
	setup   []wire.Envelope   // what a new hub must hear to carry on where the last one stopped
	drained chan struct{}     // set when the client has left, closed when nothing is pending
	watched bool              // checkHub is due
	silence error             // why the relay hung up on the hub, if it did
}

// Relay serves one MCP client until it closes in. If the hub dies, the pending calls fail and
// the next request starts a new one.
func Relay(config config.Config, in io.Reader, out io.Writer) error {
	r := &relay{
		home:    config.Home,
		hello:   helloFor(config, ""),
		client:  wire.NewStream(in, out, wire.MaxRequestBytes),
		pending: map[string]string{},
	}
	defer r.drain()
	for {
		line, err := r.client.ReadLine()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case fault.Is(err, fault.Limit):
			r.refuse(outerID(line), jsonrpc.CodeInvalidRequest, err)
		case err != nil:
			return err
		default:
			r.forward(line)
		}
	}
}

func (r *relay) forward(line []byte) {
	var message wire.Envelope
	if err := jsonx.Unmarshal(line, &message); err != nil {
		if batch := []wire.Envelope{}; jsonx.Unmarshal(line, &batch) == nil && len(batch) > 0 {
			r.forwardBatch(batch)
			return
		}
		r.refuse(json.RawMessage("null"), jsonrpc.CodeParseError,
			fault.New(fault.InvalidArgument, "a line is not a JSON-RPC message: %w. Send one JSON object a line.", err))
		return
	}
	if !isWhole(line) {
		line = append(line, '\n')
	}
	r.send(message, line)
}

func (r *relay) forwardBatch(batch []wire.Envelope) {
	r.batches.begin(batch)
	for _, message := range batch {
		r.send(message, lineOf(message))
	}
}

func (r *relay) send(message wire.Envelope, line []byte) {
	hub, err := r.admit(message)
	if err != nil {
		r.fail(message.ID, message.Method, err)
	} else if hub != nil && hub.WriteLine(line) != nil {
		hub.conn.Close() // its reader fails what is pending
	}
}

// admit notes a message and returns the hub to send it to. Only a request is worth starting one for.
func (r *relay) admit(message wire.Envelope) (*link, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	isRequest := message.Method != "" && message.ID != nil
	if r.hub == nil && isRequest {
		if err := r.reconnect(); err != nil {
			return nil, err
		}
	}
	switch message.Method {
	case "initialize":
		r.setup = nil
		fallthrough
	case "notifications/initialized", methodListen:
		r.setup = append(r.setup, message)
	case cancelled:
		if id := cancelledID(message.Params); r.pending[id] != "" {
			r.pending[id] = cancelled
		}
	}
	if isRequest && message.Method != methodListen {
		r.pending[idKey(message.ID)] = message.Method
		r.watch()
	}
	return r.hub, nil
}

// watch needs r.mu.
func (r *relay) watch() {
	if !r.watched && len(r.pending) > 0 {
		r.watched = true
		time.AfterFunc(hubTimeout, r.checkHub)
	}
}

// checkHub tells a long call from a hub that is frozen, whose own deadlines have stopped with it.
func (r *relay) checkHub() {
	r.mu.Lock()
	hub, waiting := r.hub, len(r.pending) > 0
	r.mu.Unlock()
	var err error
	if waiting {
		var probe *link
		if probe, err = greet(context.Background(), socketOf(r.home), wire.Hello{}); err == nil {
			probe.conn.Close()
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if errors.Is(err, os.ErrDeadlineExceeded) && hub != nil && hub == r.hub {
		r.silence = unreachable(r.home, err)
		hub.conn.Close() // its reader fails what is pending
	}
	r.watched = false
	r.watch()
}

func (r *relay) reconnect() error {
	hub, err := connect(context.Background(), r.home, r.hello)
	if err != nil {
		return err
	}
	for _, message := range r.setup {
		err := hub.Write(message)
		if err == nil && message.Method == "initialize" {
			_, err = hub.ReadLine() // the client has had its answer
		}
		if err != nil {
			hub.conn.Close()
			return unreachable(r.home, err)
		}
	}
	r.hub = hub
	go r.passBack(hub)
	return nil
}

func (r *relay) passBack(hub *link) {
	for {
		line, err := hub.ReadLine()
		// Half a line is what a hub leaves when it dies while writing.
		if err != nil || !isWhole(line) {
			break
		}
		id, isResponse := responseID(line)
		if isResponse && r.isCancelled(id) {
			line = nil
		}
		if r.tell(id, line) != nil {
			break
		}
		if isResponse {
			r.mu.Lock()
			r.settle(id)
			r.mu.Unlock()
		}
	}
	hub.conn.Close()
	r.mu.Lock()
	defer r.mu.Unlock()
	cause := cmp.Or(r.silence, lost(r.home))
	r.hub, r.hello.Resumed, r.silence = nil, true, nil
	for id, method := range r.pending {
		if method == cancelled {
			_ = r.tell(id, nil) // a client that has gone needs no answer
		} else {
			r.fail(json.RawMessage(id), method, cause)
		}
		r.settle(id)
	}
}

// tell gives the client a line. The id is empty unless that is an answer, and a request that gets none has no line.
func (r *relay) tell(id string, line []byte) error {
	if line = r.batches.gather(id, line); line == nil {
		return nil
	}
	return r.client.WriteLine(line)
}

func (r *relay) isCancelled(id string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.pending[id] == cancelled
}

func isWhole(line []byte) bool { return line[len(line)-1] == '\n' }

func (r *relay) settle(id string) {
	delete(r.pending, id)
	r.setup = slices.DeleteFunc(r.setup, func(message wire.Envelope) bool {
		return message.Method == methodListen && idKey(message.ID) == id
	})
	if r.drained != nil && len(r.pending) == 0 {
		close(r.drained)
		r.drained = nil
	}
}

func (r *relay) drain() {
	drained := make(chan struct{})
	r.mu.Lock()
	r.drained = drained
	r.settle("")
	r.mu.Unlock()
	select {
	case <-drained:
	case <-time.After(drainTimeout):
	}
}

// fail answers for the hub. A tool call gets a result, which a model is shown.
func (r *relay) fail(id json.RawMessage, method string, err error) {
	if method != "tools/call" {
		r.refuse(id, jsonrpc.CodeInternalError, err)
		return
	}
	result, _ := jsonx.Marshal(wire.Failure(err)) // plain text always encodes
	r.answer(wire.Envelope{Version: "2.0", ID: id, Result: result})
}

func (r *relay) refuse(id json.RawMessage, code int64, err error) {
	r.answer(wire.Envelope{Version: "2.0", ID: id, Error: &wire.RPCError{Code: code, Message: err.Error()}})
}

func (r *relay) answer(response wire.Envelope) {
	_ = r.tell(idKey(response.ID), lineOf(response)) // a client that has gone needs no answer
}

func lineOf(message wire.Envelope) []byte {
	line, _ := jsonx.Marshal(message) // its parts have been parsed or encoded already
	return append(line, '\n')
}
