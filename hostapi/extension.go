package hostapi

import (
	"context"
	"errors"
	"log/slog"
	"strconv"
	"time"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/relay"
	"github.com/sitehand/sitehand/extension"
	"github.com/sitehand/sitehand/hostapi/settings"
	"github.com/sitehand/sitehand/internal/fault"
)

func init() {
	RegisterConnector(Connector{Kind: "extension", Rank: 3, Preferred: prefersExtension, Plan: planExtension, Status: extensionStatus})
}

// ServeExtension opens the bridge if the home is set up for it, and later if it comes to be.
// onOffer is told each time that the user asked to pair, and must not block.
func (h *Host) ServeExtension(onOffer func(at time.Time)) (stop func()) {
	chosen := settings.Defaults()
	chosen.Workspace = h.Home // which is out of reach, so no file is
	user := h.NewSession("user", chosen)
	user.Lends = true
	bridge := relay.NewBridge(relay.Options{
		Home: h.Home, Version: extension.ChromeVersion(), OnOffer: onOffer, OnLink: h.expectComebacks, Serve: user.servePopup,
	})
	Provide(h, bridge)
	if _, err := bridge.Listen(); err != nil && !errors.Is(err, relay.ErrNotSetUp) {
		slog.Warn("the extension cannot connect", "problem", fault.From(err).Message)
	}
	return bridge.Close
}

func prefersExtension(s *Session, purpose Purpose) bool {
	if purpose == ForOpen || s.Settings().Profile != "" {
		return false
	}
	// A damaged file may have been paired, and another browser would then look like success.
	pairing, err := relay.ReadPairing(s.Host.Home)
	return pairing.Paired || err != nil && !errors.Is(err, relay.ErrNotSetUp)
}

func planExtension(s *Session) (Plan, error) {
	bridge := Service[*relay.Bridge](s.Host)
	if bridge == nil {
		return Plan{}, relay.ErrNotSetUp
	}
	return Plan{"extension", func(ctx context.Context) (drivers.Browser, error) { return bridge.Browser(ctx) }}, nil
}

func extensionStatus(ctx context.Context, s *Session, row *BrowserStatus) {
	bridge := Service[*relay.Bridge](s.Host)
	if bridge == nil {
		return
	}
	pairing, err := bridge.Listen()
	if err == nil {
		row.Details = map[string]any{"port": pairing.Port, "tokenFile": relay.PairingFile(s.Host.Home)}
		var browser *relay.Browser
		if browser, err = bridge.Peek(ctx); err == nil {
			row.Info, row.Connected = browser.Info(), true
		}
	}
	if err != nil {
		row.Connected, row.Problem = false, fault.From(err).Message
	}
}

// withheld says why the user's browser keeps a tab out of its listing, if it does.
func (s *Session) withheld(ctx context.Context, number int) error {
	for _, link := range s.liveLinks() {
		if browser, relayed := link.browser().(*relay.Browser); relayed {
			if _, err := browser.Tab(ctx, strconv.Itoa(number)); fault.Is(err, fault.Denied) {
				return err
			}
		}
	}
	return nil
}

// takeTab attaches to a tab of the user's browser for a session that is making no call.
func (s *Session) takeTab(ctx context.Context, browser *relay.Browser, tabID, source string) (*ownedPage, error) {
	plan, err := planExtension(s)
	if err != nil {
		return nil, err
	}
	// A session lets go of the pages of the browsers that it is linked to.
	link, _, err := s.link(plan)
	if err != nil {
		return nil, err
	}
	<-link.ready
	tab, err := browser.Tab(ctx, tabID)
	if err = errors.Join(link.err, err); err != nil {
		return nil, err
	}
	return s.follow(ctx, browser, tab, source)
}
