package see

import (
	"strings"
	"sync"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/scripts"
)

// typedBinding is the function through which typed.js reports, in the isolated world alone.
const typedBinding = "sitehandTyped"

// OnPasswordEdit hears what a password field of the page holds after each edit. The listener must not block.
func OnPasswordEdit(p *page.Page, listener func(value string)) {
	source, _ := scripts.Files.ReadFile("page/aria/typed.js") // it is embedded
	p.EachTarget(func(target page.Target) {
		if !target.IsFrame() {
			return
		}
		cdp.On(target.Session, runtime.BindingCalled, func(e *runtime.EventBindingCalled) {
			if e.Name == typedBinding {
				listener(e.Payload)
			}
		})
		cdp.Start(target.Session, runtime.AddBinding, runtime.AddBindingParams{Name: typedBinding, ExecutionContextName: page.Isolated})
		cdp.Start(target.Session, cdppage.AddScriptToEvaluateOnNewDocument,
			cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: string(source), WorldName: page.Isolated, RunImmediately: new(true)})
	})
}

// Typing holds back a password until it is needed, since learning each keystroke's part of it would damage ordinary words.
type Typing struct {
	mu      sync.Mutex
	longest string
}

// Edited takes a field's new value. One that is neither more nor less of the last makes the last complete.
func (t *Typing) Edited(r *redact.Redactor, value string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if strings.HasPrefix(t.longest, value) {
		return
	}
	if !strings.HasPrefix(value, t.longest) {
		r.LearnPassword(t.longest)
	}
	t.longest = value
}

// Teach has the redactor learn what has been typed so far.
func (t *Typing) Teach(r *redact.Redactor) {
	t.mu.Lock()
	defer t.mu.Unlock()
	r.LearnPassword(t.longest)
}
