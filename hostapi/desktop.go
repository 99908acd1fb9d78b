package hostapi

import (
	"cmp"
	"context"
	"time"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/desktop"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/settings"
	"github.com/sitehand/sitehand/internal/fault"
)

// DSH Desktop writes its port file at about the time that it starts its plugins, and nothing says when.
const (
	autoAttachTries = 10
	autoAttachPause = 800 * time.Millisecond
)

func init() {
	RegisterConnector(Connector{
		Kind: desktop.Kind, Rank: 2, Plan: planDesktop, Status: desktopStatus,
		Preferred: func(s *Session, purpose Purpose) bool { return s.Settings().Desktop && purpose != ForTabs },
	})
	OnNewPage(func(s *Session, p *page.Page) {
		if sidebar, ok := p.Browser().(*desktop.Browser); ok && s.Settings().ShowSharedBadge {
			go sidebar.ShowBadge(p.Tab().ID, p.Session())
		}
	})
}

func portFile(s *Session) string { return cmp.Or(s.Settings().CDPPortFile, desktop.PortFile()) }

func planDesktop(s *Session) (Plan, error) {
	file := portFile(s)
	return Plan{"desktop " + file, func(ctx context.Context) (drivers.Browser, error) { return desktop.Connect(ctx, file) }}, nil
}

// sidebarBridge is how the plugin in DSH's windows answers: live, stale when it does not, or never before a connection.
type sidebarBridge struct {
	State   string           `json:"state"`
	Clients []desktop.Window `json:"clients"`
}

func desktopStatus(ctx context.Context, s *Session, row *BrowserStatus) {
	if !s.Settings().Desktop && !row.Default && !row.Connected {
		row.Problem = "this client does not run in DSH Desktop. Choose the desktop browser by name to use its sidebar."
		return
	}
	endpoint, bridge := desktop.Probe(ctx, portFile(s)), &sidebarBridge{State: "never"}
	row.Endpoint, row.Details = endpoint.URL, map[string]any{"cdp": endpoint, "bridge": bridge}
	if attempt := Service[attachAttempt](s.Host); attempt.Attempts > 0 {
		row.Details["autoAttach"] = attempt
	}
	if err := endpoint.Err(); err != nil && !row.Connected {
		row.Problem = fault.From(err).Message
	}
	ctx, cancel := context.WithTimeout(ctx, listPatience)
	defer cancel()
	for _, link := range s.liveLinks() {
		if sidebar, ok := link.browser().(*desktop.Browser); ok {
			windows, err := sidebar.Windows(ctx)
			if bridge.State, bridge.Clients = "live", windows; err != nil {
				bridge.State, row.Problem = "stale", fault.From(err).Message
				row.Details["bridgeError"] = row.Problem
			}
		}
	}
}

// attachAttempt is how connecting at DSH Desktop's start has gone. OK is nil while there are tries left.
type attachAttempt struct {
	OK       *bool  `json:"ok"`
	At       int64  `json:"at"`
	Error    string `json:"error,omitzero"`
	Attempts int    `json:"attempts"`
}

// AutoAttach connects to DSH Desktop for a client that runs in it, and holds the connection until release.
func (h *Host) AutoAttach(chosen settings.Settings) (release func()) {
	if !chosen.Desktop || !chosen.AutoAttach {
		return func() {}
	}
	s := h.NewSession("auto-attach", chosen)
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		call := s.Begin()
		defer call.End()
		for attempt := (attachAttempt{}); attempt.OK == nil; {
			_, err := call.connect(ctx, desktop.Kind, ForOpen)
			attempt = attachAttempt{At: time.Now().UnixMilli(), Attempts: attempt.Attempts + 1}
			if err != nil {
				attempt.Error = fault.From(err).Message
			}
			if err == nil || attempt.Attempts == autoAttachTries {
				attempt.OK = new(err == nil)
			}
			Provide(h, attempt)
			select {
			case <-time.After(autoAttachPause):
			case <-ctx.Done():
				return
			}
		}
	}()
	return func() {
		cancel()
		s.Close()
	}
}

// placedPage is an opened page, and where the sidebar put it.
type placedPage struct {
	openResult
	desktop.Placement
}

func (s *Session) placed(opened openResult) placedPage {
	result := placedPage{openResult: opened}
	for _, p := range s.Pages() {
		if sidebar, ok := p.Browser().(*desktop.Browser); ok && p.Tab().Number == opened.Tab {
			result.Placement = sidebar.Placement(p.Tab().ID)
		}
	}
	if result.Background {
		result.Notes = append(result.Notes, "background: DSH is not showing this conversation, so use browser_snapshot, not screenshots.")
	}
	return result
}
