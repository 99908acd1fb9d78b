package hostapi

import (
	"context"

	"github.com/sitehand/sitehand/hostapi/playwright"
	"github.com/sitehand/sitehand/hostapi/workspace"
	"github.com/sitehand/sitehand/internal/fault"
)

// The methods behind the `page` facade. All start with "pw.", which is what a script's body may call.
func init() {
	Register("pw.awaitEvents", func(ctx context.Context, call *Call, _ struct{}) (any, error) {
		return nil, call.script().AwaitEvents(ctx)
	})
	Register("pw.takeEvents", func(_ context.Context, call *Call, _ struct{}) (any, error) { return call.script().TakeEvents() })
	Register("pw.pages", listScriptPages)
	Register("pw.frames", listScriptFrames)
	Register("pw.newPage", openScriptPage)
	Register("pw.close", closeScriptPage)

	type tab = playwright.Tab
	onTab("pw.opener", (*tab).Opener)
	onTab("pw.bringToFront", (*tab).BringToFront)
	onTab("pw.frameElement", (*tab).FrameElement)
	onTab("pw.contentFrame", (*tab).ContentFrame)

	onTab("pw.evaluate", (*tab).Evaluate)
	onTab("pw.dispatchEvent", (*tab).DispatchEvent)
	onTab("pw.waitForFunction", (*tab).WaitForFunction)
	onTab("pw.dispose", (*tab).Dispose)

	onTab("pw.count", (*tab).Count)
	onTab("pw.query", (*tab).Query)
	onTab("pw.queryAll", (*tab).QueryAll)
	onTab("pw.read", (*tab).Read)
	onTab("pw.readAll", (*tab).ReadAll)
	onTab("pw.isInState", (*tab).IsInState)
	onTab("pw.waitFor", (*tab).WaitFor)

	onTab("pw.click", (*tab).Click)
	onTab("pw.hover", (*tab).Hover)
	onTab("pw.setChecked", (*tab).SetChecked)
	onTab("pw.fill", (*tab).Fill)
	onTab("pw.type", (*tab).Type)
	onTab("pw.press", (*tab).Press)
	onTab("pw.focus", (*tab).Focus)
	onTab("pw.blur", (*tab).Blur)
	onTab("pw.selectText", (*tab).SelectText)
	onTab("pw.scrollIntoViewIfNeeded", (*tab).ScrollIntoViewIfNeeded)
	onTab("pw.selectOption", (*tab).SelectOption)
	onTab("pw.setInputFiles", (*tab).SetInputFiles)
	onTab("pw.drag", (*tab).Drag)
	onTab("pw.keyboard", (*tab).Keyboard)
	onTab("pw.mouse", (*tab).Mouse)

	onTab("pw.boundingBox", (*tab).BoundingBox)
	onTab("pw.ariaSnapshot", (*tab).AriaSnapshot)
	onTab("pw.screenshot", (*tab).Screenshot)

	onTab("pw.goto", (*tab).Goto)
	onTab("pw.reload", (*tab).Reload)
	onTab("pw.traverse", (*tab).Traverse)
	onTab("pw.waitForLoadState", (*tab).WaitForLoadState)

	onTab("pw.title", (*tab).Title)
	onTab("pw.content", (*tab).Content)
	onTab("pw.setContent", (*tab).SetContent)
	onTab("pw.addTag", (*tab).AddTag)
	onTab("pw.addInitScript", (*tab).AddInitScript)
	onTab("pw.expose", (*tab).Expose)
	onTab("pw.answerBinding", (*tab).AnswerBinding)
	onTab("pw.viewport", (*tab).Viewport)
	onTab("pw.setViewport", (*tab).SetViewport)
	onTab("pw.emulateMedia", (*tab).EmulateMedia)

	onTab("pw.listen", (*tab).Listen)
	onTab("pw.consoleMessages", (*tab).ConsoleMessages)
	onTab("pw.answerDialog", (*tab).AnswerDialog)
	onTab("pw.downloadPath", (*tab).DownloadPath)
	onTab("pw.downloadFailure", (*tab).DownloadFailure)
	onTab("pw.saveDownload", (*tab).SaveDownload)
	onTab("pw.cancelDownload", (*tab).CancelDownload)

	onTab("pw.awaitExchange", (*tab).AwaitExchange)
	onTab("pw.responseBody", (*tab).ResponseBody)
	onTab("pw.setExtraHeaders", (*tab).SetExtraHeaders)
	onTab("pw.fetch", (*tab).Fetch)
	onTab("pw.continueRoute", (*tab).ContinueRoute)
	onTab("pw.fulfillRoute", (*tab).FulfillRoute)
	onTab("pw.abortRoute", (*tab).AbortRoute)
}

// onTab registers a method that works on one page, in the call's turn.
func onTab[A interface{ Page() string }, R any](name string, run func(*playwright.Tab, context.Context, A) (R, error)) {
	Register(name, func(ctx context.Context, call *Call, args A) (result R, err error) {
		p, err := call.Page(ctx, PageRef{PageID: args.Page()})
		if err != nil {
			return result, err
		}
		return run(call.script().Tab(p), ctx, args)
	})
}

func (c *Call) script() *playwright.Script { return c.scriptWith(c.Session.Workspace()) }

// scriptWith returns the call's script, which keeps the workspace that it was first given.
func (c *Call) scriptWith(files workspace.Workspace) *playwright.Script {
	return CallState(c, func() *playwright.Script {
		script := playwright.NewScript(playwright.Session{Workspace: files, Redactor: c.Session.Redactor(), Notify: c.Notify})
		c.Defer(script.End)
		return script
	})
}

func listScriptPages(_ context.Context, call *Call, _ struct{}) (ids []string, _ error) {
	for _, p := range call.Session.Pages() {
		ids = append(ids, p.ID)
	}
	return ids, nil
}

// listScriptFrames needs no turn, and takes a closed page for one without frames.
func listScriptFrames(_ context.Context, call *Call, target playwright.Target) ([]playwright.FrameFacts, error) {
	p, err := call.PageNow(PageRef{PageID: target.PageID})
	if fault.Is(err, fault.PageNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return playwright.Frames(p), nil
}

func openScriptPage(ctx context.Context, call *Call, target playwright.Target) (string, error) {
	beside, err := call.PageNow(PageRef{PageID: target.PageID})
	if err != nil {
		return "", err
	}
	opened, err := call.NewPageBeside(ctx, beside)
	if err != nil {
		return "", err
	}
	return opened.ID, nil
}

func closeScriptPage(ctx context.Context, call *Call, target playwright.Target) (string, error) {
	return call.ClosePage(ctx, PageRef{PageID: target.PageID}, false)
}
