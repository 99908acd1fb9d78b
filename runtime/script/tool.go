package script

import (
	"cmp"
	"context"
	"encoding/json"
	"sync/atomic"

	"github.com/nlnwa/whatwg-url/url"

	"github.com/sitehand/sitehand/hostapi"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/runtime/registry"
	"github.com/sitehand/sitehand/runtime/sandbox"
	"github.com/sitehand/sitehand/runtime/worker"
	"github.com/sitehand/sitehand/scripts"
)

// Tool is a plugin's tool. It runs in a worker, with a body's globals and `host`.
type Tool struct {
	// codeID stands for the modules in a job, so that a call costs the same however large they are.
	codeID  uint64
	modules []scripts.Module
}

var lastCodeID atomic.Uint64

// NewTool takes what registry.Modules gave.
func NewTool(modules []scripts.Module) Tool {
	return Tool{lastCodeID.Add(1), modules}
}

// withCode also answers a worker that has not compiled the tool yet.
func (t Tool) withCode(host sandbox.Host) sandbox.Host {
	return func(ctx context.Context, method string, args json.RawMessage) (json.RawMessage, error) {
		if method == codeMethod {
			return jsonx.Marshal(t.modules)
		}
		return host(ctx, method, args)
	}
}

// Declare loads the tool, with no host, and returns what registry.NewTool takes.
func (t Tool) Declare(ctx context.Context) (declaration json.RawMessage, err error) {
	err = ask(ctx, job{Tool: &toolJob{CodeID: t.codeID}, Deadline: newDeadline(readingMs)}, worker.Request{
		Output: func(string, []byte) error { return nil },
		Host: t.withCode(func(_ context.Context, method string, _ json.RawMessage) (json.RawMessage, error) {
			return nil, fault.New(fault.ScriptError, "it calls %s while it loads. Move that into run.", method)
		}),
	}, &declaration)
	return declaration, err
}

// Run is a registry.Handler with a deadline. A failure ends with what the tool logged.
func (t Tool) Run(ctx context.Context, call *hostapi.Call, grants hostapi.Grants, args, withFields json.RawMessage, timeoutMs int) (result json.RawMessage, err error) {
	g := &toolGate{grants: grants}
	_ = jsonx.Unmarshal(args, &g.named) // a tool may give these names other types, and they then name no page
	if g.gate, err = openGate(ctx, call, g.ownPage); err != nil {
		return nil, err
	}
	g.guard, g.mayConfirm = call.Guard(grants), true
	j := job{Tool: &toolJob{t.codeID, args, withFields, g.named.PageID}, Deadline: newDeadline(timeoutMs)}
	err = ask(registry.WithGuard(ctx, g.guard), j, worker.Request{Host: t.withCode(g.counted(g.route)), Output: g.log}, &result)
	if g.close(err == nil); err != nil {
		return nil, withLogs(err, g.report.Logs)
	}
	return result, nil
}

// toolGate is all of the host that a plugin's tool can reach.
type toolGate struct {
	*gate
	grants hostapi.Grants
	guard  *hostapi.Guard
	named  hostapi.PageRef
	// chosen is the tool's own page from its first use, whichever becomes the current one later.
	chosen atomic.Pointer[page.Page]
}

func (g *toolGate) ownPage(ctx context.Context) (*page.Page, error) {
	ref := g.named
	if p := g.chosen.Load(); p != nil {
		ref = hostapi.PageRef{PageID: p.ID}
	}
	p, err := g.guard.Page(ctx, ref)
	if err == nil {
		g.chosen.Store(p)
	}
	return p, err
}

func (g *toolGate) route(ctx context.Context, method string, args json.RawMessage) (json.RawMessage, error) {
	switch method {
	case "script.page":
		p, err := g.ownPage(ctx)
		if err != nil {
			return nil, err
		}
		return jsonx.Marshal(p.ID)
	case "script.fetch":
		if err := g.admitFetch(ctx, args); err != nil {
			return nil, err
		}
		return g.fetch(ctx, args)
	case "script.tool", "script.abortFetch", "script.intl":
		return g.gate.route(ctx, method, args)
	}
	return g.guard.Invoke(ctx, method, args)
}

func (g *toolGate) admitFetch(ctx context.Context, args json.RawMessage) error {
	var asked struct {
		URL string `json:"url"`
	}
	p, err := g.ownPage(ctx)
	if err = cmp.Or(err, jsonx.Unmarshal(args, &asked)); err != nil {
		return err
	}
	if resolved, err := url.ParseRef(p.URL(), asked.URL); err == nil {
		asked.URL = resolved.Href(true)
	}
	return g.grants.MayVisit(asked.URL)
}
