package hostapi

import (
	"context"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/traffic"
	"github.com/sitehand/sitehand/internal/fault"
)

func init() { Register("page.navigate", navigatePage) }

// navigationTimeoutMs leaves the tools that navigate, which have a minute, time to say what happened.
const navigationTimeoutMs = 55000

// arrival is where a page has got to.
type arrival struct {
	PageID string `json:"pageId"`
	URL    string `json:"url"`
	Title  string `json:"title"`
	Status int    `json:"status,omitzero"`
	// Notes are lines for the model about anything out of the ordinary.
	Notes []string `json:"notes,omitzero"`
}

func describeArrival(p *page.Page, facts page.Facts) arrival {
	arrived := arrival{PageID: p.ID, URL: p.URL(), Title: facts.Title, Status: facts.Status, Notes: p.LoadNotes(facts)}
	if dialog := p.Dialog(); dialog != nil {
		arrived.Notes = append(arrived.Notes, dialog.Note())
	}
	return arrived
}

// arrive runs a navigation. A download, a slow load or a dialog of the new document is a result, not a failure.
func (c *Call) arrive(ctx context.Context, p *page.Page, navigate func(context.Context) (page.Navigation, error)) (arrival, error) {
	downloads := make(chan *page.Download, 1)
	defer p.Listen(func(event page.Event) {
		if download, ok := event.(*page.Download); ok && len(downloads) == 0 {
			downloads <- download
		}
	})()
	patient, cancel := withTimeout(ctx, min(navigationTimeoutMs, 3*c.Session.Settings().TimeoutMs))
	defer cancel()
	mark := p.Main().Mark()
	navigation, notes, err := traffic.Of(p).Load(patient, navigate)
	arrivedAnyway := mark.Moved() && (fault.Is(err, fault.DialogOpen) || fault.Is(err, fault.Timeout))
	if err != nil && !arrivedAnyway {
		return arrival{}, err
	}
	arrived := describeArrival(p, mark.Facts(ctx))
	arrived.Notes = append(arrived.Notes, notes...)
	if navigation.Download {
		select {
		case download := <-downloads:
			if !download.WaitBriefly(patient) {
				arrived.Notes = append(arrived.Notes, download.String())
			}
		case <-patient.Done():
		}
		arrived.Notes = append(arrived.Notes, "The address is a download, so the page stayed where it was.")
	}
	return arrived, nil
}

type navigateArgs struct {
	PageRef
	Type string `json:"type"`
	URL  string `json:"url"`
	Hard bool   `json:"hard"`
}

type navigateResult struct {
	arrival
	Type string `json:"type"`
}

func navigatePage(ctx context.Context, call *Call, args navigateArgs) (navigateResult, error) {
	if args.Type == "" {
		args.Type = "url"
	}
	var err error
	switch {
	case args.Type == "url":
		args.URL, err = call.Session.Workspace().CheckURL(args.URL)
	case args.URL != "":
		err = fault.New(fault.InvalidArgument, "a url goes only with the type url, not %s. Give one or the other.", args.Type)
	}
	if err != nil {
		return navigateResult{}, err
	}
	p, err := call.Page(ctx, args.PageRef)
	if err != nil {
		return navigateResult{}, err
	}
	arrived, err := call.arrive(ctx, p, func(ctx context.Context) (none page.Navigation, err error) {
		switch args.Type {
		case "url":
			return p.Navigate(ctx, args.URL, page.Usable)
		case "reload":
			return none, p.Reload(ctx, args.Hard, page.Usable)
		case "back":
			return none, p.History(ctx, -1, page.Usable)
		case "forward":
			return none, p.History(ctx, 1, page.Usable)
		}
		return none, fault.New(fault.InvalidArgument, "%q is not a type of navigation. Use url, reload, back or forward.", args.Type)
	})
	return navigateResult{arrived, args.Type}, err
}
