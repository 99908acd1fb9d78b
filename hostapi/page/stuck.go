package page

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
)

// answerPatience is how long a renderer may take over a trivial question before it counts as stuck.
const answerPatience = 3 * time.Second

func probe(session *cdp.Session) cdp.Pending[runtime.EvaluateResult] {
	return cdp.Start(session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
}

// Unstick stops a script that keeps a renderer from answering within patience, and reports whether there was one.
func (p *Page) Unstick(patience time.Duration) (stopped bool) {
	return p.unstick(patience, p.Targets())
}

// maxStops allows for a stop that lands before the endless script has begun, and for a few such scripts in a row.
const maxStops = 4

// unstick returns only once the renderers answer, so that no stop is left over for a later call's script.
func (p *Page) unstick(patience time.Duration, targets []Target) (stopped bool) {
	for range maxStops {
		if targets = p.silentAmong(patience, targets); len(targets) == 0 {
			break
		}
		for _, target := range targets {
			cdp.Start(target.Session, runtime.TerminateExecution, cdp.Empty{})
		}
		stopped = true
	}
	return stopped
}

// silentAmong returns the frame targets that do not answer in time, and have no dialog or navigation as an excuse.
func (p *Page) silentAmong(patience time.Duration, targets []Target) (silent []Target) {
	excused := func() bool { return p.Dialog() != nil || p.held() != nil || p.main.Navigating() }
	if excused() {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	probes := map[Target]cdp.Pending[runtime.EvaluateResult]{}
	for _, target := range targets {
		if target.IsFrame() {
			probes[target] = probe(target.Session)
		}
	}
	for target, pending := range probes {
		if _, err := pending.Wait(ctx); errors.Is(err, context.DeadlineExceeded) && !excused() {
			silent = append(silent, target)
		}
	}
	return silent
}
