package traffic

import (
	"sync"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
)

// followSharedWorkers records the shared workers of the page's origins. They belong to no page, so it takes
// a browser session to be told of them and to hold them at their start. The extension has none to give.
func (r *Recorder) followSharedWorkers(following, watching *subscriptions) {
	conn := r.page.Session().Conn()
	cdp.Then(conn.Root(), target.AttachToBrowserTarget, cdp.Empty{}, func(result target.AttachToBrowserTargetResult, err error) {
		browser := conn.Session(result.SessionID)
		if err != nil || browser == nil {
			return
		}
		workers := &sharedWorkers{recorder: r, following: following, watching: watching, strangers: map[*cdp.Session]*target.Info{}}
		cdp.On(browser, target.AttachedToTarget, func(e *target.EventAttachedToTarget) {
			if worker := conn.Session(e.SessionID); worker != nil {
				workers.add(worker, e.TargetInfo)
				cdp.Start(worker, runtime.RunIfWaitingForDebugger, cdp.Empty{})
			}
		})
		cdp.Start(browser, target.SetAutoAttach, target.SetAutoAttachParams{
			AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: target.Filter{{Type: "shared_worker"}},
		})
		following.addFor(r.page.Session(),
			r.page.Listen(func(event page.Event) {
				if _, ok := event.(page.Navigated); ok {
					workers.sortOut()
				}
			}),
			func() {
				cdp.Start(conn.Root(), target.DetachFromTarget, target.DetachFromTargetParams{SessionID: browser.ID})
			},
		)
	})
}

// sharedWorkers are all of a browser's, for one recording.
type sharedWorkers struct {
	recorder            *Recorder
	following, watching *subscriptions

	mu        sync.Mutex
	strangers map[*cdp.Session]*target.Info // those of sites that the page has not come to
}

func (w *sharedWorkers) add(worker *cdp.Session, info *target.Info) {
	w.mu.Lock()
	w.strangers[worker] = info
	w.mu.Unlock()
	w.sortOut()
}

func (w *sharedWorkers) sortOut() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for worker, info := range w.strangers {
		if worker.Err() != nil {
			delete(w.strangers, worker)
		} else if w.recorder.mayHaveStarted(info) {
			delete(w.strangers, worker)
			attached := page.Target{Session: worker, Type: info.Type, ID: info.TargetID, URL: info.URL}
			w.recorder.follow(attached, w.following)
			w.recorder.monitor.follow(attached, w.watching)
		}
	}
}

// mayHaveStarted keeps out the workers of other sites, and of other sessions' cookie jars.
func (r *Recorder) mayHaveStarted(worker *target.Info) bool {
	if jar := r.page.Tab().Context; jar != "" && jar != string(worker.BrowserContextID) {
		return false
	}
	workerOrigin, _ := splitOrigin(worker.URL)
	for _, frame := range r.page.Frames() {
		if origin, _ := splitOrigin(frame.URL()); origin == workerOrigin {
			return true
		}
	}
	return false
}
