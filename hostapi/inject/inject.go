// Package inject delivers scripts, userscripts and styles to a page, and reports what they did there.
package inject

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/scripts"
)

// MaxResultChars bounds a script's result, in whichever world it runs.
const MaxResultChars = 10_000_000

// IsolatedWorld is for scripts that want the DOM without the page's JavaScript. It is not sitehand's own.
const IsolatedWorld = "sitehand-inject"

// Script is JavaScript for the browser to run.
type Script struct {
	Source string
	Form   Form
	// Header is nil unless it is a userscript.
	Header *Header
	// World is page.MainWorld or IsolatedWorld.
	World   string
	waitFor string
}

var loadListener = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`DOMContentLoaded|window\.onload|window\.addEventListener\(\s*.load\W`)
})

// NeedsNewDocument reports whether it is a userscript that starts, or listens for something, before the page has loaded.
func (s *Script) NeedsNewDocument() bool {
	return s.Header != nil && (s.Header.RunAt == "document-start" || loadListener().MatchString(s.Source))
}

// WaitIn has the script wait, in each later document, for something to match the selector.
func (s *Script) WaitIn(ctx context.Context, p *page.Page, selector string) error {
	var plain bool
	if err := p.Main().Call(ctx, "isPlainCSS", &plain, selector); err != nil {
		return err
	}
	if !plain {
		return fault.New(fault.InvalidArgument, "a script that starts with its document can wait only for plain CSS, which %q is not.", selector)
	}
	s.waitFor = selector
	return nil
}

// Delivery is a script wrapped so that what it does can be told from what the page does.
type Delivery struct {
	Script
	// url is the script's name in stacks.
	url    string
	origin string
	// lines are the source's, split once, as a script may log or throw a thousand times.
	lines func() []string
}

var deliveries atomic.Int64

// Prepare readies a script for the page's present site.
func Prepare(p *page.Page, script Script) *Delivery {
	return &Delivery{
		Script: script, url: "sitehand://inject/" + strconv.FormatInt(deliveries.Add(1), 10), origin: p.URL(),
		lines: sync.OnceValue(func() []string { return strings.Split(script.Source, "\n") }),
	}
}

var launcher = sync.OnceValues(func() (string, error) { return scripts.Bundle("page/inject/launch.js") })

// userscriptNames is what page/inject/userscript.js gives.
const userscriptNames = "GM, GM_info, GM_addStyle, GM_addElement, GM_getValue, GM_setValue, GM_deleteValue, GM_listValues, " +
	"GM_addValueChangeListener, GM_removeValueChangeListener, GM_xmlhttpRequest, GM_log, GM_notification, GM_openInTab, " +
	"GM_setClipboard, GM_registerMenuCommand, GM_unregisterMenuCommand, unsafeWindow"

// expression has the source first, so that its lines are one off, and out of the launcher's scope and strict mode.
// A script for later documents waits for its moment there.
func (d *Delivery) expression(later bool) (string, error) {
	source, err := launcher()
	if err != nil {
		return "", err
	}
	plan, err := jsonx.Marshal(map[string]any{
		"id": d.url, "later": later, "header": d.Header, "site": d.origin, "waitFor": d.waitFor, "maxChars": MaxResultChars,
	})
	names := ""
	if d.Header != nil {
		names = "{" + userscriptNames + "}"
	}
	return "((launch) => launch((" + names + ") => " + d.Form.Body(d.Source, "") + "))((script) => {" + source +
		"return launchInjected(script, " + string(plan) + ");})\n//# sourceURL=" + d.url, err
}

// Run runs the script in the page's present document, or waits for it if the document has started it, as a kept one.
// The value is nil if the script's header rules the page out.
func (d *Delivery) Run(ctx context.Context, p *page.Page, started bool) (json.RawMessage, error) {
	if started {
		return d.evaluate(ctx, p, fmt.Sprintf("globalThis[Symbol.for(%q)]", d.url))
	}
	expression, err := d.expression(false)
	if err != nil {
		return nil, err
	}
	return d.evaluate(ctx, p, expression)
}

// Check finds a syntax error without running the script.
func (d *Delivery) Check(ctx context.Context, p *page.Page) error {
	_, err := d.evaluate(ctx, p, "void ("+d.Form.Body(d.Source, "")+")\n//# sourceURL="+d.url)
	return err
}

func (d *Delivery) evaluate(ctx context.Context, p *page.Page, expression string) (json.RawMessage, error) {
	ctx, done := p.Guard(ctx)
	defer done()
	world, err := p.Main().Context(ctx, d.World)
	if err != nil {
		return nil, err
	}
	result, err := cdp.Do(ctx, world.Session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: expression, UniqueContextID: world.UniqueID, AwaitPromise: new(true), UserGesture: new(true),
	})
	if refusal, ok := errors.AsType[*cdp.Error](err); ok {
		return nil, fault.New(fault.ScriptError,
			"the page navigated or stopped the script before it returned (%s). Return before navigating.", refusal.Message)
	}
	switch {
	case err != nil:
		return nil, err
	case result.ExceptionDetails != nil:
		return nil, fault.New(fault.ScriptError, "%s", d.describe(result.ExceptionDetails))
	case result.Result.Type == "number":
		return nil, ResultTooLarge()
	case result.Result.Type != "string":
		return nil, nil
	}
	var value string
	err = jsonx.Unmarshal(result.Result.Value, &value)
	return json.RawMessage(value), err
}

// ResultTooLarge is the error for a value of more than MaxResultChars.
func ResultTooLarge() error {
	return fault.New(fault.Limit, "the script's result has more than %d characters. Return less of it.", MaxResultChars)
}

// hasLine tells the script's lines, counted from 1, from the launcher's.
func (d *Delivery) hasLine(line int) bool {
	return line >= 1 && line <= len(d.lines())
}

// describe gives what was thrown, and the innermost place in the script.
func (d *Delivery) describe(thrown *runtime.ExceptionDetails) string {
	text, stack, _ := strings.Cut(page.ExceptionText(thrown), "\n    at ")
	text = Thrown(text)
	for _, frame := range regexp.MustCompile(regexp.QuoteMeta(d.url)+`:(\d+):(\d+)`).FindAllStringSubmatch(stack, -1) {
		line, _ := strconv.Atoi(frame[1])
		column, _ := strconv.Atoi(frame[2])
		if d.hasLine(line - 1) {
			return text + placeAmong(d.lines(), line-1, column)
		}
	}
	if stack != "" {
		return text
	}
	return text + placeAmong(d.lines(), int(thrown.LineNumber), int(thrown.ColumnNumber)+1)
}
