package see

import (
	"strings"
	"sync"
	"unicode/utf8"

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
	mu       sync.Mutex
	latest   string
	deleting bool
}

// Edited takes a field's new value. The last one is learned, unless it was a step on the way to this.
func (t *Typing) Edited(r *redact.Redactor, value string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	rest, shorter := strings.CutPrefix(t.latest, value)
	deleting := shorter && utf8.RuneCountInString(rest) == 1
	if !strings.HasPrefix(value, t.latest) && (!deleting || !t.deleting) {
		r.LearnPassword(t.latest)
	}
	t.latest, t.deleting = value, deleting
}

// Teach has the redactor learn what has been typed so far.
func (t *Typing) Teach(r *redact.Redactor) {
	t.mu.Lock()
	defer t.mu.Unlock()
	r.LearnPassword(t.latest)
}
