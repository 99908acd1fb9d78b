package traffic

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"time"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

const (
	longestMessageChars = 100_000
	// A socket to another site keeps this many messages while none has been JSON.
	handshakeMessages = 8
)

var (
	frameSent     = cdptypes.Event[frameEvent]{Method: network.WebSocketFrameSent.Method}
	frameReceived = cdptypes.Event[frameEvent]{Method: network.WebSocketFrameReceived.Method}
)

type frameEvent struct {
	RequestID network.RequestID `json:"requestId"`
	Response  struct {
		Opcode      int    `json:"opcode"`
		PayloadData string `json:"payloadData"`
	} `json:"response"`
}

func (r *Recorder) onFrame(target page.Target, e *frameEvent, sent bool) {
	message := netlog.Message{Sent: sent, Time: time.Now().UnixMilli(), Data: e.Response.PayloadData}
	const textOpcode = 1
	if e.Response.Opcode != textOpcode {
		message.Data, message.BinaryBytes = "", base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(message.Data, "=")))
	} else if len(message.Data) > longestMessageChars {
		message.Data = cutBetweenWords(message.Data, longestMessageChars) + "…"
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	x := r.connection(target, e.RequestID, netlog.WebSocket)
	if x == nil {
		return
	}
	if x.foreign = x.foreign && !carriesJSON(message.Data); x.foreign && len(x.messages) == handshakeMessages {
		return
	}
	r.redactor.Text(message.Data)
	if len(x.messages) == mostMessages { // The first messages show the handshake, and the last the present.
		r.buffer.release(x, len(x.messages[mostMessages/2].Data))
		x.messages = slices.Delete(x.messages, mostMessages/2, mostMessages/2+1)
		r.buffer.unsaid++
	}
	if r.buffer.reserve(x, len(message.Data)) {
		x.messages = append(x.messages, message)
	} else {
		r.buffer.unsaid++
	}
}

// carriesJSON allows for the number that Socket.IO puts before it, and the separator that SignalR puts after it.
func carriesJSON(message string) bool {
	message = strings.TrimRight(strings.TrimLeft(message, "0123456789"), "\x1e")
	return strings.IndexAny(message, "{[") == 0 && json.Valid([]byte(message))
}
