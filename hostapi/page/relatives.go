package page

import (
	"context"
	"time"

	"github.com/sitehand/sitehand/internal/fault"
)

// heldPatience is how long a page may stay silent beside a relative's dialog before that counts as the cause.
const heldPatience = time.Second

// followDialogsOf notices when a dialog of the page's opener or popup stops this page too.
// That happens if the two share a process, which Chrome does not tell, so the page is asked.
func (p *Page) followDialogsOf(relative *Page) (stop func()) {
	return relative.Listen(func(event Event) {
		if dialog, ok := event.(*Dialog); ok && !p.main.Navigating() {
			go p.holdWhileSilent(dialog)
		}
	})
}

func (p *Page) holdWhileSilent(dialog *Dialog) {
	answer := probe(p.Session())
	select {
	case <-answer.Done():
		return
	case <-time.After(heldPatience):
	}
	p.heldBy.Store(dialog)
	p.emit(dialogsReleased{})
	_, _ = answer.Wait(context.Background()) // it also ends with the page
	p.heldBy.CompareAndSwap(dialog, nil)
}

// held says which relative's dialog has stopped the page. It must be called without the page's lock.
func (p *Page) held() error {
	dialog := p.heldBy.Load()
	if dialog == nil || !locked(dialog.page, func() bool { return dialog.page.dialog == dialog && dialog.page.dialogHandlers == 0 }) {
		return nil
	}
	return fault.New(fault.DialogOpen, "the page is stopped by %s of the page %s. Answer it there with browser_dialog.", dialog, dialog.page.ID)
}
