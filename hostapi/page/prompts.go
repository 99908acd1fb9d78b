package page

import (
	"context"
	"errors"
	"fmt"
	"sync"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/fault"
)

// Dialog is an alert, confirm, prompt or beforeunload. The page's scripts stand still until it is answered.
type Dialog struct {
	Type         string `json:"type"`
	Message      string `json:"message"`
	DefaultValue string `json:"defaultValue,omitzero"`
	page         *Page
	session      *cdp.Session
}

func (d *Dialog) String() string {
	if d.Type == "beforeunload" {
		return "a beforeunload dialog (accept to leave the page)"
	}
	return fmt.Sprintf("the %s dialog %q", d.Type, d.Message)
}

// ErrNoDialog is the error of answering a dialog that is not open.
var ErrNoDialog = fault.New(fault.InvalidArgument, "no dialog is open on this page. Take a snapshot to see its state.")

// Answer accepts or dismisses the dialog. Text is the answer to a prompt.
func (d *Dialog) Answer(ctx context.Context, accept bool, text string) error {
	if d.page.Dialog() != d {
		return ErrNoDialog
	}
	_, err := cdp.Do(ctx, d.session, cdppage.HandleJavaScriptDialog, cdppage.HandleJavaScriptDialogParams{Accept: accept, PromptText: text})
	if _, refused := errors.AsType[*cdp.Error](err); refused {
		err = ErrNoDialog
	}
	d.page.update(func() []Event {
		if d.page.dialog == d {
			d.page.dialog = nil
		}
		return nil
	})
	return err
}

// Dialog returns the open dialog, or nil.
func (p *Page) Dialog() *Dialog { return locked(p, func() *Dialog { return p.dialog }) }

// HandleDialogs promises that the caller will answer dialogs until stop is called.
// Meanwhile calls on the page wait for the answer, and do not fail with DIALOG_OPEN.
func (p *Page) HandleDialogs() (stop func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dialogHandlers++
	return sync.OnceFunc(func() {
		p.update(func() []Event {
			p.dialogHandlers--
			return []Event{dialogsReleased{}}
		})
	})
}

// dialogsReleased has guards look again at a dialog that is still open.
type dialogsReleased struct{}

func (p *Page) followPrompts(session *cdp.Session) {
	cdp.On(session, cdppage.JavascriptDialogOpening, func(e *cdppage.EventJavascriptDialogOpening) {
		p.update(func() []Event {
			p.dialog = &Dialog{Type: string(e.Type), Message: e.Message, DefaultValue: e.DefaultPrompt, page: p, session: session}
			return []Event{p.dialog}
		})
	})
	cdp.On(session, cdppage.JavascriptDialogClosed, func(*cdppage.EventJavascriptDialogClosed) {
		p.update(func() []Event {
			p.dialog = nil
			return nil
		})
	})
	cdp.On(session, cdppage.FileChooserOpened, func(e *cdppage.EventFileChooserOpened) {
		p.updateFrame(e.FrameID, func(f *Frame) []Event {
			return []Event{FileChooser{Frame: f, Node: e.BackendNodeID, Multiple: e.Mode == "selectMultiple"}}
		})
	})
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.chooserHolders > 0 {
		cdp.Start(session, cdppage.SetInterceptFileChooserDialog, cdppage.SetInterceptFileChooserDialogParams{Enabled: true})
	}
}

// InterceptFileChoosers turns file choosers into FileChooser events until stop is called.
// At other times a user at the window gets the system's own.
func (p *Page) InterceptFileChoosers() (stop func()) {
	p.holdChoosers(1)
	return sync.OnceFunc(func() { p.holdChoosers(-1) })
}

func (p *Page) holdChoosers(change int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	before := p.chooserHolders > 0
	p.chooserHolders += change
	if now := p.chooserHolders > 0; now != before {
		for session, target := range p.targets {
			if target.IsFrame() {
				cdp.Start(session, cdppage.SetInterceptFileChooserDialog, cdppage.SetInterceptFileChooserDialogParams{Enabled: now})
			}
		}
	}
}

// Note tells a model about the dialog.
func (d *Dialog) Note() string {
	return "The page is waiting on " + d.String() + ". Answer it with browser_dialog."
}
