package act

import (
	"strings"
	"sync"

	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
)

// verdictBinding is the function through which guard.js reports, in the isolated world alone.
const verdictBinding = "sitehandInput"

// verdicts are what the guards have said since the last input, each with the element that it names.
type verdicts struct {
	mu    sync.Mutex
	heard map[string]string
}

func verdictsOf(p *page.Page) *verdicts {
	return page.State(p, func() *verdicts {
		v := &verdicts{heard: map[string]string{}}
		p.EachTarget(func(target page.Target) {
			if !target.IsFrame() {
				return
			}
			cdp.On(target.Session, runtime.BindingCalled, func(e *runtime.EventBindingCalled) {
				if e.Name == verdictBinding {
					verdict, element, _ := strings.Cut(e.Payload, " ")
					v.add(verdict, element)
				}
			})
			cdp.Start(target.Session, runtime.AddBinding, runtime.AddBindingParams{Name: verdictBinding, ExecutionContextName: page.Isolated})
		})
		return v
	})
}

func (v *verdicts) add(verdict, element string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.heard[verdict] = element
}

func (v *verdicts) reset() {
	v.mu.Lock()
	defer v.mu.Unlock()
	clear(v.heard)
}

func (v *verdicts) has(verdict string) (element string, ok bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	element, ok = v.heard[verdict]
	return element, ok
}
