package page

import (
	"context"
	"maps"
	"sync"

	cdptypes "github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/sitehand/sitehand/drivers/cdp"
)

// Broadcast sends a command to each of the page's frame targets, present and future, and waits for the present ones.
// Stop, which is never nil, ends that and calls undo for each target that took the command. Undo may be nil.
func Broadcast[P, R any](ctx context.Context, p *Page, command cdptypes.Command[P, R], params P, undo func(*cdp.Session, R)) (stop func(), err error) {
	var (
		mu   sync.Mutex
		sent = map[*cdp.Session]cdp.Pending[R]{}
	)
	stopSending := p.EachTarget(func(target Target) {
		if target.IsFrame() {
			mu.Lock()
			defer mu.Unlock()
			sent[target.Session] = cdp.Start(target.Session, command, params)
		}
	})
	mu.Lock()
	present := maps.Clone(sent)
	mu.Unlock()
	ctx, done := p.Guard(ctx)
	defer done()
	for session, pending := range present {
		if _, failure := pending.Wait(ctx); failure != nil && (session == p.Session() || session.Err() == nil) {
			err = failure
		}
	}
	return func() {
		stopSending()
		mu.Lock()
		defer mu.Unlock()
		for session, pending := range sent {
			revert := func() {
				if result, err := pending.Wait(context.Background()); err == nil && undo != nil {
					undo(session, result)
				}
			}
			if pending.Answered() {
				revert() // before anything that the caller sends next
			} else {
				go revert()
			}
		}
	}, err
}

// AddInitScript runs source in the main world of each new document, before its own scripts, until stop is called.
// With alsoNow it runs in the present documents too.
func (p *Page) AddInitScript(ctx context.Context, source string, alsoNow bool) (stop func(), err error) {
	params := cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: source, RunImmediately: &alsoNow}
	return Broadcast(ctx, p, cdppage.AddScriptToEvaluateOnNewDocument, params, func(session *cdp.Session, added cdppage.AddScriptToEvaluateOnNewDocumentResult) {
		cdp.Start(session, cdppage.RemoveScriptToEvaluateOnNewDocument, cdppage.RemoveScriptToEvaluateOnNewDocumentParams(added))
	})
}

// OnEachTarget hears an event from each of the page's targets, present and future, until stop is called.
func OnEachTarget[E any](p *Page, event cdptypes.Event[E], listener func(*cdp.Session, *E)) (stop func()) {
	listening, cancel := context.WithCancel(context.Background())
	stopAdding := p.EachTarget(func(target Target) {
		context.AfterFunc(listening, cdp.On(target.Session, event, func(e *E) { listener(target.Session, e) }))
	})
	return func() {
		stopAdding()
		cancel()
	}
}

// PresentContext is Context for a caller that cannot wait: it only finds a world that exists.
func (f *Frame) PresentContext(worldName string) (Context, bool) {
	w := locked(f.page, func() *world { return f.worlds[worldName] })
	if w == nil {
		return Context{}, false
	}
	return Context{w.session, w.id, w.uniqueID}, true
}
