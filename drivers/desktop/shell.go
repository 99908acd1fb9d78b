package desktop

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
)

// shellScheme is that of DSH's own window.
const shellScheme = "dsh-app:"

var errNoPlugin = fault.New(fault.BrowserUnavailable,
	"no DSH Desktop window has sitehand's plugin and a sidebar. Install it with `sitehand dsh --install` and restart DSH, "+
		`or pass browser: "launched".`)

// Window is what the plugin says of one DSH window.
type Window struct {
	// Mounted is the conversation on screen, if there is one.
	Mounted     string `json:"mounted"`
	ActiveTabID string `json:"activeTabId"`
	Hidden      bool   `json:"hidden"`
	VisibleURL  string `json:"visibleUrl"`

	shell *cdp.Session
	views []view
}

func (w Window) front() (view, bool) {
	if at := slices.IndexFunc(w.views, func(v view) bool { return v.OnScreen }); at >= 0 {
		return w.views[at], true
	}
	return view{}, false
}

// ask calls an operation of extension/dsh/ui/sidebar.js. It is the only command that DSH's window is ever sent.
func ask(ctx context.Context, shell *cdp.Session, out any, operation string, args ...any) error {
	request, err := jsonx.Marshal(append([]any{operation}, args...))
	if err != nil {
		return err
	}
	evaluated, err := cdp.Do(ctx, shell, runtime.Evaluate, runtime.EvaluateParams{
		Expression: fmt.Sprintf("globalThis.sitehandSidebar?.(...%s)", request), AwaitPromise: new(true), ReturnByValue: new(true),
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return fault.New(fault.Timeout, "DSH's window did not answer in time. Check that it is not frozen, and try again.")
	} else if err != nil {
		return err
	}
	var answer struct {
		Value json.RawMessage `json:"value"`
		Error *fault.Error    `json:"error"`
	}
	switch {
	case jsonx.Unmarshal(evaluated.Result.Value, &answer) != nil:
		return errNoPlugin
	case answer.Error != nil:
		return answer.Error
	case out == nil:
		return nil
	}
	return jsonx.Unmarshal(answer.Value, out)
}

// Windows describes the DSH windows that run the plugin. With none, it fails.
func (b *Browser) Windows(ctx context.Context) ([]Window, error) {
	listed, err := cdp.Do(ctx, b.Root(), target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: "page"}}})
	if err != nil {
		return nil, err
	}
	var windows []Window
	failure := errNoPlugin
	for _, info := range listed.TargetInfos {
		if !strings.HasPrefix(info.URL, shellScheme) {
			continue
		}
		if window, err := b.window(ctx, info.TargetID); err == nil {
			windows = append(windows, window)
		} else {
			failure = err
		}
	}
	if len(windows) == 0 {
		return nil, failure
	}
	return windows, nil
}

func (b *Browser) window(ctx context.Context, id target.ID) (Window, error) {
	shell, err := b.shell(ctx, id)
	if err != nil {
		return Window{}, err
	}
	var state struct {
		Window
		Views []view `json:"views"`
	}
	err = ask(ctx, shell, &state, "state")
	window := state.Window
	window.shell, window.views = shell, state.Views
	for i := range window.views {
		window.views[i].shell = shell
	}
	if front, ok := window.front(); ok {
		window.VisibleURL = front.URL
	}
	return window, err
}

func (b *Browser) shell(ctx context.Context, id target.ID) (*cdp.Session, error) {
	b.mu.Lock()
	shell := b.shells[id]
	b.mu.Unlock()
	if shell != nil && shell.Err() == nil {
		return shell, nil
	}
	attached, err := cdp.Do(ctx, b.Root(), target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	if err != nil {
		return nil, err
	}
	if shell = b.Root().Conn().Session(attached.SessionID); shell == nil {
		return nil, errNoPlugin
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.shells[id] = shell
	return shell, nil
}

// windowFor prefers the window that shows the conversation.
func (b *Browser) windowFor(ctx context.Context, conversation string) (Window, error) {
	windows, err := b.Windows(ctx)
	if err != nil {
		return Window{}, err
	}
	return windows[max(0, slices.IndexFunc(windows, func(w Window) bool { return w.Mounted == conversation }))], nil
}

// conversationOf is empty for a shell's or an MCP client's session, which uses the conversation on screen.
func conversationOf(sessionID string) string {
	if strings.HasPrefix(sessionID, "shell:") || strings.HasPrefix(sessionID, "mcp-") {
		return ""
	}
	return sessionID
}
