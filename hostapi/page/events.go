package page

import (
	"slices"

	cdptypes "github.com/chromedp/cdproto/cdp"

	"github.com/sitehand/sitehand/internal/fault"
)

// Event is one of the types below, or a *Dialog, *Download, Console or Uncaught.
type Event any

// Navigated says that a frame has a new address.
type Navigated struct {
	Frame        *Frame
	URL          string
	LoaderID     cdptypes.LoaderID
	SameDocument bool
}

// NavigationRequested says that a document has asked to leave. The navigation may come to nothing.
type NavigationRequested struct{ Frame *Frame }

// Lifecycle says that a frame's document has reached a stage.
type Lifecycle struct {
	Frame *Frame
	Stage WaitUntil
}

// FrameAttached says that a frame has joined the page.
type FrameAttached struct{ Frame *Frame }

// FrameDetached says that a frame has left the page.
type FrameDetached struct{ Frame *Frame }

// PopupRequested comes before the Popup of a window that the page opens.
type PopupRequested struct{}

// Popup is a tab that the page opened. It belongs to the page's owner.
type Popup struct{ Page *Page }

// PopupClosed says that a popup of the page has closed, or is out of reach.
type PopupClosed struct{ Page *Page }

// FileChooser says that the page asked for files. No window opens while choosers are intercepted.
type FileChooser struct {
	Frame    *Frame
	Node     cdptypes.BackendNodeID
	Multiple bool
}

// Crashed says that the main frame's renderer has died.
type Crashed struct{}

// Closed is a page's last event.
type Closed struct{}

// Listen calls listener with each event until stop is called. The listener must not block.
func (p *Page) Listen(listener func(Event)) (stop func()) { return p.events.Add(listener) }

// emit must be called without the page's lock.
func (p *Page) emit(event Event) {
	p.events.Emit(event)
	p.changed.Wake()
}

const maxNews = 50

// announce emits an event that the page's owner must hear of, even if no call is under way.
func (p *Page) announce(event Event) {
	p.update(func() []Event {
		p.keepNewsLocked(event)
		return []Event{event}
	})
}

func (p *Page) keepNewsLocked(event Event) {
	if len(p.news) < maxNews {
		p.news = append(p.news, event)
	}
}

// AddPopup announces a page that this one opened.
func (p *Page) AddPopup(popup *Page) { p.announce(Popup{popup}) }

// TakeNews returns the Popup, PopupClosed and finished *Download events that nobody has taken yet.
func (p *Page) TakeNews() []Event {
	p.mu.Lock()
	defer p.mu.Unlock()
	news := slices.DeleteFunc(p.news, func(event Event) bool {
		popup, ok := event.(Popup)
		return ok && popup.Page.forDownload.Load()
	})
	p.news = nil
	return news
}

func (e Popup) String() string {
	text := "A new page opened: " + e.Page.URL() + " (pageId: " + e.Page.ID + ")"
	if dialog := e.Page.Dialog(); dialog != nil {
		text += ". It is waiting on " + dialog.String() + ". Answer it there with browser_dialog."
	}
	return text
}

func (e PopupClosed) String() string {
	if err := e.Page.Err(); !fault.Is(err, fault.PageNotFound) {
		return "The page " + e.Page.ID + " is lost: " + fault.From(err).Message
	}
	return "The page " + e.Page.ID + " has closed."
}
