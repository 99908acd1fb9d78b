package script

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sitehand/sitehand/hostapi"
	"github.com/sitehand/sitehand/hostapi/inject"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/runtime/sandbox"
)

const (
	// facadePrefix starts the host methods behind `page`. None gives out cookies or a token.
	facadePrefix = "pw."
	// eventPoll is the one of them that is meant to be left waiting.
	eventPoll     = facadePrefix + "awaitEvents"
	maxFetchBytes = 32 << 20
)

// Tools are what `site` calls.
type Tools interface {
	RunIn(ctx context.Context, call *hostapi.Call, name string, args json.RawMessage) (fields json.RawMessage, text string, err error)
	Takes(tool, argument string) bool
}

// gate is all of the host that a body can reach.
type gate struct {
	call *hostapi.Call
	// page gives the script's own page.
	page func(context.Context) (*page.Page, error)
	// mayConfirm is for a plugin, which the user has added. A body would get past a client that asks the user.
	mayConfirm bool

	mu     sync.Mutex
	report inject.Report
	// cutOff counts the calls that the body's end cancelled.
	cutOff int
}

// insideBody marks the context of a tool that a body called.
type insideBody struct{}

func openGate(ctx context.Context, call *hostapi.Call, ownPage func(context.Context) (*page.Page, error)) (*gate, error) {
	if ctx.Value(insideBody{}) != nil {
		return nil, fault.New(fault.Limit, "a body cannot start another body or a plugin's tool. Run that code in this one.")
	}
	return &gate{call: call, page: ownPage}, nil
}

func (g *gate) log(_ string, line []byte) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.report.Logs = append(g.report.Logs, string(line))
	return nil
}

// counted answers by route, and notes the calls that are cut off.
func (g *gate) counted(route sandbox.Host) sandbox.Host {
	return func(ctx context.Context, method string, args json.RawMessage) (json.RawMessage, error) {
		result, err := route(ctx, method, args)
		if err != nil && ctx.Err() != nil && method != eventPoll {
			g.mu.Lock()
			defer g.mu.Unlock()
			g.cutOff++
		}
		return result, err
	}
}

func (g *gate) route(ctx context.Context, method string, args json.RawMessage) (result json.RawMessage, err error) {
	switch {
	case strings.HasPrefix(method, facadePrefix):
		return g.call.Invoke(ctx, method, args)
	case method == "script.tool":
		return g.runTool(ctx, args)
	case method == "script.fetch":
		return g.fetch(ctx, args)
	case method == "script.abortFetch":
		return nil, g.callPage(ctx, "abortFetchForBody", nil, args)
	case method == "script.intl":
		err = g.callPage(ctx, "formatForBody", &result, args)
		return result, err
	}
	return nil, fault.New(fault.Denied, "a body cannot call %s. Use `page` or `site`.", method)
}

func (g *gate) callPage(ctx context.Context, function string, out any, args ...any) error {
	p, err := g.page(ctx)
	if err != nil {
		return err
	}
	return p.Main().Call(ctx, function, out, args...)
}

// close frees a page that a cancelled call has left in an endless loop. No call is under way any more.
func (g *gate) close(returned bool) {
	if g.cutOff == 0 {
		return
	}
	if returned {
		g.call.Notify(fmt.Sprintf("The body returned before %d of its calls had, and they were cancelled. Await those that matter.", g.cutOff))
	}
	g.call.Unstick()
}

// runTool gives a tool's fields, and its text.
// They are redacted, as a tool's results always are: its raw traffic holds cookies.
func (g *gate) runTool(ctx context.Context, message json.RawMessage) (json.RawMessage, error) {
	var asked struct {
		Tool string                     `json:"tool"`
		Args map[string]json.RawMessage `json:"args"`
	}
	if err := jsonx.Unmarshal(message, &asked); err != nil || asked.Args == nil {
		return nil, fault.New(fault.InvalidArgument, "a tool's arguments must be one object, as in site.text({selector: \"main\"}).")
	}
	if !g.mayConfirm && !slices.Contains([]string{"", "null", "false"}, string(asked.Args["confirmed"])) {
		return nil, fault.New(fault.Denied, "a body cannot give the user's confirmation. Call %s by itself, outside the body.", asked.Tool)
	}
	tools := hostapi.Service[Tools](g.call.Session.Host)
	if asked.Args["pageId"] == nil && asked.Args["tab"] == nil && tools.Takes(asked.Tool, "pageId") {
		p, err := g.page(ctx)
		if err != nil {
			return nil, err
		}
		asked.Args["pageId"] = fmt.Appendf(nil, "%q", p.ID)
	}
	args, err := jsonx.Marshal(asked.Args)
	if err != nil {
		return nil, err
	}
	fields, text, err := tools.RunIn(context.WithValue(ctx, insideBody{}, true), g.call, asked.Tool, args)
	redactor := g.call.Session.Redactor()
	if err != nil {
		failure := fault.From(err)
		return nil, fault.New(failure.Code, "%s: %s", asked.Tool, redactor.Text(failure.Message))
	}
	return jsonx.Marshal(struct {
		Fields json.RawMessage `json:"fields,omitzero"`
		Text   string          `json:"text"`
	}{redactor.JSON(fields), redactor.Text(text)})
}

func (g *gate) fetch(ctx context.Context, args json.RawMessage) (json.RawMessage, error) {
	p, err := g.page(ctx)
	if err != nil {
		return nil, err
	}
	var response json.RawMessage
	if err := p.Main().Call(ctx, "fetchForBody", &response, args, maxFetchBytes); err != nil {
		if ctx.Err() != nil {
			p.Main().Post("abortFetchesForBody") // or it would keep one of the site's few connections
		}
		return nil, err
	}
	var sent struct {
		Request inject.Request `json:"request"`
	}
	err = jsonx.Unmarshal(response, &sent)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.report.AddRequest(sent.Request)
	return response, err
}
