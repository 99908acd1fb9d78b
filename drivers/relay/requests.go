package relay

import (
	"context"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/fault"
)

// Action is what the user asks for in the popup.
type Action string

// The actions. All but Describe name a tab.
const (
	Describe      Action = "describe"
	Hold          Action = "hold"
	Record        Action = "record"
	StopRecording Action = "stop"
	Pick          Action = "pick"
)

// Request comes from the popup.
type Request struct {
	ID     int    `json:"id"`
	Action Action `json:"action"`
	TabID  int    `json:"tabId"`
}

// Use is what the popup shows of an attached tab.
type Use struct {
	TabID int `json:"id"`
	// Owner is empty while the tab waits for an agent.
	Owner     string `json:"owner"`
	Recording bool   `json:"recording"`
	Requests  int    `json:"requests"`
	Picks     int    `json:"picks"`
}

func (b *Browser) answer(request Request, serve func(*Browser, Request) ([]Use, error)) {
	uses, err := serve(b, request)
	answer := map[string]any{"id": request.ID, "uses": append([]Use{}, uses...)}
	if err != nil {
		answer["error"] = fault.From(err).Message
	}
	_, _ = ask[cdp.Empty](context.Background(), b, "Relay.answer", answer) // the popup shows a broken link itself
}
