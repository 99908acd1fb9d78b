package relay

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/sitehand/sitehand/internal/fault"
)

const (
	testVersion = "1.2.0"
	testOrigin  = "chrome-extension://abcdefghijklmnopabcdefghijklmnop"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func newTestBridge(t *testing.T) *Bridge {
	bridge := NewBridge(Options{Home: t.TempDir(), Version: testVersion, OnOffer: func(time.Time) {}, OnLink: func(*Browser) {}})
	t.Cleanup(bridge.Close)
	return bridge
}

func listening(t *testing.T) (*Bridge, Pairing) {
	t.Helper()
	bridge := newTestBridge(t)
	check(t, NewPairing(0).Save(bridge.options.Home))
	pairing, err := bridge.Listen()
	check(t, err)
	return bridge, pairing
}

func addressOf(pairing Pairing) string { return "127.0.0.1:" + strconv.Itoa(pairing.Port) }

// knock does the extension's half of the handshake, signing as signer does. It returns the close code, or 0 if let in.
func knock(t *testing.T, pairing, signer Pairing, peer hello) (code rejection) {
	t.Helper()
	socket, response, err := websocket.DefaultDialer.Dial("ws://"+addressOf(pairing)+Path, http.Header{"Origin": {testOrigin}})
	check(t, err)
	t.Cleanup(func() { socket.Close() })
	var challenge, answer hello
	check(t, response.Body.Close(), socket.ReadJSON(&challenge))
	peer.Nonce = "ours"
	peer.Proof = signer.proof("extension", challenge.Nonce, peer.Nonce)
	check(t, socket.WriteJSON(peer))
	err = socket.ReadJSON(&answer)
	if closed, ok := errors.AsType[*websocket.CloseError](err); ok {
		return rejection(closed.Code)
	}
	check(t, err, socket.WriteJSON(map[string]string{"method": "Relay.ready"}))
	if answer.Proof != pairing.proof("hub", challenge.Nonce, peer.Nonce) || answer.Proof == peer.Proof {
		t.Errorf("the hub's proof is %q", answer.Proof)
	}
	return 0
}

func TestTheBridgeListensOnlyWhileSetUpAndOnlyOnLoopback(t *testing.T) {
	bridge := newTestBridge(t)
	home := bridge.options.Home
	if _, err := bridge.Listen(); !errors.Is(err, ErrNotSetUp) || bridge.server != nil {
		t.Fatalf("before the set-up: %v", err)
	}
	check(t, NewPairing(0).Save(home))
	pairing, err := bridge.Listen()
	saved, readErr := ReadPairing(home)
	info, statErr := os.Stat(PairingFile(home))
	check(t, err, readErr, statErr)
	if saved.Port == 0 || saved != pairing || info.Mode().Perm() != 0o600 {
		t.Errorf("the file has port %d and mode %v", saved.Port, info.Mode())
	}
	// A listener on every address would be in the way of this one.
	beside, err := net.Listen("tcp", "127.0.0.2:"+strconv.Itoa(pairing.Port))
	check(t, err)
	check(t, beside.Close(), os.Remove(PairingFile(home)))
	if _, err := bridge.Listen(); !errors.Is(err, ErrNotSetUp) || bridge.server != nil {
		t.Errorf("after the file was removed: %v", err)
	}
}

func TestABusyPortIsNamedAndTriedAgain(t *testing.T) {
	other, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	bridge := newTestBridge(t)
	check(t, NewPairing(other.Addr().(*net.TCPAddr).Port).Save(bridge.options.Home))
	if _, err := bridge.Browser(t.Context()); !fault.Is(err, fault.BrowserUnavailable) || !strings.Contains(err.Error(), other.Addr().String()) {
		t.Errorf("with the port busy: %v", err)
	}
	check(t, other.Close())
	_, err = bridge.Listen()
	check(t, err)
}

func TestOnlyAnExtensionsSocketGetsToTheHandshake(t *testing.T) {
	_, pairing := listening(t)
	own := addressOf(pairing)
	for _, c := range []struct{ method, path, host, origin string }{
		{"GET", Path, own, ""},
		{"GET", Path, own, "null"},
		{"GET", Path, own, "https://shop.test"},
		{"GET", Path, own, "http://" + own},
		{"POST", Path, own, "https://shop.test"},
		{"OPTIONS", Path, own, "https://shop.test"},
		{"GET", Path, "rebound.test:" + strconv.Itoa(pairing.Port), testOrigin},
		{"GET", "/", own, testOrigin},
		{"GET", "/json/version", own, testOrigin},
	} {
		request, err := http.NewRequestWithContext(t.Context(), c.method, "http://"+own+c.path, nil)
		check(t, err)
		request.Host, request.Header = c.host, http.Header{
			"Origin": {c.origin}, "Connection": {"Upgrade"}, "Upgrade": {"websocket"},
			"Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"c2l0ZWhhbmQncyB0ZXN0cw=="},
		}
		response, err := http.DefaultClient.Do(request)
		check(t, err)
		check(t, response.Body.Close())
		if response.StatusCode != http.StatusForbidden || response.Header.Get("Access-Control-Allow-Origin") != "" {
			t.Errorf("%+v got %s", c, response.Status)
		}
	}
}

func TestWhoIsTurnedAwayAndWhatAnAgentIsTold(t *testing.T) {
	for name, c := range map[string]struct {
		signer  func(Pairing) Pairing
		version string
		want    rejection
		told    string
	}{
		"another token":            {func(p Pairing) Pairing { return NewPairing(p.Port) }, testVersion, wrongToken, "wrong token"},
		"a proof for another port": {func(p Pairing) Pairing { p.Port++; return p }, testVersion, wrongToken, "wrong token"},
		"an older extension":       {func(p Pairing) Pairing { return p }, "1.1.9", oldExtension, "reload the extension"},
		"a newer extension":        {func(p Pairing) Pairing { return p }, "1.10.0", oldProgram, "sitehand stop"},
	} {
		t.Run(name, func(t *testing.T) {
			bridge, pairing := listening(t)
			changed := bridge.Changed()
			if got := knock(t, pairing, c.signer(pairing), hello{Version: c.version}); got != c.want {
				t.Errorf("the close code is %d", got)
			}
			<-changed
			if _, err := bridge.Peek(t.Context()); !fault.Is(err, fault.BrowserUnavailable) || !strings.Contains(err.Error(), c.told) {
				t.Errorf("an agent is told: %v", err)
			}
		})
	}
}

func TestASilentLinkEndsItsCallsAndMakesWayForTheNext(t *testing.T) {
	t.Parallel()
	bridge, pairing := listening(t)
	link := func(run string) *Browser {
		// The call comes first, and waits for the link.
		var browser *Browser
		failure := make(chan error, 1)
		go func() {
			var err error
			browser, err = bridge.Browser(t.Context())
			failure <- err
		}()
		if code := knock(t, pairing, pairing, hello{Version: testVersion, Run: run}); code != 0 {
			t.Fatalf("the close code is %d", code)
		}
		check(t, <-failure)
		return browser
	}
	silent := link("first")
	if code := knock(t, pairing, pairing, hello{Version: testVersion, Run: "second"}); code != taken {
		t.Errorf("a second browser got the close code %d", code)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if _, err := silent.Tabs(ctx); !fault.Is(err, fault.BrowserUnavailable) || !strings.Contains(err.Error(), "has not answered") {
		t.Errorf("the call got: %v", err)
	}
	if next := link("first"); next.Err() != nil || !next.Continues(silent) {
		t.Errorf("the next link has: %v", next.Err())
	}
}

func TestThePairingFileAsEditorsSaveIt(t *testing.T) {
	home, token := t.TempDir(), NewPairing(0).Token
	for text, readable := range map[string]bool{
		"\ufeff{\r\n\"Port\": 5000,\r\n\"token\": \"" + token + "\"\r\n}\r\n": true,
		`{"port": 5000, "token": "` + token[1:] + `"}`:                        false,
		`{"port": 70000, "token": "` + token + `"}`:                           false,
		"": false,
	} {
		check(t, os.WriteFile(PairingFile(home), []byte(text), 0o600))
		got, err := ReadPairing(home)
		if readable && got != (Pairing{Port: 5000, Token: token}) || !readable && (err == nil || !strings.Contains(err.Error(), "damaged")) {
			t.Errorf("%q gave port %d and %v", text, got.Port, err)
		}
	}
}
