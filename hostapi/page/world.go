package page

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"sync"

	cdptypes "github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/scripts"
)

// The worlds of a document. Any other name is an isolated world of its own.
const (
	// MainWorld is the page's own JavaScript.
	MainWorld = ""
	// Isolated is where sitehand's page scripts run, out of the page's sight.
	Isolated = "sitehand"
)

// ErrDocumentGone fails a call whose document was replaced under it. A read may simply be tried again.
var ErrDocumentGone = fault.New(fault.StaleRef, "the page navigated or the frame was removed during the call. Take a new snapshot.")

// Context is one world of one document.
type Context struct {
	Session  *cdp.Session
	ID       runtime.ExecutionContextID
	UniqueID string
}

// world is a Context with what the host has put into it.
type world struct {
	frame     *Frame
	name      string
	session   *cdp.Session
	id        runtime.ExecutionContextID
	uniqueID  string
	installed installed
	// lastRef is the highest ref that the host knows this world to have given. The minting lock guards it.
	lastRef int
}

func (w *world) alive() bool {
	return locked(w.frame.page, func() bool { return w.frame.worlds[w.name] == w })
}

// earlyScript runs as each document starts, for what must be watched before sitehand first looks.
var earlyScript = sync.OnceValue(func() string {
	toggles, _ := scripts.Files.ReadFile("page/aria/toggles.js") // both are embedded
	facts, _ := scripts.Files.ReadFile("page/facts.js")
	return string(toggles) + string(facts)
})

func (p *Page) followWorlds(session *cdp.Session) {
	cdp.Start(session, cdppage.AddScriptToEvaluateOnNewDocument,
		cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: earlyScript(), WorldName: Isolated, RunImmediately: new(true)})
	cdp.On(session, runtime.ExecutionContextCreated, func(e *runtime.EventExecutionContextCreated) {
		var place struct {
			FrameID   cdptypes.FrameID `json:"frameId"`
			IsDefault bool             `json:"isDefault"`
		}
		if jsonx.Unmarshal(e.Context.AuxData, &place) != nil || !place.IsDefault && e.Context.Name == MainWorld {
			return
		}
		p.updateFrame(place.FrameID, func(f *Frame) []Event {
			name := e.Context.Name
			if place.IsDefault {
				name = MainWorld
			}
			switch known := f.worlds[name]; {
			case known == nil:
			case known.uniqueID == e.Context.UniqueID && known.session == session:
				return nil // announced again, with all that it holds
			case known.session == f.session && session != f.session:
				return nil // the process that the frame has left is late, and Chrome would not announce the real one twice
			}
			f.worlds[name] = &world{frame: f, name: name, session: session, id: e.Context.ID, uniqueID: e.Context.UniqueID}
			return nil
		})
	})
	cdp.On(session, runtime.ExecutionContextDestroyed, func(e *runtime.EventExecutionContextDestroyed) {
		p.dropWorlds(func(w *world) bool { return w.uniqueID == e.ExecutionContextUniqueID })
	})
	cdp.On(session, runtime.ExecutionContextsCleared, func(*runtime.EventExecutionContextsCleared) {
		p.dropWorlds(func(w *world) bool { return w.session == session })
	})
}

func (p *Page) dropWorlds(gone func(*world) bool) {
	p.update(func() []Event {
		for _, frame := range p.frames {
			maps.DeleteFunc(frame.worlds, func(_ string, w *world) bool { return gone(w) })
		}
		return nil
	})
}

// FrameOf returns the frame that has the execution context, and the name of its world. The frame is nil if none has.
func (p *Page) FrameOf(session *cdp.Session, id runtime.ExecutionContextID) (frame *Frame, worldName string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, frame := range p.frames {
		for name, w := range frame.worlds {
			if w.session == session && w.id == id {
				return frame, name
			}
		}
	}
	return nil, ""
}

// Context returns the named world of the frame's present document, making an isolated one on first need.
func (f *Frame) Context(ctx context.Context, worldName string) (Context, error) {
	ctx, done := f.page.Guard(ctx)
	defer done()
	w, err := f.world(ctx, worldName)
	if err != nil {
		return Context{}, err
	}
	return Context{w.session, w.id, w.uniqueID}, nil
}

// MayRead refuses a frame whose document the page's owner must not see.
func (f *Frame) MayRead() error {
	if f.page.options.MayRead == nil || f.ShowsErrorPage() {
		return nil
	}
	return cmp.Or(f.checkConfinement(), f.page.options.MayRead(f.URL()))
}

// worldAttempts allows for a document that is replaced, more than once, while its world is made.
const worldAttempts = 5

func (f *Frame) world(ctx context.Context, name string) (*world, error) {
	for range worldAttempts {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		w := locked(f.page, func() *world { return f.worlds[name] })
		session := f.Session()
		if w != nil && w.session == session {
			return w, f.MayRead()
		}
		if f.Detached() {
			break
		}
		if err := f.makeWorld(ctx, session, name); err != nil && !f.lost(err) {
			return nil, err
		}
	}
	return nil, ErrDocumentGone
}

// makeWorld relies on Chrome announcing a context before it answers the command that made it.
func (f *Frame) makeWorld(ctx context.Context, session *cdp.Session, name string) error {
	if name != MainWorld {
		_, err := cdp.Do(ctx, session, cdppage.CreateIsolatedWorld, cdppage.CreateIsolatedWorldParams{FrameID: f.ID, WorldName: name})
		return err
	}
	// A document without scripts has no main world until something needs it.
	if f.Parent() == nil || f.Parent().Session() != session {
		_, err := probe(session).Wait(ctx)
		return err
	}
	owner, err := f.Owner(ctx)
	if err != nil {
		return err
	}
	object, err := owner.Object(ctx, MainWorld)
	if err != nil {
		return err
	}
	defer cdp.Start(session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: object})
	_, err = cdp.Do(ctx, session, runtime.CallFunctionOn,
		runtime.CallFunctionOnParams{ObjectID: object, FunctionDeclaration: "function(){this.contentWindow?.length}"})
	return err
}

// lost reports whether err only means that the frame's document or process changed.
func (f *Frame) lost(err error) bool {
	_, refused := errors.AsType[*cdp.Error](err)
	return refused || fault.Is(err, fault.PageNotFound) && f.page.Err() == nil
}
