package hostapi

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

func init() {
	Register("pages.list", listPages)
	Register("browsers.status", browsersStatus)
}

// pageRow is a tab in browser_list.
type pageRow struct {
	Index   int     `json:"index"`
	Current bool    `json:"current"`
	Title   string  `json:"title"`
	URL     string  `json:"url"`
	PageID  *string `json:"pageId"`
	Session string  `json:"session"`
	Mine    *bool   `json:"mine,omitzero"`
	Source  string  `json:"source,omitzero"`
	Browser string  `json:"browser"`
	Tab     int     `json:"tab"`
}

type listResult struct {
	Count   int       `json:"count"`
	Pages   []pageRow `json:"pages"`
	Warning string    `json:"warning,omitzero"`
}

type listArgs struct {
	Scope string `json:"scope"`
}

// listPatience bounds a listing, which asks the browser and never a page.
const listPatience = 15 * time.Second

func listPages(ctx context.Context, call *Call, args listArgs) (listResult, error) {
	s, all := call.Session, args.Scope == "all"
	call.placed()
	var result listResult
	if all {
		if err := call.reach(ctx); err != nil {
			result.Warning = err.Error()
		}
	}
	ctx, cancel := context.WithTimeout(ctx, listPatience)
	defer cancel()
	for _, link := range s.liveLinks() {
		tabs, err := link.browser().Tabs(ctx)
		if err != nil {
			result.Warning = fault.From(err).Error()
		}
		for _, tab := range tabs {
			if row := s.rowOf(link.browser(), tab); all || row.Mine != nil && *row.Mine {
				row.Index = len(result.Pages)
				s.redactor.Allow(row.Session) // a label, although its key is that of a secret
				result.Pages = append(result.Pages, row)
			}
		}
	}
	result.Count = len(result.Pages)
	return result, nil
}

// reach connects to the default browser if it is one that is already running.
func (c *Call) reach(ctx context.Context) error {
	connector, err := c.Session.connectorFor("", ForClaim)
	if err == nil && connector.Kind != "launched" {
		_, err = c.connect(ctx, connector.Kind, ForClaim)
	}
	return err
}

func (s *Session) rowOf(browser drivers.Browser, tab drivers.Tab) pageRow {
	row := pageRow{Title: tab.Title, URL: tab.URL, Session: "unclaimed", Browser: browser.Info().Kind, Tab: tab.Number}
	owned := s.Host.pageOfTab(browser, tab.ID)
	s.Host.mu.Lock()
	defer s.Host.mu.Unlock()
	if owned == nil || owned.owner.Lends {
		return row
	}
	row.PageID, row.Mine, row.Source, row.Current = new(owned.ID), new(owned.owner == s), owned.source, s.current == owned
	row.Session = s.ID
	if owner := owned.owner; owner != s {
		// Only their own session knows which of their values are secret.
		row.Session, row.Title, row.URL = "session-tag:"+owner.tag, owner.redactor.Text(row.Title), owner.redactor.Text(row.URL)
	}
	return row
}

// BrowserStatus is one kind of browser in browser_status.
type BrowserStatus struct {
	drivers.Info
	// Default marks the kind that browser_open uses.
	Default   bool `json:"default"`
	Connected bool `json:"connected"`
	Pages     int  `json:"pages"`
	// Problem says why the kind cannot be used now, and what to do about it.
	Problem string `json:"problem,omitzero"`
	// Details are the kind's own facts. Those named cdp, bridge, bridgeError and autoAttach also head the status.
	Details map[string]any `json:"details,omitzero"`
}

type statusArgs struct {
	Action string `json:"action"`
}

type statusResult struct {
	Action       string          `json:"action"`
	Attached     bool            `json:"attached"`
	CDPURL       *string         `json:"cdpUrl"`
	CDP          any             `json:"cdp"`
	Bridge       any             `json:"bridge,omitzero"`
	BridgeError  any             `json:"bridgeError"`
	AutoAttach   any             `json:"autoAttach,omitzero"`
	Browsers     []BrowserStatus `json:"browsers"`
	CurrentIndex int             `json:"currentIndex"`
	Pages        []pageRow       `json:"pages"`
	Modes        struct {
		Open  bool `json:"open"`
		Claim bool `json:"claim"`
	} `json:"modes"`
	Note string `json:"note,omitzero"`
}

func browsersStatus(ctx context.Context, call *Call, args statusArgs) (statusResult, error) {
	s, result := call.Session, statusResult{Action: args.Action, CurrentIndex: -1}
	switch args.Action {
	case "detach":
		call.placed()
		s.disconnect(func(*browserLink) bool { return true }, false)
		result.Note = "Detached: every pageId of this session has ended. A browser that sitehand did not start keeps its tabs."
	case "attach":
		call.placed()
		if _, err := call.connect(ctx, "", ForOpen); err != nil {
			result.Note = err.Error()
			break
		}
		fallthrough
	default:
		listed, _ := listPages(ctx, call, listArgs{Scope: "all"}) // its failure is its warning
		result.Pages, result.Note = listed.Pages, listed.Warning
		result.CurrentIndex = slices.IndexFunc(listed.Pages, func(row pageRow) bool { return row.Current })
	}
	result.Browsers, result.Attached = s.browserStatuses(ctx), len(s.liveLinks()) > 0
	for _, row := range result.Browsers {
		if row.Default {
			result.Modes.Open = row.Problem == "" && (row.Connected || row.Kind == "launched" || args.Action == "detach")
		}
		if (row.Kind == "remote" || row.Kind == "desktop") && row.Endpoint != "" && result.CDPURL == nil {
			result.CDPURL = &row.Endpoint
		}
		for name, field := range map[string]*any{
			"cdp": &result.CDP, "bridge": &result.Bridge, "bridgeError": &result.BridgeError, "autoAttach": &result.AutoAttach,
		} {
			if value, ok := row.Details[name]; ok && *field == nil {
				*field = value
				delete(row.Details, name)
			}
		}
	}
	result.Modes.Claim = len(result.Pages) > 0
	return result, nil
}

func (s *Session) browserStatuses(ctx context.Context) []BrowserStatus {
	rows := make([]BrowserStatus, len(connectors))
	chosen, _ := s.connectorFor("", ForOpen) // a bad setting leaves no row the default
	var asking sync.WaitGroup
	for i, connector := range connectors {
		row := &rows[i]
		row.Kind, row.Default = connector.Kind, connector.Kind == chosen.Kind
		if _, err := connector.Plan(s); err != nil {
			row.Problem = fault.From(err).Message
		}
		for _, link := range s.liveLinks() {
			if info := link.browser().Info(); info.Kind == connector.Kind {
				row.Info, row.Connected = info, true
			}
		}
		row.Pages = len(slices.DeleteFunc(s.Pages(), func(p *page.Page) bool { return p.Browser().Info().Kind != connector.Kind }))
		if connector.Status != nil {
			asking.Go(func() { connector.Status(ctx, s, row) })
		}
	}
	asking.Wait()
	return rows
}
