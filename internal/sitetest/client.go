package sitetest

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/runtime/wire"
)

// Args are a tool's arguments.
type Args = map[string]any

// Client is an MCP client of its own `sitehand mcp`. It is safe for concurrent use.
type Client struct {
	*Shell
	// Relay is the running `sitehand mcp`.
	Relay *exec.Cmd

	stdin  io.Closer
	stream *wire.Stream
	ended  chan struct{}

	mu      sync.Mutex
	lastID  int
	waiting map[string]chan wire.Envelope
}

// Result is what a tool returned.
type Result struct {
	Text   string
	Fields map[string]any
	// JSON is the fields as they were sent.
	JSON   json.RawMessage
	Images []wire.Content
	// Code is empty unless the call failed.
	Code fault.Code

	t testing.TB
}

// Start connects a client, which leaves when the test ends. NewShell explains env.
func Start(t testing.TB, env ...string) *Client {
	t.Helper()
	c := &Client{Shell: NewShell(t, env...), ended: make(chan struct{}), waiting: map[string]chan wire.Envelope{}}
	c.Relay = c.Command("mcp")
	c.Relay.Stderr = os.Stderr
	stdin, err := c.Relay.StdinPipe()
	c.must(err)
	stdout, err := c.Relay.StdoutPipe()
	c.must(err)
	c.must(c.Relay.Start())
	c.stdin, c.stream = stdin, wire.NewStream(stdout, stdin, wire.Unlimited)
	go c.read()
	t.Cleanup(c.Close)

	c.Request("initialize", Args{
		"protocolVersion": "2025-11-25", "capabilities": Args{}, "clientInfo": Args{"name": "sitetest", "version": "1"},
	}).Response()
	c.must(c.stream.Write(wire.Envelope{Version: "2.0", Method: "notifications/initialized"}))
	return c
}

func (c *Client) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *Client) read() {
	defer close(c.ended)
	for {
		var message wire.Envelope
		if c.stream.Read(&message) != nil {
			_ = c.Relay.Wait() // tests that care read ProcessState
			return
		}
		c.mu.Lock()
		if answer, ok := c.waiting[string(message.ID)]; ok && message.Method == "" {
			delete(c.waiting, string(message.ID))
			answer <- message
		}
		c.mu.Unlock()
	}
}

// Close closes the relay's input, as a client does when it exits, and waits for the relay to end.
func (c *Client) Close() {
	c.stdin.Close()
	<-c.ended
}

// Call runs a tool, and fails the test if it fails. args is anything that encodes as an object, or nil.
func (c *Client) Call(tool string, args any) Result {
	c.t.Helper()
	result := c.Send(tool, args).Wait()
	if result.Code != "" {
		c.t.Fatalf("%s %v: %s", tool, args, result.Text)
	}
	return result
}

// Fail runs a tool, and fails the test unless it fails with the code.
func (c *Client) Fail(tool string, args any, code fault.Code) Result {
	c.t.Helper()
	result := c.Send(tool, args).Wait()
	if result.Code != code {
		c.t.Fatalf("%s %v: want %s, got: %s", tool, args, code, result.Text)
	}
	return result
}

// Open opens a page and returns its id.
func (c *Client) Open(url string) string {
	c.t.Helper()
	return c.Call("browser_open", Args{"url": url}).String("pageId")
}

// Pending is a request that has been sent.
type Pending struct {
	client *Client
	id     int
	answer chan wire.Envelope
}

// Send starts a tool and does not wait for it.
func (c *Client) Send(tool string, args any) Pending {
	c.t.Helper()
	return c.Request("tools/call", Args{"name": tool, "arguments": consenting(tool, args)})
}

// Request sends any MCP request.
func (c *Client) Request(method string, params any) Pending {
	c.t.Helper()
	c.mu.Lock()
	c.lastID++
	pending := Pending{c, c.lastID, make(chan wire.Envelope, 1)}
	c.waiting[strconv.Itoa(pending.id)] = pending.answer
	c.mu.Unlock()
	c.must(c.stream.Write(Args{"jsonrpc": "2.0", "id": pending.id, "method": method, "params": params}))
	return pending
}

// Cancel tells the server that the answer is no longer wanted.
func (p Pending) Cancel() {
	p.client.t.Helper()
	p.client.must(p.client.stream.Write(Args{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": Args{"requestId": p.id}}))
}

// Answered reports whether an answer has come that has not been waited for.
func (p Pending) Answered() bool { return len(p.answer) > 0 }

// Response waits for the request's result.
func (p Pending) Response() json.RawMessage {
	t := p.client.t
	t.Helper()
	select {
	case response := <-p.answer:
		if response.Error != nil {
			t.Fatalf("the server refused the request: %s", response.Error.Message)
		}
		return response.Result
	case <-p.client.ended:
		t.Fatal("sitehand mcp ended without an answer")
	case <-time.After(patience):
		t.Fatal("the request was never answered")
	}
	return nil
}

// Wait waits for a tool, which may have failed.
func (p Pending) Wait() Result {
	p.client.t.Helper()
	var sent wire.ToolResult
	p.client.must(jsonx.Unmarshal(p.Response(), &sent))
	reply, err := sent.Reply()
	result := Result{Text: reply.Text, JSON: reply.Fields, Images: reply.Images, t: p.client.t}
	if err != nil {
		result.Code = fault.From(err).Code
	}
	if result.JSON != nil {
		result.Decode(&result.Fields)
	}
	return result
}

// Decode fills into from the fields.
func (r Result) Decode(into any) {
	r.t.Helper()
	if err := json.Unmarshal(r.JSON, into); err != nil {
		r.t.Fatalf("decoding %s: %v", r.JSON, err)
	}
}

// String returns a field that must be a string.
func (r Result) String(name string) string {
	r.t.Helper()
	text, ok := r.Fields[name].(string)
	if !ok {
		r.t.Fatalf("%s is not a string in %s", name, r.JSON)
	}
	return text
}
