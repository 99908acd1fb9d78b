//go:build dsh

package dsh

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
)

// model is DeepSeek's API. It holds each request until the test says what the model does next.
type model struct {
	url      string
	begun    chan *conversation
	dshEnded chan struct{}

	mu            sync.Mutex
	conversations map[string]*conversation
}

// turn is a request to the model.
type turn struct {
	Tools    []struct{ Function struct{ Name string } }
	Messages []struct {
		CallID  string `json:"tool_call_id"`
		Content json.RawMessage
	}
	move chan args
}

// conversation is the model's side of one of DSH's.
type conversation struct {
	t     testing.TB
	id    string
	model *model
	turns chan *turn
	turn  *turn
	calls int
	used  map[string]bool
}

func newModel(t testing.TB) *model {
	m := &model{begun: make(chan *conversation, 8), dshEnded: make(chan struct{}), conversations: map[string]*conversation{}}
	m.url = browsertest.ServeHandler(t, m)
	return m
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	asked := &turn{move: make(chan args, 1)}
	if err := json.NewDecoder(r.Body).Decode(asked); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	move, reason := args{"content": "Scripted run"}, "stop"
	// A request without tools asks for a title.
	if len(asked.Tools) > 0 {
		m.conversation(r.Header.Get("X-Deepseek-Harness-Session-Id")).turns <- asked
		select {
		case move = <-asked.move:
		case <-r.Context().Done():
			return
		}
	}
	if move["tool_calls"] != nil {
		reason = "tool_calls"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n", must(json.Marshal(args{
		"choices": []args{{"index": 0, "delta": move, "finish_reason": reason}},
		"usage":   args{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
	})))
}

func (m *model) conversation(id string) *conversation {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.conversations[id] == nil {
		m.conversations[id] = &conversation{id: id, model: m, turns: make(chan *turn, 8), used: map[string]bool{}}
		m.begun <- m.conversations[id]
	}
	return m.conversations[id]
}

func receive[T any](t testing.TB, m *model, from chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-m.dshEnded:
		t.Fatal("DSH ended before it asked the model")
	case <-time.After(patience):
		t.Fatal("DSH never asked the model")
	}
	return value
}

// next waits for a new conversation's first turn.
func (m *model) next(t testing.TB) *conversation {
	t.Helper()
	c := receive(t, m, m.begun)
	c.t = t
	c.await()
	return c
}

func (c *conversation) await() {
	c.t.Helper()
	c.turn = receive(c.t, c.model, c.turns)
}

func (c *conversation) offered() (names []string) {
	for _, tool := range c.turn.Tools {
		names = append(names, tool.Function.Name)
	}
	return names
}

// send has the model call a tool, and does not wait.
func (c *conversation) send(tool string, arguments args) {
	if arguments == nil {
		arguments = args{}
	}
	c.calls++
	c.used[tool] = true
	c.turn.move <- args{"tool_calls": []args{{
		"index": 0, "id": fmt.Sprint("call_", c.calls), "type": "function",
		"function": args{"name": tool, "arguments": string(must(json.Marshal(arguments)))},
	}}}
}

// result waits for what the model reads of its last call. Each image is a line, "<image>".
func (c *conversation) result() (text string) {
	c.t.Helper()
	c.await()
	for _, message := range c.turn.Messages {
		if message.CallID == fmt.Sprint("call_", c.calls) {
			if err := json.Unmarshal(message.Content, &text); err != nil {
				c.t.Fatal(err)
			}
		} else if text != "" {
			text += strings.Repeat("\n<image>", strings.Count(string(message.Content), `"data:image/`))
		}
	}
	return text
}

// call fails the test unless the tool succeeds, with each of the parts in its result.
func (c *conversation) call(tool string, arguments args, parts ...string) string {
	c.t.Helper()
	c.send(tool, arguments)
	text := c.result()
	if strings.HasPrefix(text, "Error:") {
		c.t.Fatalf("%s: %s", tool, text)
	}
	sitetest.Has(c.t, text, parts...)
	return text
}

func (c *conversation) fail(tool string, arguments args, code string, parts ...string) {
	c.t.Helper()
	c.send(tool, arguments)
	sitetest.Has(c.t, c.result(), append(parts, "Error: "+code)...)
}

func (c *conversation) open(url string) (pageID string) {
	c.t.Helper()
	return pageIDIn(c.call("browser_open", args{"url": url}))
}

func pageIDIn(text string) string { return regexp.MustCompile(`dshpg-[0-9a-f-]+`).FindString(text) }

// finish ends the model's turn.
func (c *conversation) finish() { c.turn.move <- args{"content": "Script finished."} }
