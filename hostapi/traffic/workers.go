package traffic

import (
	"github.com/chromedp/cdproto/target"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
)

// followSharedWorkers attaches to the shared workers of the page's origins. They belong to no page,
// so the browser neither attaches them by itself nor holds them at their start.
func (r *Recorder) followSharedWorkers(following *subscriptions) {
	session := r.page.Session()
	watching := r.monitor.subscriptions()
	attach := func(info *target.Info) {
		if info.Type != "shared_worker" || !r.mayHaveStarted(info) {
			return
		}
		r.locked(func() {
			r.buffer.noteBlindSpot("The shared worker " + info.URL + " cannot be held at its start, so its first requests may be missing.")
		})
		params := target.AttachToTargetParams{TargetID: info.TargetID, Flatten: new(true)}
		cdp.Then(session.Conn().Root(), target.AttachToTarget, params, func(result target.AttachToTargetResult, err error) {
			if worker := session.Conn().Session(result.SessionID); err == nil && worker != nil {
				attached := page.Target{Session: worker, Type: info.Type, ID: info.TargetID, URL: info.URL}
				r.follow(attached, following)
				r.monitor.follow(attached, watching)
				following.addFor(worker, func() {
					cdp.Start(session.Conn().Root(), target.DetachFromTarget, target.DetachFromTargetParams{SessionID: worker.ID})
				})
			}
		})
	}
	following.add(
		cdp.On(session, target.TargetCreated, func(e *target.EventTargetCreated) { attach(e.TargetInfo) }),
		func() { cdp.Start(session, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{}) },
	)
	cdp.Start(session, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true, Filter: target.Filter{{Type: "shared_worker"}}})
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
