package extension

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/gorilla/websocket"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/drivers/relay"
	"github.com/sitehand/sitehand/extension"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/userbrowser"
)

// pairElsewhere pairs the extension with a bridge of the test's own, which can send what no tool would.
func (s scene) pairElsewhere(version, state string) *relay.Bridge {
	s.Helper()
	home := s.TempDir()
	bridge := relay.NewBridge(relay.Options{
		Home: home, Version: version, OnOffer: func(time.Time) {}, OnLink: func(*relay.Browser) {},
		Serve: func(*relay.Browser, relay.Request) ([]relay.Use, error) { return nil, nil },
	})
	s.Cleanup(bridge.Close)
	s.must(relay.NewPairing(0).Save(home))
	_, err := bridge.Listen()
	s.must(err)
	s.importPairing(relay.PairingFile(home), state)
	return bridge
}

func (s scene) importPairing(file, state string) {
	s.Helper()
	pairing, err := relay.ReadPairing(filepath.Dir(file))
	s.must(err)
	s.inPopup(func(popup *userbrowser.Tab) {
		// Until the port is shown, the state is that of the pairing before.
		hasPort := fmt.Sprintf(`document.querySelector("#port").valueAsNumber === %d`, pairing.Port)
		s.must(popup.Choose(s.ctx, "#file", file), popup.Await(s.ctx, hasPort), popup.AwaitState(s.ctx, state))
	})
}

func pastTheTab(s scene) {
	defer s.importPairing(s.TokenFile, "linked")
	s.pairElsewhere("999", "oldExtension")
	s.pairElsewhere("0.1", "oldProgram")
	browser, err := s.pairElsewhere(extension.ChromeVersion(), "linked").Browser(s.ctx)
	s.must(err)

	origin := browsertest.Serve(s.T, map[string]string{"/": `<script>document.cookie = "site=" + location.hostname</script>`})
	bank := strings.Replace(origin, "127.0.0.1", "bank.test", 1)
	s.browse(bank + "/")
	s.browse(origin + "/")
	front, err := browser.Visible(s.ctx, "")
	s.must(err)
	session, err := browser.Attach(s.ctx, front[0].ID)
	s.must(err)
	send := func(to *cdp.Session, method string, params args) (json.RawMessage, error) {
		return cdp.Do(s.ctx, to, cdptypes.Command[args, json.RawMessage]{Method: method}, params)
	}

	for method, params := range map[string]args{
		"Network.getAllCookies": {}, "Storage.getCookies": {}, "Network.clearBrowserCookies": {}, "Page.deleteCookie": {},
		"Target.createTarget": {"url": bank}, "Target.attachToTarget": {}, "Network.loadNetworkResource": {"url": bank},
		"Network.setCookies": {"cookies": []args{{"url": bank, "name": "site", "value": "planted"}}},
	} {
		if _, err := send(session, method, params); !fault.Is(err, fault.Denied) {
			s.Errorf("%s got %v", method, err)
		}
		if _, err := send(session.Conn().Root(), method, params); err == nil {
			s.Errorf("%s works without a tab", method)
		}
	}
	cookies, err := send(session, "Network.getCookies", args{"urls": []string{origin, bank}})
	if s.must(err); !strings.Contains(string(cookies), "127.0.0.1") || strings.Contains(string(cookies), "bank.test") {
		s.Errorf("the tab's cookies are %s", cookies)
	}
}

// impostor is another program on the port. It says all that the hub would, but does not know the token.
func impostor(s scene) {
	defer s.importPairing(s.TokenFile, "linked")
	heard := make(chan string, 1)
	upgrader := websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}
	address, err := url.Parse(browsertest.ServeHandler(s.T, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket, err := upgrader.Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer socket.Close()
		_ = socket.WriteJSON(args{"nonce": "1"}) // a failure shows as nothing heard
		var all strings.Builder
		for {
			var message args
			if socket.ReadJSON(&message) != nil {
				break
			}
			_ = json.NewEncoder(&all).Encode(message)
			_ = socket.WriteJSON(args{"proof": message["proof"]})
			_ = socket.WriteJSON(args{"id": 1, "method": "Relay.tabs", "params": args{}})
		}
		select {
		case heard <- all.String():
		default:
		}
	})))
	s.must(err)

	token := relay.NewPairing(0).Token
	s.inPopup(func(popup *userbrowser.Tab) {
		s.must(popup.Click(s.ctx, "summary"), popup.Type(s.ctx, "#token", token), popup.Type(s.ctx, "#port", address.Port()), popup.Click(s.ctx, "#pair"))
		s.shows(popup, "What answers on port "+address.Port()+" is not sitehand")
	})
	if said := receive(s, heard); strings.Count(said, "\n") != 1 || strings.Contains(said, token) {
		s.Errorf("the extension told the impostor more than its proof:\n%s", said)
	}
}
