package page

import (
	"context"
	"errors"
	"strings"

	cdptypes "github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/fault"
)

// Navigation is how a navigation ended.
type Navigation struct {
	// LoaderID is also the id of the document's request. It is empty within one document.
	LoaderID cdptypes.LoaderID
	// Download says that the address was a file, so the frame kept its document.
	Download bool
}

// Navigate loads a URL in the main frame. The caller has checked that it is allowed.
func (p *Page) Navigate(ctx context.Context, url string, until WaitUntil) (Navigation, error) {
	return p.main.Navigate(ctx, url, "", until)
}

// Navigate loads a URL in the frame, with a referrer if one is given.
func (f *Frame) Navigate(ctx context.Context, url, referrer string, until WaitUntil) (navigation Navigation, err error) {
	err = f.navigate(ctx, url, until, func(ctx context.Context) (moves bool, err error) {
		result, err := cdp.Do(ctx, f.Session(), cdppage.Navigate, cdppage.NavigateParams{URL: url, Referrer: referrer, FrameID: f.ID})
		navigation = Navigation{LoaderID: result.LoaderID, Download: result.IsDownload}
		if err == nil && result.ErrorText != "" && !result.IsDownload && result.ErrorText != errorStatusWithoutBody {
			err = fault.New(fault.NavigationFailed, "%s did not load: %s. %s", url, result.ErrorText, adviceFor(result.ErrorText))
		}
		return !result.IsDownload, err
	})
	return navigation, err
}

// errorStatusWithoutBody is Chrome's word for an answer such as an empty 404, which did arrive.
const errorStatusWithoutBody = "net::ERR_HTTP_RESPONSE_CODE_FAILURE"

func adviceFor(netError string) string {
	switch {
	case strings.Contains(netError, "NAME_NOT_RESOLVED"):
		return "Check the host name and the network."
	case strings.Contains(netError, "CONNECTION_REFUSED"):
		return "Nothing listens there: start the server, or correct the port."
	case strings.Contains(netError, "CERT"), strings.Contains(netError, "SSL"):
		return "Check the site's certificate, or write http:// if it has no TLS."
	case strings.Contains(netError, "UNSAFE_PORT"):
		return "Browsers refuse this port: serve the site on another."
	case strings.Contains(netError, "ABORTED"):
		return "The server sent no page, or the page was left first. Take a snapshot to see where it is."
	}
	return "Check the address and that the server is up."
}

// Reload loads the main document again, skipping the cache if hard.
func (p *Page) Reload(ctx context.Context, hard bool, until WaitUntil) error {
	if p.Browser().Info().Embedded {
		return p.reloadByNavigating(ctx, until)
	}
	err := p.main.navigate(ctx, p.URL(), until, func(ctx context.Context) (bool, error) {
		_, err := cdp.Do(ctx, p.Session(), cdppage.Reload, cdppage.ReloadParams{IgnoreCache: &hard})
		return true, err
	})
	return p.main.failIfErrorPage(ctx, err)
}

// reloadByNavigating leaves the document first if the URL has a fragment, as going to it would only scroll.
func (p *Page) reloadByNavigating(ctx context.Context, until WaitUntil) error {
	url := p.URL()
	if strings.Contains(url, "#") {
		if _, err := p.Navigate(ctx, "about:blank", Commit); err != nil {
			return err
		}
	}
	mark := p.main.Mark()
	if _, err := p.Navigate(ctx, url, until); err != nil || mark.Replaced() {
		return err
	}
	return fault.New(fault.NavigationFailed, "%s kept its document. Open it again in a new page.", url)
}

// ErrNoHistory is History's error at either end.
var ErrNoHistory = fault.New(fault.NavigationFailed, "the page has no history in that direction. Navigate to a URL instead.")

// History goes back for a step of -1, and forward for 1.
func (p *Page) History(ctx context.Context, step int, until WaitUntil) error {
	history, err := cdp.Do(ctx, p.Session(), cdppage.GetNavigationHistory, cdp.Empty{})
	if err != nil {
		return err
	}
	index := int(history.CurrentIndex) + step
	// The blank document that a tab starts with is no place that anyone has been.
	if index < 0 || index >= len(history.Entries) || index == 0 && history.Entries[0].URL == "about:blank" {
		return ErrNoHistory
	}
	entry := history.Entries[index]
	marks := map[*Frame]Mark{}
	for _, frame := range p.Frames() {
		marks[frame] = frame.Mark()
	}
	err = p.main.navigate(ctx, entry.URL, until, func(ctx context.Context) (bool, error) {
		if _, err := cdp.Do(ctx, p.Session(), cdppage.NavigateToHistoryEntry, cdppage.NavigateToHistoryEntryParams{EntryID: entry.ID}); err != nil {
			return false, err
		}
		// The entry may be one that only a child frame made.
		err := p.Await(ctx, func() bool {
			for _, mark := range marks {
				if mark.Moved() {
					return true
				}
			}
			return marks[p.main].Concluded()
		})
		return marks[p.main].Concluded(), err
	})
	return p.main.failIfErrorPage(ctx, err)
}

func (f *Frame) failIfErrorPage(ctx context.Context, err error) error {
	if err == nil && f.ShowsErrorPage() && f.page.Facts(ctx).Status == 0 {
		return fault.New(fault.NavigationFailed, "%s did not load. Check that the server is up.", f.URL())
	}
	return err
}

// navigate runs begin, and if that says the frame moves, waits for it to arrive and load.
func (f *Frame) navigate(ctx context.Context, url string, until WaitUntil, begin func(context.Context) (moves bool, err error)) error {
	p := f.page
	p.mu.Lock()
	p.crashed = false // navigating is the way out of a crash
	p.mu.Unlock()
	ctx, done := p.Guard(ctx)
	defer done()
	// A document in an endless loop cannot be left, and cannot be stopped once the navigation has begun.
	p.unstick(answerPatience, []Target{{Session: f.Session(), Type: "page"}})
	mark := f.Mark()
	moves, err := begin(ctx)
	if refusal, ok := errors.AsType[*cdp.Error](err); ok {
		return fault.New(fault.NavigationFailed, "%s did not load: %s. Check the address.", url, refusal.Message)
	}
	if err == nil && moves {
		if err = f.await(ctx, mark.Concluded); err == nil && !mark.Moved() {
			// An earlier load that this one cut short also counts as a stop.
			err = f.awaitLateCommit(ctx, mark, url)
		}
		if err == nil {
			err = f.WaitFor(ctx, until)
		}
	}
	if !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if mark.Moved() {
		return fault.New(fault.Timeout, "%s answered, but did not finish loading in time. Take a snapshot to see what has loaded.", url)
	}
	cdp.Start(p.Session(), cdppage.StopLoading, cdp.Empty{})
	return fault.New(fault.Timeout, "%s did not answer in time. Check that the server is up.", url)
}

// awaitLateCommit asks the renderer, whose answer Chrome holds back while a navigation is under way.
func (f *Frame) awaitLateCommit(ctx context.Context, mark Mark, url string) error {
	if err := f.Flush(ctx); err != nil {
		return err
	}
	if err := f.await(ctx, mark.Concluded); err != nil || mark.Moved() {
		return err
	}
	return fault.New(fault.NavigationFailed, "the page did not go to %s: it asked to stay, or the server sent no page. Take a snapshot.", url)
}
