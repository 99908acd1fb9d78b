package hostapi

import (
	"context"
	"path/filepath"
	"strconv"
	"time"

	"github.com/sitehand/sitehand/drivers/relay"
	"github.com/sitehand/sitehand/hostapi/overlay"
	"github.com/sitehand/sitehand/hostapi/traffic"
)

// popupPatience is under listPatience, as listings wait for the popup's requests.
const popupPatience = 12 * time.Second

// servePopup does what the user asks for in the extension's popup. It works on the page that the tools do:
// an agent's, or one that s holds until an agent claims it.
func (s *Session) servePopup(browser *relay.Browser, request relay.Request) ([]relay.Use, error) {
	if request.Action == relay.Describe {
		return s.Host.usesOf(browser), nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), popupPatience)
	defer cancel()
	tabID := strconv.Itoa(request.TabID)
	owned := s.Host.pageOfTab(browser, tabID)
	if owned == nil {
		var err error
		if owned, err = s.takeTab(ctx, browser, tabID, sourceClaim); err != nil {
			return nil, err
		}
	}
	if err := owned.Ready(ctx); err != nil {
		return nil, err
	}
	switch recorder := traffic.Of(owned.Page); request.Action {
	case relay.Record:
		return nil, recorder.Start(ctx, owned.session().Redactor())
	case relay.StopRecording:
		recorder.Stop(ctx)
	case relay.Pick:
		go pickForUser(owned)
	}
	return nil, nil
}

func pickForUser(owned *ownedPage) {
	// The user sees for themselves that a pick was cancelled or timed out.
	if pick, err := owned.session().Pick(context.Background(), owned.Page, MaxPickWait); err == nil {
		if owner := owned.session(); !owner.Lends {
			owner.Notify("The user picked " + pick.Selector + " in tab " + owned.Tab().ID + ". site_pick lists it, with their note.")
		}
	}
}

func (h *Host) usesOf(browser *relay.Browser) []relay.Use {
	h.mu.Lock()
	pages := h.pagesWhere(func(o *ownedPage) bool { return o.Browser() == browser })
	h.mu.Unlock()
	uses := make([]relay.Use, len(pages))
	for i, owned := range pages {
		recorder := traffic.Of(owned.Page)
		uses[i] = relay.Use{
			TabID: owned.Tab().Number, Recording: recorder.Recording(), Requests: recorder.Count(), Picks: len(overlay.Picks(owned.Page)),
		}
		if owner := owned.session(); !owner.Lends {
			uses[i].Owner = filepath.Base(owner.Settings().Workspace)
		}
	}
	return uses
}
