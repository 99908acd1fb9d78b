package attach

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/fault"
)

const (
	handshakeTimeout = 10 * time.Second
	silencePatience  = 5 * time.Second
)

// ParseEndpoint reads a port, a host and port, or an http, https, ws or wss URL.
func ParseEndpoint(endpoint string) (*url.URL, error) {
	endpoint = strings.TrimSpace(endpoint)
	if _, err := strconv.ParseUint(endpoint, 10, 16); err == nil {
		endpoint = "127.0.0.1:" + endpoint
	}
	if !strings.Contains(endpoint, "://") {
		endpoint = "http://" + endpoint
	}
	address, err := url.Parse(endpoint)
	if err == nil && address.Host != "" {
		switch address.Scheme {
		case "http", "https", "ws", "wss":
			return address, nil
		}
	}
	return nil, fault.New(fault.InvalidArgument,
		"the endpoint is not a port or an http, https, ws or wss URL. Give one like http://127.0.0.1:9222.")
}

// Shown is an endpoint without the parts where credentials travel.
func Shown(address *url.URL) string { return address.Scheme + "://" + address.Host }

// WithoutURL drops the part of an HTTP client's error that quotes the whole address.
func WithoutURL(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return withURL.Err
	}
	return err
}

// Dial connects to a CDP endpoint, asking an HTTP one for its socket first.
func Dial(ctx context.Context, address *url.URL) (*cdp.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	link := &watchedLink{}
	socket, err := dialSocket(ctx, address, link)
	if err != nil {
		return nil, fault.New(fault.BrowserUnavailable,
			"no browser answers at %s (%w). Start it with --remote-debugging-port, or correct the endpoint.", Shown(address), WithoutURL(err))
	}
	conn := cdp.NewConn(cdp.WebSocket(socket))
	link.conn.Store(conn)
	conn.CloseWhenSilent(silencePatience)
	return conn, nil
}

// watchedLink tells the connection about bytes that move, long before their message is whole.
type watchedLink struct {
	net.Conn
	conn atomic.Pointer[cdp.Conn]
}

func (l *watchedLink) dial(ctx context.Context, network, address string) (_ net.Conn, err error) {
	l.Conn, err = new(net.Dialer).DialContext(ctx, network, address)
	return l, err
}

func (l *watchedLink) Read(data []byte) (int, error) {
	size, err := l.Conn.Read(data)
	if conn := l.conn.Load(); conn != nil && size > 0 {
		conn.NoteProgress()
	}
	return size, err
}

// Write counts only a large piece: a small one fits the system's buffer even on a dead link.
func (l *watchedLink) Write(data []byte) (int, error) {
	size, err := l.Conn.Write(data)
	if conn := l.conn.Load(); conn != nil && size >= 16<<10 {
		conn.NoteProgress()
	}
	return size, err
}

func dialSocket(ctx context.Context, address *url.URL, link *watchedLink) (*websocket.Conn, error) {
	socketURL := *address
	if strings.HasPrefix(address.Scheme, "http") {
		path, err := SocketPath(ctx, address)
		if err != nil {
			return nil, err
		}
		// Chrome names itself as it sees itself, which is wrong behind a tunnel or proxy.
		socketURL.Scheme, socketURL.Path = strings.Replace(address.Scheme, "http", "ws", 1), path
	}
	credentials := &http.Request{Header: http.Header{}}
	if user := socketURL.User; user != nil {
		password, _ := user.Password()
		credentials.SetBasicAuth(user.Username(), password)
		socketURL.User = nil
	}
	dialer := websocket.Dialer{NetDialContext: link.dial, Proxy: http.ProxyFromEnvironment, ReadBufferSize: 64 << 10, WriteBufferSize: 64 << 10}
	socket, response, err := dialer.DialContext(ctx, socketURL.String(), credentials.Header)
	if response != nil {
		defer response.Body.Close()
		if err != nil {
			return nil, fmt.Errorf("its socket answered %s", response.Status)
		}
	}
	return socket, err
}

// SocketPath asks an HTTP endpoint where its browser socket is.
func SocketPath(ctx context.Context, address *url.URL) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.JoinPath("json/version").String(), nil)
	if err != nil {
		return "", err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var version struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&version); err != nil || version.Socket == "" {
		return "", fmt.Errorf("/json/version answered %s without a socket address", response.Status)
	}
	socket, err := url.Parse(version.Socket)
	if err != nil {
		return "", err
	}
	return socket.Path, nil
}
