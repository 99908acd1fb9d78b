package hostapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

// Grants are what a plugin may touch. Each method returns nil, or the refusal.
type Grants interface {
	MayVisit(address string) error
	MayReadFiles() error
	MayWriteFiles() error
}

// Guard is a call as a plugin's tool has it: only what the plugin was granted gets through.
type Guard struct {
	call     *Call
	grants   Grants
	confined sync.Map // *page.Page to nothing
}

// Guard must come before the call's first method.
func (c *Call) Guard(grants Grants) *Guard {
	files := c.Session.Workspace()
	files.Confine = grants.MayVisit
	c.scriptWith(files)
	return &Guard{call: c, grants: grants}
}

// Page is Call.Page for a page on a granted site. Until the call ends, its documents from other sites are closed to all.
func (g *Guard) Page(ctx context.Context, ref PageRef) (*page.Page, error) {
	p, err := g.call.PageNow(ref)
	if err != nil {
		return nil, err
	}
	if _, confined := g.confined.Load(p); !confined {
		if _, err := g.call.Page(ctx, PageRef{PageID: p.ID}); err != nil {
			return nil, err
		}
		g.call.Defer(p.Confine(g.grants.MayVisit))
		g.confined.Store(p, nil)
	}
	return p, g.grants.MayVisit(p.URL())
}

// reach is what a method's arguments name.
type reach struct {
	PageRef
	URL   string
	Event string
	Path  string
	Files []struct{ Path string }
}

// Invoke is Call.Invoke within the grants.
func (g *Guard) Invoke(ctx context.Context, method string, args json.RawMessage) (json.RawMessage, error) {
	var named reach
	// The decoder is that of DecodeArgs, which ignores case, so both read the same values.
	if !bytes.HasPrefix(args, []byte("{")) || json.Unmarshal(args, &named) != nil {
		return nil, fault.New(fault.InvalidArgument, "%s: the arguments are not an object of the right types. Correct them.", method)
	}
	if err := g.admit(method, named); err != nil {
		return nil, err
	}
	switch method {
	case "page.open", "workspace.read", "workspace.write", "pw.awaitEvents", "pw.takeEvents", "pw.pages":
		return g.call.Invoke(ctx, method, args)
	}
	p, err := g.Page(ctx, named.PageRef)
	switch {
	case method == "pw.frames" && fault.Is(err, fault.PageNotFound): // a closed page has none
	case err != nil:
		return nil, err
	default:
		args = withPageID(args, p.ID)
	}
	return g.call.Invoke(ctx, method, args)
}

// withPageID names the page that was checked, since another may become the current one. The last of two keys counts.
func withPageID(args json.RawMessage, id string) json.RawMessage {
	members := args[: len(args)-1 : len(args)-1]
	if len(members) > 1 {
		members = append(members, ',')
	}
	return fmt.Appendf(members, `"pageId":%q}`, id)
}

// admit decides on all but the page.
func (g *Guard) admit(method string, named reach) error {
	switch method {
	case "page.snapshot", "page.text", "page.controls", "page.click", "page.fill", "page.press", "page.dialog", "page.close":
		return nil
	case "page.open", "page.navigate":
		return g.admitAddress(named.URL)
	case "pw.goto":
		if strings.HasPrefix(named.URL, "/") && !strings.HasPrefix(named.URL, "//") {
			return nil // on the page's own site
		}
		return g.admitAddress(named.URL)
	case "workspace.read":
		return g.grants.MayReadFiles()
	case "workspace.write", "page.screenshot", "page.shot", "page.capture", "pw.saveDownload":
		return g.grants.MayWriteFiles()
	case "pw.addInitScript", "pw.setExtraHeaders":
		return reachesEverySite(method)
	}
	switch {
	case !strings.HasPrefix(method, "pw."):
		return fault.New(fault.Denied, "a plugin cannot call %s. Use `page`, or a method that docs/plugins.md lists.", method)
	case named.Event == "route":
		return reachesEverySite("route")
	case method == "pw.screenshot" && named.Path != "":
		return g.grants.MayWriteFiles()
	case named.Path != "" || slices.ContainsFunc(named.Files, func(file struct{ Path string }) bool { return file.Path != "" }):
		return g.grants.MayReadFiles()
	}
	return nil
}

func (g *Guard) admitAddress(typed string) error {
	if typed == "" {
		return nil // a reload, a step through history, or for the method to refuse
	}
	address, err := g.call.Session.Workspace().CheckURL(typed)
	if err != nil {
		return err
	}
	if strings.HasPrefix(strings.ToLower(address), "file:") {
		err = g.grants.MayReadFiles()
	}
	return cmp.Or(err, g.grants.MayVisit(address))
}

func reachesEverySite(feature string) error {
	return fault.New(fault.Denied, "a plugin cannot use %s, which would reach every site that the page loads. Use page.evaluate or page.request.",
		strings.TrimPrefix(feature, "pw."))
}
