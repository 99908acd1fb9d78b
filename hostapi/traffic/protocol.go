package traffic

import (
	"slices"
	"strings"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/tidwall/gjson"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

// A request makes six events, and most of their bytes are timing and security details.
// These types decode only what is used.
var (
	requestWillBeSent = cdptypes.Event[requestEvent]{Method: network.RequestWillBeSent.Method}
	requestExtraInfo  = cdptypes.Event[extraInfo]{Method: network.RequestWillBeSentExtraInfo.Method}
	responseReceived  = cdptypes.Event[responseEvent]{Method: network.ResponseReceived.Method}
	responseExtraInfo = cdptypes.Event[extraInfo]{Method: network.ResponseReceivedExtraInfo.Method}
	loadingFinished   = cdptypes.Event[endEvent]{Method: network.LoadingFinished.Method}
	loadingFailed     = cdptypes.Event[endEvent]{Method: network.LoadingFailed.Method}
	socketCreated     = cdptypes.Event[socketEvent]{Method: network.WebSocketCreated.Method}
	socketRequest     = cdptypes.Event[socketEvent]{Method: network.WebSocketWillSendHandshakeRequest.Method}
	socketResponse    = cdptypes.Event[responseEvent]{Method: network.WebSocketHandshakeResponseReceived.Method}
	socketError       = cdptypes.Event[socketEvent]{Method: network.WebSocketFrameError.Method}
	socketClosed      = cdptypes.Event[endEvent]{Method: network.WebSocketClosed.Method}
)

type requestEvent struct {
	RequestID   network.RequestID `json:"requestId"`
	LoaderID    cdptypes.LoaderID `json:"loaderId"`
	FrameID     cdptypes.FrameID  `json:"frameId"`
	DocumentURL string            `json:"documentURL"`
	Type        string            `json:"type"`
	Timestamp   float64           `json:"timestamp"`
	Initiator   initiator         `json:"initiator"`
	Request     struct {
		URL             string                  `json:"url"`
		Fragment        string                  `json:"urlFragment"`
		Method          string                  `json:"method"`
		Headers         headers                 `json:"headers"`
		HasPostData     bool                    `json:"hasPostData"`
		PostDataEntries []network.PostDataEntry `json:"postDataEntries"`
	} `json:"request"`
	RedirectResponse     *Response `json:"redirectResponse"`
	RedirectHasExtraInfo bool      `json:"redirectHasExtraInfo"`
}

type initiator struct {
	Stack *runtime.StackTrace `json:"stack"`
}

type responseEvent struct {
	RequestID network.RequestID `json:"requestId"`
	Response  Response          `json:"response"`
}

// extraInfo has the headers that really went over the wire, cookies included.
type extraInfo struct {
	RequestID network.RequestID `json:"requestId"`
	Headers   headers           `json:"headers"`
}

type endEvent struct {
	RequestID network.RequestID `json:"requestId"`
	Timestamp float64           `json:"timestamp"`
	ErrorText string            `json:"errorText"`
}

type socketEvent struct {
	RequestID network.RequestID `json:"requestId"`
	URL       string            `json:"url"`
	Initiator initiator         `json:"initiator"`
	Request   struct {
		Headers headers `json:"headers"`
	} `json:"request"`
	ErrorMessage string `json:"errorMessage"`
}

// headers keeps the browser's order, in one allocation for all names and values.
type headers []netlog.Header

func (h *headers) UnmarshalJSON(data []byte) error {
	gjson.ParseBytes(data).ForEach(func(name, value gjson.Result) bool {
		*h = append(*h, netlog.Header{Name: name.Str, Value: value.Str})
		return true
	})
	return nil
}

func (h headers) get(name string) string { return (&netlog.Side{Headers: h}).Header(name) }

// over returns h, followed by those of under that it lacks.
func (h headers) over(under headers) []netlog.Header {
	merged := slices.Clone(h)
	for _, header := range under {
		if !slices.ContainsFunc(h, func(other netlog.Header) bool { return strings.EqualFold(other.Name, header.Name) }) {
			merged = append(merged, header)
		}
	}
	return merged
}
