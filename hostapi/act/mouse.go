package act

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

// Press says how to click. The zero value is one click of the left button.
type Press struct {
	Button     string
	ClickCount int
	Modifiers  []string
	// Delay is the time between down and up.
	Delay time.Duration
}

var buttonBits = map[string]int64{"left": 1, "right": 2, "middle": 4}

const (
	maxClickCount = 10
	maxMoveSteps  = 1000
)

// Check refuses a press that cannot be made.
func (p Press) Check() error {
	_, _, err := p.parse()
	return err
}

func (p Press) parse() (button string, modifiers []key, err error) {
	button = cmp.Or(p.Button, "left")
	if buttonBits[button] == 0 {
		return "", nil, fault.New(fault.InvalidArgument, "%.40q is not a button. Use left, right or middle.", button)
	}
	if p.ClickCount < 0 || p.ClickCount > maxClickCount {
		return "", nil, fault.New(fault.Limit, "clickCount is %d. Give one from 1 to %d.", p.ClickCount, maxClickCount)
	}
	for _, name := range p.Modifiers {
		modifier, err := lookUpKey(name)
		if err != nil || modifier.modifier == 0 {
			return "", nil, fault.New(fault.InvalidArgument, "%.40q is not a modifier. Use Alt, Control, Meta or Shift.", name)
		}
		if !slices.Contains(modifiers, modifier) {
			modifiers = append(modifiers, modifier)
		}
	}
	return button, modifiers, nil
}

// Pointer is a page's mouse, in the coordinates of the main frame's viewport.
type Pointer struct {
	page *page.Page

	mu      sync.Mutex
	at      Point
	buttons int64
	button  string
	// dragged is the data of a native drag, which Chrome hands over instead of running it.
	dragged *input.DragData
	entered bool
}

// Mouse returns the page's mouse.
func Mouse(p *page.Page) *Pointer {
	return page.State(p, func() *Pointer {
		m := &Pointer{page: p}
		cdp.On(p.Session(), input.DragIntercepted, func(e *input.EventDragIntercepted) {
			m.mu.Lock()
			defer m.mu.Unlock()
			m.dragged = e.Data
		})
		return m
	})
}

// Position is where the mouse last went.
func (m *Pointer) Position() Point {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.at
}

func (m *Pointer) dispatch(params input.DispatchMouseEventParams) cdp.Pending[cdp.Empty] {
	params.X, params.Y, params.Buttons, params.Modifiers = m.at.X, m.at.Y, m.buttons, Keyboard(m.page).held()
	if m.buttons != 0 {
		params.Force = 0.5
	}
	return cdp.Start(m.page.Session(), input.DispatchMouseEvent, params)
}

// dragEvent sends a native drag's event, after the dragEnter that must come first.
func (m *Pointer) dragEvent(kind input.DispatchDragEventType) (sent batch) {
	params := input.DispatchDragEventParams{Type: "dragEnter", X: m.at.X, Y: m.at.Y, Data: m.dragged, Modifiers: Keyboard(m.page).held()}
	if !m.entered {
		m.entered, sent = true, batch{cdp.Start(m.page.Session(), input.DispatchDragEvent, params)}
	}
	params.Type = kind
	return append(sent, cdp.Start(m.page.Session(), input.DispatchDragEvent, params))
}

func (m *Pointer) sendMove(to Point) batch {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.at = to; m.dragged != nil {
		return m.dragEvent("dragOver")
	}
	return batch{m.dispatch(input.DispatchMouseEventParams{Type: "mouseMoved", Button: input.MouseButton(cmp.Or(m.button, "none"))})}
}

func (m *Pointer) sendButton(button string, count int, down bool) batch {
	m.mu.Lock()
	defer m.mu.Unlock()
	params := input.DispatchMouseEventParams{Type: "mousePressed", Button: input.MouseButton(button), ClickCount: int64(count)}
	if down {
		m.buttons, m.button = m.buttons|buttonBits[button], button
		return batch{m.dispatch(params)}
	}
	m.buttons, m.button, params.Type = m.buttons&^buttonBits[button], "", "mouseReleased"
	if m.dragged != nil {
		defer func() { m.dragged, m.entered = nil, false }()
		return m.dragEvent("drop")
	}
	return batch{m.dispatch(params)}
}

func (m *Pointer) isHeld() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.buttons != 0
}

func (m *Pointer) isDragging() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.dragged != nil
}

// Move goes to a point in so many even steps.
func (m *Pointer) Move(ctx context.Context, to Point, steps int) error {
	if steps > maxMoveSteps {
		return fault.New(fault.Limit, "a move has at most %d steps. Use fewer.", maxMoveSteps)
	}
	from, steps := m.Position(), max(steps, 1)
	for step := 1; step <= steps; step++ {
		if err := mayTakeInput(ctx, m.page); err != nil {
			return err
		}
		part := float64(step) / float64(steps)
		if err := m.sendMove(Point{from.X + (to.X-from.X)*part, from.Y + (to.Y-from.Y)*part}).wait(ctx, m.page); err != nil {
			return err
		}
		if m.isHeld() {
			// A drag that this move began is announced apart from the move's own answer.
			if err := afterInput(m.page, m.page.Main().Flush(ctx)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Down holds a button where the mouse is, until Up.
func (m *Pointer) Down(ctx context.Context, press Press) error { return m.hold(ctx, press, true) }

// Up releases a button, and drops what is being dragged.
func (m *Pointer) Up(ctx context.Context, press Press) error { return m.hold(ctx, press, false) }

func (m *Pointer) hold(ctx context.Context, press Press, down bool) error {
	button, _, err := press.parse()
	if err = cmp.Or(err, mayTakeInput(ctx, m.page)); err != nil {
		return err
	}
	cdp.Start(m.page.Session(), input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: down})
	return m.sendButton(button, max(press.ClickCount, 1), down).wait(ctx, m.page)
}

// ReleaseAll lets go of the buttons that a script or a failed drag has left down, and drops nothing.
func (m *Pointer) ReleaseAll() {
	m.mu.Lock()
	held := m.buttons
	if m.dragged != nil {
		m.dragEvent("dragCancel")
		m.dragged, m.entered = nil, false
	}
	m.mu.Unlock()
	for button, bit := range buttonBits {
		if held&bit != 0 {
			cdp.Start(m.page.Session(), input.SetInterceptDrags, input.SetInterceptDragsParams{})
			m.sendButton(button, 0, false)
		}
	}
}

// Click moves to a point and clicks whatever is there. A lone move is answered only at the next frame,
// so all the events are sent at once: the press flushes it.
func (m *Pointer) Click(ctx context.Context, at Point, press Press) error {
	button, modifiers, err := press.parse()
	if err = cmp.Or(err, mayTakeInput(ctx, m.page)); err != nil {
		return err
	}
	keys := Keyboard(m.page)
	sent := append(keys.sendAll(modifiers, true), m.sendMove(at)...)
	for count := 1; count <= max(press.ClickCount, 1); count++ {
		sent = append(sent, m.sendButton(button, count, true)...)
		pause(ctx, press.Delay)
		sent = append(sent, m.sendButton(button, count, false)...)
	}
	return append(sent, keys.sendAll(modifiers, false)...).wait(ctx, m.page)
}

// Wheel turns the wheel where the mouse is.
func (m *Pointer) Wheel(ctx context.Context, delta Point) error {
	if err := mayTakeInput(ctx, m.page); err != nil {
		return err
	}
	// Chrome wants both deltas, and cdproto leaves out a zero.
	type wheelParams struct {
		Type      string  `json:"type"`
		X         float64 `json:"x"`
		Y         float64 `json:"y"`
		DeltaX    float64 `json:"deltaX"`
		DeltaY    float64 `json:"deltaY"`
		Modifiers int64   `json:"modifiers"`
	}
	at := m.Position()
	command := cdptypes.Command[wheelParams, cdp.Empty]{Method: input.DispatchMouseEvent.Method}
	params := wheelParams{"mouseWheel", at.X, at.Y, delta.X, delta.Y, Keyboard(m.page).held()}
	return batch{cdp.Start(m.page.Session(), command, params)}.wait(ctx, m.page)
}
