package page

import (
	"context"
	"errors"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/fault"
)

// WaitUntil is a stage of a document's loading.
type WaitUntil string

// The stages, by Playwright's names.
const (
	Commit           WaitUntil = "commit"
	DOMContentLoaded WaitUntil = "domcontentloaded"
	Load             WaitUntil = "load"
	NetworkIdle      WaitUntil = "networkidle"
	// Usable is Load, or loadPatience after DOMContentLoaded when some image or frame will not finish.
	Usable WaitUntil = "usable"
)

const loadPatience = 5 * time.Second

type loadState struct {
	// moves counts changes of address, and documents those that brought a new document.
	moves, documents int
	// stops counts the times that loading ended, with a new document or without.
	stops                int
	navigating           bool
	errorPage            bool
	parsed, loaded, idle bool
	facts                *Facts
}

func (s *loadState) commit(errorPage bool) {
	*s = loadState{moves: s.moves + 1, documents: s.documents + 1, stops: s.stops, errorPage: errorPage}
}

func (p *Page) followLoading(session *cdp.Session) {
	stages := map[string]WaitUntil{"DOMContentLoaded": DOMContentLoaded, "load": Load, "networkIdle": NetworkIdle}
	cdp.On(session, cdppage.LifecycleEvent, func(e *cdppage.EventLifecycleEvent) {
		if stage, ok := stages[e.Name]; ok {
			p.updateFrame(e.FrameID, func(f *Frame) []Event { return f.reach(stage) })
		}
	})
	cdp.On(session, cdppage.FrameRequestedNavigation, func(e *cdppage.EventFrameRequestedNavigation) {
		switch f := p.Frame(e.FrameID); {
		case f == nil:
		case e.Disposition == "currentTab":
			p.emit(NavigationRequested{f})
		case e.Disposition == "newTab", e.Disposition == "newWindow":
			f.expectTab(e.URL)
			p.emit(PopupRequested{})
		}
	})
	cdp.On(session, cdppage.WindowOpen, func(*cdppage.EventWindowOpen) { p.emit(PopupRequested{}) })
	cdp.On(session, cdppage.FrameStartedNavigating, func(e *cdppage.EventFrameStartedNavigating) {
		p.updateFrame(e.FrameID, func(f *Frame) []Event {
			f.load.navigating = true
			return nil
		})
	})
	cdp.On(session, cdppage.FrameStoppedLoading, func(e *cdppage.EventFrameStoppedLoading) {
		p.updateFrame(e.FrameID, func(f *Frame) []Event {
			f.load.navigating = false
			f.load.stops++
			return f.reach(Load) // a document that was stopped never fires its load event
		})
	})
	cdp.On(session, cdppage.NavigatedWithinDocument, func(e *cdppage.EventNavigatedWithinDocument) {
		p.updateFrame(e.FrameID, func(f *Frame) []Event {
			f.url, f.load.navigating = e.URL, false
			f.load.moves++
			return []Event{Navigated{Frame: f, URL: e.URL, SameDocument: true}}
		})
	})
}

func (f *Frame) reach(stage WaitUntil) (events []Event) {
	mark := func(reached *bool, stage WaitUntil) {
		if !*reached {
			*reached, events = true, append(events, Lifecycle{f, stage})
		}
	}
	if stage == NetworkIdle {
		mark(&f.load.idle, NetworkIdle)
		return events
	}
	mark(&f.load.parsed, DOMContentLoaded)
	if stage == Load {
		mark(&f.load.loaded, Load)
	}
	return events
}

func (f *Frame) loadState() loadState { return locked(f.page, func() loadState { return f.load }) }

// Navigating reports whether the frame is waiting for its next document.
func (f *Frame) Navigating() bool { return f.loadState().navigating }

// ShowsErrorPage reports whether the frame has the browser's error page in place of its URL.
func (f *Frame) ShowsErrorPage() bool { return f.loadState().errorPage }

// Reached reports whether the frame's present document has got to the stage.
func (f *Frame) Reached(stage WaitUntil) bool {
	switch state := f.loadState(); stage {
	case Commit:
		return true
	case DOMContentLoaded:
		return state.parsed
	case NetworkIdle:
		return state.loaded && state.idle
	default:
		return state.loaded
	}
}

// WaitFor waits until the frame's document reaches the stage, following it if it redirects first.
func (f *Frame) WaitFor(ctx context.Context, stage WaitUntil) error {
	if stage != Usable {
		return f.await(ctx, func() bool { return f.Reached(stage) && !f.Navigating() })
	}
	if err := f.WaitFor(ctx, DOMContentLoaded); err != nil {
		return err
	}
	patient, cancel := context.WithTimeout(ctx, loadPatience)
	defer cancel()
	if err := f.WaitFor(patient, Load); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return nil
}

func (f *Frame) await(ctx context.Context, condition func() bool) error {
	if err := f.page.Await(ctx, func() bool { return condition() || f.Detached() }); err != nil {
		return err
	}
	if f.Detached() {
		return fault.New(fault.NavigationFailed, "the frame was removed while it loaded. Take a new snapshot.")
	}
	return nil
}

// Mark is a moment in a frame's history.
type Mark struct {
	frame *Frame
	state loadState
}

// Mark notes the present moment. It may be called from a listener.
func (f *Frame) Mark() Mark { return Mark{f, f.loadState()} }

// Moved reports whether the frame has changed its address or document since the mark.
func (m Mark) Moved() bool { return m.frame.loadState().moves > m.state.moves }

// Replaced reports whether the frame has a new document since the mark.
func (m Mark) Replaced() bool { return m.frame.loadState().documents > m.state.documents }

// Concluded reports whether a navigation begun after the mark has arrived, or has come to nothing.
func (m Mark) Concluded() bool {
	now := m.frame.loadState()
	return m.frame.Detached() || !now.navigating && (now.moves > m.state.moves || now.stops > m.state.stops)
}
