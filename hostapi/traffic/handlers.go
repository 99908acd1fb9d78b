package traffic

import (
	"context"
	"strconv"
	"strings"
	"unicode/utf16"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
)

// handler is where the source of one of the page's event listeners lies.
type handler struct {
	script     cdptypes.ScriptID
	start, end position
	inline     string // the name that it has if it is an attribute, whose positions cannot be trusted
}

type position struct{ line, column int64 }

func (p position) before(other position) bool {
	return p.line < other.line || p.line == other.line && p.column <= other.column
}

func (h handler) contains(call *runtime.CallFrame) bool {
	at := position{call.LineNumber, call.ColumnNumber}
	return call.ScriptID == h.script && (call.FunctionName == h.inline || h.start.before(at) && at.before(h.end))
}

// handlersOf lists the listeners that an action's events reached. It is empty once the document has gone.
func handlersOf(s *cdp.Session, a *action) (handlers []handler) {
	ctx, cancel := context.WithTimeout(context.Background(), actionMemory)
	defer cancel()
	group := "sitehand-action-" + strconv.Itoa(a.Serial)
	defer cdp.Start(s, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	var asked []cdp.Pending[domdebugger.GetEventListenersResult]
	for _, object := range pathOf(ctx, s, a, group) {
		// Pierce also brings the listeners of other worlds than the object's.
		asked = append(asked, cdp.Start(s, domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{ObjectID: object, Pierce: new(true)}))
	}
	for _, pending := range asked {
		result, _ := pending.Wait(ctx)
		for _, listener := range result.Listeners {
			if listener.Handler != nil && handles(a.Action, listener.Type) {
				start := position{listener.LineNumber, listener.ColumnNumber}
				handlers = append(handlers, handler{listener.ScriptID, start, after(start, listener.Handler.Description), "on" + listener.Type})
			}
		}
	}
	return handlers
}

// pathOf returns the nodes that the action's event went through, and the window.
func pathOf(ctx context.Context, s *cdp.Session, a *action, group string) (objects []runtime.RemoteObjectID) {
	path, err := cdp.Do(ctx, s, runtime.Evaluate,
		runtime.EvaluateParams{Expression: "pathOfAction(" + strconv.Itoa(a.Serial) + ")", ContextID: a.context, ObjectGroup: group})
	if err != nil {
		return nil
	}
	nodes, _ := cdp.Do(ctx, s, runtime.GetProperties, runtime.GetPropertiesParams{ObjectID: path.Result.ObjectID, OwnProperties: new(true)})
	for _, node := range nodes.Result {
		if node.Value != nil && node.Value.Subtype == "node" {
			objects = append(objects, node.Value.ObjectID)
		}
	}
	main, err := a.frame.Context(ctx, page.MainWorld)
	if err != nil {
		return objects
	}
	if window, err := cdp.Do(ctx, s, runtime.Evaluate, runtime.EvaluateParams{Expression: "window", ContextID: main.ID, ObjectGroup: group}); err == nil {
		objects = append(objects, window.Result.ObjectID)
	}
	return objects
}

// after returns where source ends if it begins at start.
func after(start position, source string) position {
	lastLine := source[strings.LastIndexByte(source, '\n')+1:]
	if lines := strings.Count(source, "\n"); lines > 0 {
		start = position{start.line + int64(lines), 0}
	}
	return position{start.line, start.column + int64(len(utf16.Encode([]rune(lastLine))))}
}

// handles reports whether an action sets off events of this type.
func handles(action, eventType string) bool {
	switch eventType {
	case "change", "hashchange", "popstate":
		return true
	case "input", "beforeinput":
		return action != "press"
	case "keydown", "keypress", "keyup":
		return action == "press" || action == "fill"
	case "click", "submit":
		return action == "click" || action == "press"
	case "pointerdown", "pointerup", "mousedown", "mouseup", "dblclick", "contextmenu", "drop":
		return action == "click" || action == "drag"
	}
	return false
}
