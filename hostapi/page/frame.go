package page

import (
	"slices"

	cdptypes "github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/sitehand/sitehand/drivers/cdp"
)

// Frame is a place in the page that holds one document after another.
type Frame struct {
	// ID is set on the main frame once the page is ready.
	ID   cdptypes.FrameID
	page *Page

	// The rest is guarded by the page's lock.
	parent   *Frame
	children []*Frame
	session  *cdp.Session
	detached bool
	owner    Element
	// linkedIn is the parent's world that knows which element holds this frame.
	linkedIn *world
	name     string
	url      string
	// described says that url is a document's, and not only where the tab was going when it was attached.
	described bool
	worlds    map[string]*world
	load      loadState
}

func newFrame(p *Page, id cdptypes.FrameID) *Frame {
	return &Frame{ID: id, page: p, worlds: map[string]*world{}}
}

// locked reads a value under the page's lock.
func locked[T any](p *Page, read func() T) T {
	p.mu.Lock()
	defer p.mu.Unlock()
	return read()
}

// Page is the page that has the frame.
func (f *Frame) Page() *Page { return f.page }

// URL is the frame's address, with its fragment.
func (f *Frame) URL() string { return locked(f.page, func() string { return f.url }) }

// Name is the frame's name attribute.
func (f *Frame) Name() string { return locked(f.page, func() string { return f.name }) }

// Parent is nil for the main frame.
func (f *Frame) Parent() *Frame { return locked(f.page, func() *Frame { return f.parent }) }

// Children are in the order they were attached.
func (f *Frame) Children() []*Frame {
	return locked(f.page, func() []*Frame { return slices.Clone(f.children) })
}

// Session is the CDP session of the process that now renders the frame.
func (f *Frame) Session() *cdp.Session {
	return locked(f.page, func() *cdp.Session { return f.session })
}

// Detached reports whether the frame has left the page.
func (f *Frame) Detached() bool { return locked(f.page, func() bool { return f.detached }) }

// Main is the top frame.
func (p *Page) Main() *Frame { return p.main }

// Frame returns the frame with the id, or nil.
func (p *Page) Frame(id cdptypes.FrameID) *Frame {
	return locked(p, func() *Frame { return p.frames[id] })
}

// Frames returns all frames, each before its children.
func (p *Page) Frames() []*Frame { return locked(p, p.main.subtree) }

func (f *Frame) subtree() []*Frame {
	frames := []*Frame{f}
	for _, child := range f.children {
		frames = append(frames, child.subtree()...)
	}
	return frames
}

// update changes frames under the lock, and then emits the events that the change returns.
func (p *Page) update(change func() []Event) {
	events := locked(p, change)
	for _, event := range events {
		p.events.Emit(event)
	}
	p.changed.Wake()
}

// updateFrame is update for a frame that may not be known.
func (p *Page) updateFrame(id cdptypes.FrameID, change func(*Frame) []Event) {
	p.update(func() []Event {
		if frame := p.frames[id]; frame != nil {
			return change(frame)
		}
		return nil
	})
}

func (p *Page) followFrames(target Target) {
	session := target.Session
	cdp.On(session, cdppage.FrameAttached, func(e *cdppage.EventFrameAttached) {
		p.update(func() []Event { return p.placeFrame(e.FrameID, e.ParentFrameID, session) })
	})
	cdp.On(session, cdppage.FrameDetached, func(e *cdppage.EventFrameDetached) {
		p.updateFrame(e.FrameID, func(f *Frame) []Event {
			if e.Reason == "swap" {
				return nil // it lives on in another process
			}
			return p.removeFrame(f)
		})
	})
	cdp.On(session, cdppage.FrameNavigated, func(e *cdppage.EventFrameNavigated) {
		p.update(func() []Event { return p.commit(e.Frame, session) })
		if e.Type == "BackForwardCacheRestore" {
			// A restored document has loaded long ago, and so have its frames.
			p.readFrameTree(session, func() {})
			p.updateFrame(e.Frame.ID, func(f *Frame) []Event { return f.reach(Load) })
		}
	})
	p.followLoading(session)
	if target.Type == "iframe" {
		// Its parent knew the frame first. From here on the new process speaks for it.
		p.updateFrame(cdptypes.FrameID(target.ID), func(f *Frame) []Event {
			f.session = session
			return nil
		})
	}
	cdp.Start(session, cdppage.Enable, cdppage.EnableParams{})
	p.readFrameTree(session, func() {
		if target.Type == "page" {
			close(p.ready)
		}
	})
	cdp.Start(session, cdppage.SetLifecycleEventsEnabled, cdppage.SetLifecycleEventsEnabledParams{Enabled: true})
}

func (p *Page) readFrameTree(session *cdp.Session, then func()) {
	cdp.Then(session, cdppage.GetFrameTree, cdp.Empty{}, func(result cdppage.GetFrameTreeResult, err error) {
		if err == nil {
			p.update(func() []Event { return p.placeTree(result.FrameTree, session) })
		}
		then()
	})
}

func (p *Page) placeTree(tree *cdppage.FrameTree, session *cdp.Session) []Event {
	events := p.placeFrame(tree.Frame.ID, tree.Frame.ParentID, session)
	if frame := p.frames[tree.Frame.ID]; tree.Frame.URL != "" && tree.Frame.URL != ":" {
		frame.describe(tree.Frame)
		frame.load.errorPage = tree.Frame.UnreachableURL != ""
	}
	for _, child := range tree.ChildFrames {
		events = append(events, p.placeTree(child, session)...)
	}
	return events
}

// placeFrame records where a frame is. Processes report in any order, so its parent may not be known yet.
func (p *Page) placeFrame(id, parentID cdptypes.FrameID, session *cdp.Session) []Event {
	if parentID == "" {
		if p.main.ID == "" {
			p.main.ID = id
			if early := p.frames[id]; early != nil {
				p.main.children = early.children
				for _, child := range early.children {
					child.parent = p.main
				}
			}
		}
		p.frames[id] = p.main
		return nil
	}
	for _, needed := range []cdptypes.FrameID{parentID, id} {
		if p.frames[needed] == nil {
			p.frames[needed] = newFrame(p, needed)
			p.frames[needed].session, p.frames[needed].url = session, "about:blank"
		}
	}
	frame, parent := p.frames[id], p.frames[parentID]
	frame.session = session
	if frame.parent != nil {
		return nil
	}
	frame.parent, parent.children = parent, append(parent.children, frame)
	return []Event{FrameAttached{frame}}
}

func (p *Page) removeFrame(frame *Frame) []Event {
	if frame.parent != nil {
		frame.parent.children = slices.DeleteFunc(frame.parent.children, func(other *Frame) bool { return other == frame })
	}
	var events []Event
	for _, removed := range slices.Backward(frame.subtree()) {
		removed.detached = true
		clear(removed.worlds)
		delete(p.frames, removed.ID)
		events = append(events, FrameDetached{removed})
	}
	return events
}

// commit gives a frame its next document.
func (p *Page) commit(committed *cdptypes.Frame, session *cdp.Session) []Event {
	events := p.placeFrame(committed.ID, committed.ParentID, session)
	frame := p.frames[committed.ID]
	for _, child := range slices.Clone(frame.children) {
		events = append(events, p.removeFrame(child)...)
	}
	frame.describe(committed)
	frame.load.commit(committed.UnreachableURL != "")
	if frame == p.main {
		p.crashed, p.title = false, ""
	}
	return append(events, Navigated{Frame: frame, URL: frame.url, LoaderID: committed.LoaderID})
}

func (f *Frame) describe(from *cdptypes.Frame) {
	f.name, f.url, f.described = from.Name, from.URL+from.URLFragment, true
	if from.UnreachableURL != "" {
		f.url = from.UnreachableURL
	}
}
