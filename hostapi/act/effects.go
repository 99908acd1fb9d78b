package act

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	cdptypes "github.com/chromedp/cdproto/cdp"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

const (
	// startPatience is how long a navigation that was asked for may take to begin. Some never do, such as mailto:.
	startPatience = 200 * time.Millisecond
	// arrivalPatience is how long an announced popup or download may take to appear.
	arrivalPatience = 3 * time.Second
	maxErrorsShown  = 5
)

// Effects are what an action set off.
type Effects struct {
	// URL is set if the page went somewhere.
	URL       string       `json:"url,omitzero"`
	Title     string       `json:"title,omitzero"`
	Popups    []Popup      `json:"popups,omitzero"`
	Dialog    *page.Dialog `json:"dialog,omitzero"`
	Downloads []string     `json:"downloads,omitzero"`
	Errors    []string     `json:"pageErrors,omitzero"`
	// Lines say all of it to a model.
	Lines []string `json:"-"`
}

// Popup is a page that an action opened.
type Popup struct {
	PageID string `json:"pageId"`
	URL    string `json:"url"`
}

type watcher struct {
	page *page.Page

	mu        sync.Mutex
	leaving   map[*page.Frame]page.Mark
	announced int
	popups    []*page.Page
	downloads []*page.Download
	errors    []string
	chooser   bool
}

// Watch runs an action, waits for a navigation, popup or download that it began, and says what happened.
// An action that sends input without finishing it, as a bare key press does, is followed by Finish.
func Watch(ctx context.Context, p *page.Page, action func() error) (Effects, error) {
	w := &watcher{page: p, leaving: map[*page.Frame]page.Mark{}}
	start := p.Main().Mark()
	verdictsOf(p).reset()
	defer p.InterceptFileChoosers()()
	defer p.Listen(w.note)()
	err := action()
	if late := errors.Is(err, context.DeadlineExceeded) || fault.Is(err, fault.Timeout); err != nil && !(late && w.isLeaving()) {
		return Effects{}, err
	}
	w.awaitNavigations(ctx, start)
	w.awaitPopups(ctx)
	w.awaitDownloads(ctx, start)
	return w.describe(ctx, start), nil
}

// Finish lets the page's handlers finish with input that had no element as its target.
func Finish(ctx context.Context, p *page.Page) error {
	if err := finishInput(ctx, p.Main()); err != nil || !hasCrossSiteFrames(p) {
		return err
	}
	// Keys go to the focused frame, whose process sends its events in its own time. One that cannot answer has none to send.
	ctx, cancel := context.WithTimeout(ctx, arrivalPatience)
	defer cancel()
	for frame := p.Main(); frame != nil && !p.Main().Navigating(); {
		var focused cdptypes.FrameID
		if frame.LinkChildren(ctx) != nil || frame.Call(ctx, "focusedFrameAfterTimers", &focused) != nil {
			break
		}
		frame = p.Frame(focused)
	}
	return nil
}

func hasCrossSiteFrames(p *page.Page) bool {
	return slices.ContainsFunc(p.Targets(), func(t page.Target) bool { return t.Type == "iframe" })
}

func (w *watcher) note(event page.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch e := event.(type) {
	case page.NavigationRequested:
		if _, known := w.leaving[e.Frame]; !known {
			w.leaving[e.Frame] = e.Frame.Mark()
		}
	case page.PopupRequested:
		w.announced++
	case page.Popup:
		w.popups = append(w.popups, e.Page)
	case *page.Download:
		w.downloads = append(w.downloads, e)
	case page.Uncaught:
		if len(w.errors) < maxErrorsShown && !slices.Contains(w.errors, e.Text) {
			w.errors = append(w.errors, e.Text)
		}
	case page.FileChooser:
		w.chooser = true
	}
}

func read[T any](w *watcher, value func() T) T {
	w.mu.Lock()
	defer w.mu.Unlock()
	return value()
}

// isLeaving tells input that a slow server has held up from input that a stuck page has not taken.
func (w *watcher) isLeaving() bool {
	_, reached := verdictsOf(w.page).has("hit")
	return reached && w.page.Main().Navigating()
}

// within waits on the page for a while. Its failure is no failure of the action, and describe says where things stand.
func within(ctx context.Context, p *page.Page, patience time.Duration, condition func() bool) {
	if !condition() {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		_ = p.Await(ctx, condition)
	}
}

func (w *watcher) awaitNavigations(ctx context.Context, start page.Mark) {
	p := w.page
	leaving := read(w, func() map[*page.Frame]page.Mark { return maps.Clone(w.leaving) })
	if p.Main().Navigating() || start.Replaced() {
		leaving[p.Main()] = start
	}
	for frame, mark := range leaving {
		within(ctx, p, startPatience, func() bool { return frame.Navigating() || mark.Concluded() })
		patient := ctx
		if frame != p.Main() {
			var cancel context.CancelFunc
			patient, cancel = context.WithTimeout(ctx, arrivalPatience)
			defer cancel()
		}
		if p.Await(patient, func() bool { return !frame.Navigating() || frame.Detached() }) == nil && mark.Replaced() {
			_ = frame.WaitFor(patient, page.Usable) // describe says if it is still loading
		}
	}
}

func (w *watcher) awaitPopups(ctx context.Context) {
	// A window.open that names an existing window or frame is announced too, but opens nothing.
	within(ctx, w.page, arrivalPatience, func() bool {
		return read(w, func() bool {
			return w.announced == 0 || len(w.popups) > 0 || len(w.leaving) > 0 || len(w.downloads) > 0
		})
	})
	for _, popup := range read(w, func() []*page.Page { return w.popups }) {
		brief, cancel := context.WithTimeout(ctx, arrivalPatience)
		if popup.Ready(brief) == nil {
			within(brief, popup, startPatience, func() bool { return popup.Main().Navigating() || popup.URL() != "about:blank" && popup.URL() != "" })
			_ = popup.Main().WaitFor(brief, page.Load) // it is reported as it is
		}
		cancel()
	}
}

func (w *watcher) awaitDownloads(ctx context.Context, start page.Mark) {
	begun := func() []*page.Download { return read(w, func() []*page.Download { return w.downloads }) }
	patience := time.Duration(0)
	emptyPopup := slices.ContainsFunc(read(w, func() []*page.Page { return w.popups }), (*page.Page).MayBeDownload)
	if _, announced := verdictsOf(w.page).has("download"); announced || emptyPopup {
		patience = arrivalPatience
	} else if read(w, func() bool { return len(w.leaving) > 0 }) && !start.Moved() && start.Concluded() {
		patience = startPatience // a navigation that came to nothing may have become a download
	}
	if patience > 0 {
		within(ctx, w.page, patience, func() bool { return len(begun()) > 0 })
	}
	for _, download := range begun() {
		download.WaitBriefly(ctx)
	}
}

func (w *watcher) describe(ctx context.Context, start page.Mark) (effects Effects) {
	p := w.page
	say := func(format string, args ...any) { effects.Lines = append(effects.Lines, fmt.Sprintf(format, args...)) }
	switch main := p.Main(); {
	case p.Err() != nil:
		say("The page has closed.")
	case main.Navigating() && p.Dialog() == nil:
		say("The page is still waiting for the server's answer.")
	case start.Moved():
		facts := start.Facts(ctx)
		effects.URL, effects.Title = p.URL(), facts.Title
		if main.ShowsErrorPage() && facts.Status == 0 {
			say("The page tried to go to %s, which did not load.", effects.URL)
		} else {
			say("Navigated to %s — %s", effects.URL, facts.Title)
		}
		effects.Lines = append(effects.Lines, p.LoadNotes(facts)...)
	}
	w.mu.Lock()
	downloads, chooser, leaving := w.downloads, w.chooser, maps.Clone(w.leaving)
	unseen := w.announced > 0 && len(w.popups)+len(w.downloads)+len(w.leaving) == 0
	effects.Errors = w.errors
	w.mu.Unlock()
	for frame, mark := range leaving {
		if frame != p.Main() && mark.Moved() && !frame.Detached() {
			say("A frame went to %s", frame.URL())
		}
	}
	for _, download := range downloads {
		if !download.Finished() {
			say("%s", download)
		}
	}
	for _, event := range p.TakeNews() {
		say("%s", event)
		switch e := event.(type) {
		case page.Popup:
			effects.Popups = append(effects.Popups, Popup{e.Page.ID, e.Page.URL()})
		case *page.Download:
			if file, err := e.Wait(ctx); err == nil {
				effects.Downloads = append(effects.Downloads, file.Path)
			}
		}
	}
	if unseen {
		// Chrome names no opener for a link that is clicked with the middle button or a modifier.
		say("A new tab was asked for, and has not joined this session. If site_tabs lists it, claim it there.")
	}
	if chooser {
		say("A file chooser was asked for. To give it files, use site_act's upload on the element that opens it.")
	}
	for _, text := range effects.Errors {
		say("Page error: %s", text)
	}
	if effects.Dialog = p.Dialog(); effects.Dialog != nil {
		say("%s", effects.Dialog.Note())
	}
	return effects
}
