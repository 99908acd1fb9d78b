package client

import (
	"bytes"
	"slices"
	"sync"

	"github.com/sitehand/sitehand/runtime/wire"
)

// batches gathers the answers to JSON-RPC batches, which a server must take under MCP 2025-03-26.
// The hub gets their messages one by one.
type batches struct {
	mu   sync.Mutex
	byID map[string]*batch
}

type batch struct {
	unanswered int
	answers    [][]byte
}

func (b *batches) begin(messages []wire.Envelope) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.byID == nil {
		b.byID = map[string]*batch{}
	}
	begun := &batch{}
	for _, message := range messages {
		if id := idKey(message.ID); message.Method != "" && message.ID != nil && b.byID[id] == nil {
			b.byID[id] = begun
			begun.unanswered++
		}
	}
}

// gather takes a request's answer, or nil if it gets none, and returns the line to send now, if any.
func (b *batches) gather(id string, line []byte) []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	waiting := b.byID[id]
	if waiting == nil {
		return line
	}
	delete(b.byID, id)
	if line != nil {
		waiting.answers = append(waiting.answers, bytes.Clone(bytes.TrimSpace(line)))
	}
	if waiting.unanswered--; waiting.unanswered > 0 || waiting.answers == nil {
		return nil
	}
	return slices.Concat([]byte("["), bytes.Join(waiting.answers, []byte(",")), []byte("]\n"))
}
