package cdp

import (
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"

	"github.com/sitehand/sitehand/internal/fault"
)

// silenceWatch is guarded by the connection's mutex. Its timer runs only while commands are pending.
type silenceWatch struct {
	patience time.Duration
	armed    bool
	heard    bool
	probed   bool
}

// CloseWhenSilent ends a link that has died without closing. When commands are pending and nothing
// has arrived for patience, the browser is asked for its version and gets that long again to answer.
func (c *Conn) CloseWhenSilent(patience time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.silence.patience = patience
}

// NoteProgress says that part of a large message has got through, so a slow link is not taken for a dead one.
func (c *Conn) NoteProgress() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.silence.heard = true
}

func (c *Conn) armSilenceLocked() {
	if c.silence.patience > 0 && !c.silence.armed {
		c.silence.armed, c.silence.heard = true, false
		time.AfterFunc(c.silence.patience, c.checkSilence)
	}
}

func (c *Conn) checkSilence() {
	c.mu.Lock()
	silent := len(c.calls) > 0 && !c.silence.heard
	dead, patience := silent && c.silence.probed, c.silence.patience
	c.silence.armed, c.silence.probed = false, silent
	if len(c.calls) > 0 && !dead {
		c.armSilenceLocked()
	}
	c.mu.Unlock()
	switch {
	case dead:
		c.Close(fault.New(fault.BrowserUnavailable,
			"the browser has not answered for %s. Check that it is running and reachable: the next call reconnects.", 2*patience))
	case silent:
		Start(c.root, browser.GetVersion, cdp.Empty{})
	}
}
