package inject

import (
	"context"
	"maps"
	"slices"
	"sync"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/scripts"
)

const (
	maxKept = 50
	// passingStyle is the id of the element whose CSS each call replaces.
	passingStyle = "dsh-injected-style"
)

func styleID(name string) string {
	if name == "" {
		return passingStyle
	}
	return "sitehand-style-" + name
}

// SetStyle replaces the CSS of that name in the present document. The name is empty for CSS that is not kept.
func SetStyle(ctx context.Context, p *page.Page, name, css string) error {
	return p.Main().Call(ctx, "setInjectedStyle", nil, styleID(name), css)
}

// Kept is what a page's later documents get, by name.
type Kept struct {
	page    *page.Page
	mu      sync.Mutex
	removes map[string][]func()
}

// KeptBy returns the page's own.
func KeptBy(p *page.Page) *Kept {
	return page.State(p, func() *Kept { return &Kept{page: p, removes: map[string][]func(){}} })
}

// Names are in order.
func (k *Kept) Names() []string {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.Sorted(maps.Keys(k.removes))
}

// CheckRoom refuses a new name on a page that keeps as many as it may.
func (k *Kept) CheckRoom(name string) error {
	if names := k.Names(); name != "" && len(names) >= maxKept && !slices.Contains(names, name) {
		return fault.New(fault.Limit, "the page keeps %d scripts already. Remove one by giving its name alone as persist.", maxKept)
	}
	return nil
}

// Put replaces what is kept under the name. The script may be nil, and the CSS empty.
func (k *Kept) Put(ctx context.Context, name string, script *Delivery, css string) error {
	k.Remove(name)
	k.mu.Lock()
	defer k.mu.Unlock()
	if css != "" {
		if err := k.addStyle(ctx, name, css); err != nil {
			return err
		}
	}
	if script == nil {
		return nil
	}
	expression, err := script.expression(true)
	if err != nil {
		return err
	}
	return k.add(ctx, name, expression, script.World)
}

func (k *Kept) addStyle(ctx context.Context, name, css string) error {
	source, err := scripts.Bundle("page/inject/style.js")
	if err != nil {
		return err
	}
	args, err := jsonx.Marshal([]string{styleID(name), css, k.page.URL()})
	if err != nil {
		return err
	}
	return k.add(ctx, name, "(() => {"+source+"keepInjectedStyle(..."+string(args)+");})()", page.Isolated)
}

// Remove reports whether anything had the name.
func (k *Kept) Remove(name string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	removes, found := k.removes[name]
	delete(k.removes, name)
	for _, remove := range removes {
		remove()
	}
	return found
}

// add has every later document of the page, in any process, start with the source.
func (k *Kept) add(ctx context.Context, name, source, world string) error {
	remove, err := page.Broadcast(ctx, k.page, cdppage.AddScriptToEvaluateOnNewDocument,
		cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: source, WorldName: world},
		func(session *cdp.Session, added cdppage.AddScriptToEvaluateOnNewDocumentResult) {
			cdp.Start(session, cdppage.RemoveScriptToEvaluateOnNewDocument, cdppage.RemoveScriptToEvaluateOnNewDocumentParams(added))
		})
	k.removes[name] = append(k.removes[name], remove)
	return err
}
