package act

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

const (
	// downloadPatience is how long the browser may take to say that a navigation which came to nothing was a download.
	downloadPatience = time.Second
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

func (w *watcher) awaitNavigations(ctx context.Context, start page.Mark) {
	p := w.page
	leaving := read(w, func() map[*page.Frame]page.Mark { return maps.Clone(w.leaving) })
	if _, asked := leaving[p.Main()]; !asked && (p.Main().Navigating() || start.Concluded()) {
		// A step through history is asked of the browser, with no word from the document.
		leaving[p.Main()] = start
	}
	for frame, mark := range leaving {
		mark.AwaitDeparture(ctx)
		patient := ctx
		if frame != p.Main() {
			var cancel context.CancelFunc
			patient, cancel = context.WithTimeout(ctx, arrivalPatience)
			defer cancel()
		}
		if mark.AwaitOutcome(patient) == nil && mark.Replaced() {
			_ = frame.WaitFor(patient, page.Usable) // describe says if it is still loading
		}
	}
}

func (w *watcher) awaitPopups(ctx context.Context) {
	// A window.open that names an existing window or frame is announced too, but opens nothing.
	w.page.Main().Within(ctx, arrivalPatience, func() bool {
		return read(w, func() bool {
			return w.announced == 0 || len(w.popups) > 0 || len(w.leaving) > 0 || len(w.downloads) > 0
		})
	})
	for _, popup := range read(w, func() []*page.Page { return w.popups }) {
		brief, cancel := context.WithTimeout(ctx, arrivalPatience)
		if popup.AwaitFirstDocument(brief) == nil {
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
		patience = downloadPatience
	}
	if patience > 0 {
		w.page.Main().Within(ctx, patience, func() bool { return len(begun()) > 0 })
	}
	for _, download := range begun() {
		download.WaitBriefly(ctx)
	}
}

func (w *watcher) describe(ctx context.Context, start page.Mark) (effects Effects) {
	p := w.page
	say := func(format string, args ...any) { effects.Lines = append(effects.Lines, fmt.Sprintf(format, args...)) }
	switch main := p.Main(); {
	case fault.Is(p.Err(), fault.PageNotFound):
		say("The page has closed.")
	case p.Err() != nil:
		say("The page is lost: %s", fault.From(p.Err()).Message)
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
		say("A new tab was asked for, and has not joined this session. If site_tabs lists it, claim it there.")
	}
	if _, answered := verdictsOf(p).has("answered"); chooser && !answered {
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
