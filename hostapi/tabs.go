package hostapi

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

func init() {
	Register("tabs.list", listTabs)
	Register("tabs.open", openTab)
	Register("tabs.claim", claimTab)
	Register("tabs.use", useTab)
	Register("tabs.release", releaseTab)
	Register("tabs.close", closeTab)
	Register("tabs.focus", focusTab)
}

type tabArgs struct {
	TabID     *int   `json:"tabId"`
	PageID    string `json:"pageId"`
	URL       string `json:"url"`
	Browser   string `json:"browser"`
	Confirmed bool   `json:"confirmed"`
}

func (a tabArgs) ref() PageRef { return PageRef{PageID: a.PageID, Tab: a.TabID} }

func (a tabArgs) needTab() error {
	if a.TabID == nil && a.PageID == "" {
		return fault.New(fault.InvalidArgument, "this action needs a tabId. List the tabs to find it.")
	}
	return nil
}

type tabRow struct {
	ID         int    `json:"id"`
	PageID     string `json:"pageId,omitzero"`
	Title      string `json:"title"`
	URL        string `json:"url"`
	Active     bool   `json:"active"`
	WindowID   int    `json:"windowId"`
	WindowType string `json:"windowType"`
	Readable   bool   `json:"readable"`
	Attached   bool   `json:"attached"`
	// Target marks the current page.
	Target bool `json:"target"`
	// Connected marks a tab that the user has offered, and Taken one that another session has.
	Connected bool `json:"connected,omitzero"`
	Taken     bool `json:"taken,omitzero"`
	Sleeping  bool `json:"sleeping,omitzero"`
}

type tabsResult struct {
	Browser string   `json:"browser"`
	Tabs    []tabRow `json:"tabs"`
}

// foundTab is a tab with the link that reaches it.
type foundTab struct {
	drivers.Tab
	link *browserLink
}

// tabs lists the chosen browser, and when none is named, the others where the session has pages too.
// A launched browser that is not running has no tabs, and is not started to say so.
func (c *Call) tabs(ctx context.Context, kind string) (chosen string, found []foundTab, err error) {
	s := c.Session
	c.placed()
	connector, err := s.connectorFor(kind, ForTabs)
	if err == nil && connector.Kind != "launched" {
		_, err = c.connect(ctx, connector.Kind, ForTabs)
	}
	if err != nil {
		return "", nil, err
	}
	for _, link := range s.liveLinks() {
		isChosen := link.browser().Info().Kind == connector.Kind
		if kind != "" && !isChosen {
			continue
		}
		tabs, err := link.browser().Tabs(ctx)
		if err != nil {
			return "", nil, err
		}
		for _, tab := range s.reachable(link, tabs) {
			if owned := s.Host.pageOfTab(link.browser(), tab.ID); isChosen || owned != nil && owned.session() == s {
				found = append(found, foundTab{tab, link})
			}
		}
	}
	return connector.Kind, found, nil
}

func listTabs(ctx context.Context, call *Call, args tabArgs) (tabsResult, error) {
	s := call.Session
	kind, tabs, err := call.tabs(ctx, args.Browser)
	result := tabsResult{Browser: kind}
	for _, tab := range tabs {
		row := s.rowOf(tab.link.browser(), tab.Tab)
		mine := row.Mine != nil && *row.Mine
		if !mine && !strings.HasPrefix(tab.URL, "http") && !strings.HasPrefix(tab.URL, "file:") {
			continue
		}
		listed := tabRow{
			ID: tab.Number, Title: row.Title, URL: row.URL, Active: tab.Active, WindowID: tab.WindowID, WindowType: tab.WindowType,
			Readable: s.Workspace().MayRead(tab.URL) == nil, Attached: row.PageID != nil, Target: row.Current,
			Connected: tab.Connected, Taken: row.PageID != nil && !mine, Sleeping: tab.Sleeping,
		}
		if mine {
			listed.PageID = *row.PageID
		}
		result.Tabs = append(result.Tabs, listed)
	}
	return result, err
}

func (c *Call) findTab(ctx context.Context, args tabArgs) (foundTab, error) {
	if args.PageID != "" {
		owned, err := c.Session.find(args.ref())
		if err != nil {
			return foundTab{}, err
		}
		args.TabID, args.Browser = new(owned.Tab().Number), owned.Browser().Info().Kind
	}
	if err := args.needTab(); err != nil {
		return foundTab{}, err
	}
	_, tabs, err := c.tabs(ctx, args.Browser)
	if err != nil {
		return foundTab{}, err
	}
	if index := slices.IndexFunc(tabs, func(tab foundTab) bool { return tab.Number == *args.TabID }); index >= 0 {
		return tabs[index], nil
	}
	if _, err := c.Session.find(args.ref()); fault.Is(err, fault.PageForeignSession) {
		return foundTab{}, err
	}
	if err := c.Session.withheld(ctx, *args.TabID); err != nil {
		return foundTab{}, err
	}
	return foundTab{}, fault.New(fault.PageNotFound, "no open tab has the id %d. List them with site_tabs.", *args.TabID)
}

// tabTarget is an attached tab.
type tabTarget struct {
	ID         int    `json:"id"`
	PageID     string `json:"pageId"`
	URL        string `json:"url"`
	Title      string `json:"title"`
	AttachedBy string `json:"attachedBy"`
	Browser    string `json:"browser"`
}

func targetOf(p *page.Page, title string) tabTarget {
	target := tabTarget{p.Tab().Number, p.ID, p.URL(), title, "agent", p.Browser().Info().Kind}
	if p.Tab().Connected {
		target.AttachedBy = "user"
	}
	return target
}

type targetResult struct {
	Target tabTarget `json:"target"`
	PageID string    `json:"pageId"`
	Notes  []string  `json:"notes,omitzero"`
}

func describeTarget(ctx context.Context, p *page.Page) targetResult {
	arrived := describeArrival(p, p.Facts(ctx))
	return targetResult{targetOf(p, arrived.Title), p.ID, arrived.Notes}
}

func openTab(ctx context.Context, call *Call, args tabArgs) (targetResult, error) {
	opened, err := call.open(ctx, openArgs{cmp.Or(args.URL, "about:blank"), args.Browser, args.Confirmed}, ForTabs)
	if err != nil {
		return targetResult{}, err
	}
	return targetResult{tabTarget{opened.Tab, opened.PageID, opened.URL, opened.Title, "agent", opened.Browser}, opened.PageID, opened.Notes}, nil
}

func claimTab(ctx context.Context, call *Call, args tabArgs) (targetResult, error) {
	tab, err := call.findTab(ctx, args)
	if err != nil {
		return targetResult{}, err
	}
	owned, err := call.claim(ctx, tab.link, tab.Tab, args.Confirmed)
	if err != nil {
		return targetResult{}, err
	}
	return describeTarget(ctx, owned.Page), nil
}

func useTab(ctx context.Context, call *Call, args tabArgs) (targetResult, error) {
	owned, err := call.Session.find(args.ref())
	if err = cmp.Or(args.needTab(), err); err != nil {
		return targetResult{}, err
	}
	call.Session.makeCurrent(owned)
	call.placed()
	return describeTarget(ctx, owned.Page), nil
}

type tabIDResult struct {
	TabID int `json:"tabId"`
}

func releaseTab(ctx context.Context, call *Call, args tabArgs) (tabIDResult, error) {
	owned, err := call.Session.find(args.ref())
	if err = cmp.Or(args.needTab(), err); err == nil {
		err = call.takeTurn(ctx, owned)
	}
	if err != nil {
		return tabIDResult{}, err
	}
	return tabIDResult{owned.Tab().Number}, call.Session.Host.letGo(ctx, owned, false)
}

func closeTab(ctx context.Context, call *Call, args tabArgs) (tabIDResult, error) {
	owned, err := call.Session.find(args.ref())
	if err == nil {
		_, err = call.ClosePage(ctx, args.ref(), args.Confirmed)
		return tabIDResult{owned.Tab().Number}, err
	}
	if args.TabID == nil || !fault.Is(err, fault.PageNotFound) && !call.Session.isLent(*args.TabID) {
		return tabIDResult{}, err
	}
	tab, err := call.findTab(ctx, args)
	if err != nil {
		return tabIDResult{}, err
	}
	if !args.Confirmed {
		return tabIDResult{}, needsConfirmation("The tab " + strconv.Quote(tab.Title) + " (" + tab.URL + ") is not one of this session's")
	}
	return tabIDResult{tab.Number}, tab.link.browser().CloseTab(ctx, tab.ID)
}

// isLent reports whether a tab is only being held for the user.
func (s *Session) isLent(number int) bool {
	s.Host.mu.Lock()
	defer s.Host.mu.Unlock()
	return len(s.Host.pagesWhere(func(o *ownedPage) bool { return o.owner.Lends && o.Tab().Number == number })) > 0
}

func focusTab(ctx context.Context, call *Call, args tabArgs) (tabIDResult, error) {
	p, err := call.PageNow(args.ref())
	if err != nil {
		return tabIDResult{}, err
	}
	return tabIDResult{p.Tab().Number}, p.Browser().Focus(ctx, p.Tab().ID)
}
