package playwright

import (
	"context"
	"strings"

	cdptypes "github.com/chromedp/cdproto/cdp"

	"github.com/sitehand/sitehand/hostapi/evaluate"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

// maxQueuedEvents is how far a busy script may fall behind its pages.
const maxQueuedEvents = 50_000

// event is what pwDeliverEvent in events.js reads.
type event struct {
	PageID string `json:"pageId"`
	Name   string `json:"event"`
	Data   any    `json:"data"`
}

// AwaitEvents returns once TakeEvents has something to give.
func (s *Script) AwaitEvents(ctx context.Context) error {
	return s.await(ctx, func() bool { return len(s.events) > 0 })
}

// TakeEvents returns the events that the script has not heard yet, oldest first.
func (s *Script) TakeEvents() (any, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	events := s.events
	s.events = nil
	if len(events) >= maxQueuedEvents {
		return nil, fault.New(fault.Limit, "%d events came while the script was busy. Listen to fewer, or await more often.", maxQueuedEvents)
	}
	return events, nil
}

func (t *Tab) wants(name string) bool {
	return guarded(t.Script, func() bool { return t.wanted[name] })
}

// send queues an event, if the script listens for it.
func (t *Tab) send(name string, data any) {
	t.mu.Lock()
	if t.wanted[name] && len(t.events) < maxQueuedEvents {
		t.events = append(t.events, event{t.page.ID, name, data})
	}
	t.mu.Unlock()
	t.changed.Wake()
}

// ListenArgs turn one of a page's events on or off.
type ListenArgs struct {
	Target
	Event  string `json:"event"`
	Wanted bool   `json:"wanted"`
}

// Listen returns once the browser reports the event.
func (t *Tab) Listen(_ context.Context, args ListenArgs) (Result, error) {
	t.mu.Lock()
	was := t.wanted[args.Event]
	t.wanted[args.Event] = args.Wanted
	t.mu.Unlock()
	if was == args.Wanted {
		return Result{}, nil
	}
	start := t.watchRequests
	switch args.Event {
	case "filechooser":
		t.interceptChoosers(args.Wanted)
		return Result{}, nil
	case "route":
		start = t.startRouting
	case "request", "response", "requestfinished", "requestfailed", "navigation":
	default:
		return Result{}, nil
	}
	if t.page.Dialog() != nil {
		// The page cannot answer until the script has, and the script is waiting here.
		go func() { _ = start() }()
		return Result{}, nil
	}
	return Result{}, start()
}

func (t *Tab) interceptChoosers(wanted bool) {
	if !wanted {
		guarded(t.Script, func() func() { return t.stopChoosers })()
		return
	}
	stop := t.page.InterceptFileChoosers()
	t.atEnd(stop)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stopChoosers = stop
}

type frameEvent struct {
	Frame        cdptypes.FrameID `json:"frame"`
	URL          string           `json:"url,omitzero"`
	SameDocument bool             `json:"sameDocument,omitzero"`
}

// onPageEvent runs on the connection's reader, so whatever has to wait gets a goroutine.
func (t *Tab) onPageEvent(happened page.Event) {
	switch e := happened.(type) {
	case page.Navigated:
		moved := frameEvent{e.Frame.ID, e.URL, e.SameDocument}
		t.send("framenavigated", moved)
		t.send("navigation", moved)
	case page.Lifecycle:
		if e.Frame == t.page.Main() {
			t.send(string(e.Stage), nil)
		}
	case page.FrameAttached:
		t.send("frameattached", frameEvent{Frame: e.Frame.ID})
	case page.FrameDetached:
		t.send("framedetached", frameEvent{Frame: e.Frame.ID})
	case page.Crashed:
		t.send("crash", nil)
	case page.Closed:
		t.send("close", nil)
	case page.Console:
		t.sendConsole(e)
	case page.Uncaught:
		t.send("pageerror", describeUncaught(e))
	case *page.Dialog:
		t.onDialog(e)
	case *page.Download:
		t.send("download", map[string]any{"id": t.remember(e), "url": e.URL, "suggestedFilename": e.Name})
	case page.Popup:
		t.Tab(e.Page) // its dialogs are the script's to answer too
		go t.sendPopup(e.Page)
	case page.FileChooser:
		go t.sendChooser(e)
	}
}

func (t *Tab) sendConsole(message page.Console) {
	if !t.wants("console") {
		return
	}
	var args []*evaluate.Handle
	if frame, _ := t.page.FrameOf(message.Session, message.ContextID); frame != nil {
		world, _ := frame.PresentContext(page.MainWorld)
		for _, arg := range message.Args {
			args = append(args, evaluate.Adopt(frame, world, arg))
		}
	}
	described, _ := t.handles.KeepAll(args) // at the limit of handles, a message still has its text
	t.send("console", describeConsole(message, described))
}

func describeConsole(message page.Console, args []*evaluate.Described) map[string]any {
	location := map[string]any{"url": message.URL, "lineNumber": message.Line, "columnNumber": message.Column}
	return map[string]any{"type": message.Type, "text": message.Text, "location": location, "args": args}
}

// ConsoleMessages gives what browser_console would, from before the script too. Their arguments are not kept.
func (t *Tab) ConsoleMessages(context.Context, Target) (described []map[string]any, _ error) {
	messages, _ := t.page.ConsoleMessages()
	for _, message := range messages {
		described = append(described, describeConsole(message, nil))
	}
	return described, t.page.Main().MayRead()
}

func describeUncaught(uncaught page.Uncaught) map[string]string {
	stack := page.ExceptionText(uncaught.Details)
	// Of an error in another origin's script, the browser gives only the console's words.
	message, _, _ := strings.Cut(strings.TrimPrefix(stack, "Uncaught "), "\n    at ")
	name, rest, named := strings.Cut(message, ": ")
	if named && !strings.Contains(name, " ") {
		message = rest
	} else {
		name = ""
	}
	return map[string]string{"name": name, "message": message, "stack": stack}
}

func (t *Tab) sendPopup(popup *page.Page) {
	if t.wants("popup") && popup.AwaitFirstDocument(t.lifetime) == nil {
		t.send("popup", popup.ID)
	}
}

func (t *Tab) sendChooser(chooser page.FileChooser) {
	if !t.wants("filechooser") {
		return
	}
	handles, err := t.handles.Nodes(t.lifetime, chooser.Frame, chooser.Node)
	if err != nil {
		return // its document has gone
	}
	if element, err := t.handles.Keep(handles[0]); err == nil {
		t.send("filechooser", map[string]any{"element": element, "multiple": chooser.Multiple})
	}
}
