package relay

import (
	"context"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/gorilla/websocket"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/notify"
)

const silencePatience = 5 * time.Second

// Browser is a drivers.Browser for as long as one socket lasts. A pause also ends the socket.
type Browser struct {
	conn   *cdp.Conn
	peer   hello
	events notify.List[drivers.Event]

	mu sync.Mutex
	// choresDone closes when the last chore has ended.
	choresDone chan struct{}
}

// link reads nothing until its connection has listeners, and words its own loss.
type link struct {
	cdp.Transport
	browser  *Browser
	listened chan struct{}
}

func (l link) Receive() ([]byte, error) {
	<-l.listened
	message, err := l.Transport.Receive()
	if err != nil {
		l.browser.conn.Close(errLinkLost)
	}
	return message, err
}

func newBrowser(socket *websocket.Conn, peer hello, options Options) *Browser {
	b, listened := &Browser{peer: peer, choresDone: make(chan struct{})}, make(chan struct{})
	defer close(listened)
	b.conn = cdp.NewConn(link{cdp.WebSocket(socket), b, listened})
	close(b.choresDone)
	b.conn.CloseWhenSilent(silencePatience)
	b.followLink()
	b.followTabs()
	on(b, "Relay.request", func(request *Request) { b.Chore(func() { b.answer(*request, options.Serve) }) })
	if !peer.Paused {
		options.OnLink(b)
	}
	return b
}

func on[E any](b *Browser, method string, listener func(*E)) {
	cdp.On(b.conn.Root(), cdptypes.Event[E]{Method: method}, listener)
}

func ask[R any](ctx context.Context, b *Browser, method string, params any) (R, error) {
	return cdp.Do(ctx, b.conn.Root(), cdptypes.Command[any, R]{Method: method}, params)
}

func (b *Browser) followLink() {
	on(b, "Relay.beat", func(*cdp.Empty) { cdp.Start(b.conn.Root(), browser.GetVersion, cdp.Empty{}) })
	on(b, "Relay.paused", func(*cdp.Empty) { b.conn.Close(errPaused) })
	on(b, "Relay.refused", func(e *refusedEvent) { b.conn.Refuse(e.ID, e.fault()) })
}

type refusedEvent struct {
	refusal
	ID int64 `json:"id"`
}

type attachedEvent struct {
	SessionID target.SessionID `json:"sessionId"`
	Tab       tab              `json:"tab"`
	OpenerID  int              `json:"openerId"`
}

type detachedEvent struct {
	refusal
	SessionID target.SessionID `json:"sessionId"`
}

type downloadEvent struct {
	ID    string `json:"id"`
	TabID int    `json:"tabId"`
	URL   string `json:"url"`
	Name  string `json:"name"`
	Path  string `json:"path"`
	Error string `json:"error"`
}

func (b *Browser) followTabs() {
	on(b, target.AttachedToTarget.Method, func(e *attachedEvent) {
		if session := b.conn.Session(e.SessionID); session != nil && e.OpenerID != 0 {
			b.events.Emit(drivers.Popup{Tab: e.Tab.asDriver(), OpenerID: strconv.Itoa(e.OpenerID), Session: session})
		}
	})
	on(b, "Relay.detached", func(e *detachedEvent) {
		if session := b.conn.Session(e.SessionID); session != nil {
			session.End(e.fault())
		}
	})
	on(b, "Relay.downloadBegan", func(e *downloadEvent) {
		b.events.Emit(drivers.DownloadBegan{ID: e.ID, TabID: strconv.Itoa(e.TabID), URL: e.URL, Name: e.Name})
	})
	on(b, "Relay.downloadEnded", func(e *downloadEvent) {
		ended := drivers.DownloadEnded{ID: e.ID, Path: e.Path}
		if e.Error != "" {
			ended.Failure = "it was cancelled or its connection broke (" + e.Error + "). Try it again"
		}
		b.events.Emit(ended)
	})
}

// Chore runs work after earlier chores. Listings wait for it, so that nobody claims a tab that it is attaching to.
func (b *Browser) Chore(work func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	before, done := b.choresDone, make(chan struct{})
	b.choresDone = done
	go func() {
		defer close(done)
		<-before
		work()
	}()
}

func (b *Browser) awaitChores(ctx context.Context) {
	b.mu.Lock()
	done := b.choresDone
	b.mu.Unlock()
	select {
	case <-done:
	case <-b.conn.Root().Done():
	case <-ctx.Done():
	}
}

// Continues reports whether b is the same run of the same browser as earlier, so that tab ids mean the same.
func (b *Browser) Continues(earlier *Browser) bool { return b.peer.Run == earlier.peer.Run }

// Info implements drivers.Browser.
func (b *Browser) Info() drivers.Info {
	info := drivers.Info{Kind: "extension", Personal: true, LatePopups: true, Headless: strings.Contains(b.peer.UserAgent, "Headless")}
	for word := range strings.FieldsSeq(b.peer.UserAgent) {
		if strings.Contains(word, "Chrome/") || strings.HasPrefix(word, "Edg/") {
			info.Product = word
		}
	}
	return info
}

// Listen implements drivers.Browser.
func (b *Browser) Listen(listener func(drivers.Event)) (stop func()) { return b.events.Add(listener) }

// Err implements drivers.Browser.
func (b *Browser) Err() error { return b.conn.Root().Err() }

// Close does nothing: the link is the bridge's, and outlasts the sessions that use it.
func (b *Browser) Close() {}

// NewContext implements drivers.Browser. Every session has the user's own cookies.
func (b *Browser) NewContext(context.Context) (string, error) { return "", nil }

// CloseContext implements drivers.Browser.
func (b *Browser) CloseContext(context.Context, string) error { return nil }
