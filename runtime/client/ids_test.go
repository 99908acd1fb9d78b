package client

import (
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/runtime/wire"
)

func TestARequestOverTheLimitKeepsItsID(t *testing.T) {
	for message, want := range map[string]string{
		`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"id":1,"a":"…"}}`:     `7`,
		`{"method":"tools/call","params":{"id":1,"a":"…"},"jsonrpc":"2.0","id":"c-7"}`: `"c-7"`,
		`{ "params": {"a": "…"}, "id": 7, "method": "tools/call" }` + "\r":             `7`,
		`{"jsonrpc":"2.0","method":"notifications/message","params":{"a":"…","id":1}}`: `null`,
	} {
		// The id is cut by the end of the reader's buffer at one of these sizes.
		for size := 4<<16 - 90; size < 4<<16; size++ {
			text := strings.Replace(message, "…", strings.Repeat("x", size), 1) + "\n"
			line, err := wire.NewStream(strings.NewReader(text), nil, 1000).ReadLine()
			if got := string(outerID(line)); got != want || !fault.Is(err, fault.Limit) || len(line) > 3<<16 {
				t.Fatalf("%s with %d bytes: got %s from %d bytes, %v", message, size, got, len(line), err)
			}
		}
	}
}

func TestTheHubsOwnRequestIsNoAnswerToABatch(t *testing.T) {
	var waiting batches
	waiting.begin([]wire.Envelope{{ID: []byte("1"), Method: "tools/call"}})
	const request, answer = `{"jsonrpc":"2.0","id":1,"method":"roots/list"}`, `{"jsonrpc":"2.0","id":1,"result":{}}`
	for _, step := range [][2]string{{request, request}, {answer, "[" + answer + "]\n"}} {
		line := []byte(step[0])
		id, _ := responseID(line)
		if got := string(waiting.gather(id, line)); got != step[1] {
			t.Errorf("%s was passed on as %s", line, got)
		}
	}
}
