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

// Terminate stops the script that each of the page's renderers is running.
func (p *Page) Terminate() {
	for _, target := range p.Targets() {
		if target.IsFrame() {
			cdp.Start(target.Session, runtime.TerminateExecution, cdp.Empty{})
		}
	}
}

// Unstick stops a script that keeps a renderer from answering within patience, and reports whether there was one.
func (p *Page) Unstick(patience time.Duration) (stopped bool) {
	return p.unstick(patience, p.Targets())
}

func (p *Page) unstick(patience time.Duration, targets []Target) (stopped bool) {
	if p.Dialog() != nil || p.held() != nil || p.main.Navigating() {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	probes := map[*cdp.Session]cdp.Pending[runtime.EvaluateResult]{}
	for _, target := range targets {
		if target.IsFrame() {
			probes[target.Session] = probe(target.Session)
		}
	}
	for session, pending := range probes {
		if _, err := pending.Wait(ctx); errors.Is(err, context.DeadlineExceeded) && p.Dialog() == nil && !p.main.Navigating() {
			cdp.Start(session, runtime.TerminateExecution, cdp.Empty{})
			stopped = true
		}
	}
	return stopped
}
