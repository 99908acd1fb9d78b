package act

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
)

// Keys is a page's keyboard. It remembers which keys are down.
type Keys struct {
	page *page.Page

	mu        sync.Mutex
	down      map[string]key
	modifiers int64
}

// Keyboard returns the page's keyboard.
func Keyboard(p *page.Page) *Keys {
	return page.State(p, func() *Keys { return &Keys{page: p, down: map[string]key{}} })
}

func (k *Keys) held() int64 {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.modifiers
}

func (k *Keys) send(pressed key, down bool) cdp.Pending[cdp.Empty] {
	k.mu.Lock()
	defer k.mu.Unlock()
	_, repeat := k.down[pressed.code]
	params := input.DispatchKeyEventParams{
		Type: "keyUp", Key: pressed.key, Code: pressed.code, WindowsVirtualKeyCode: pressed.keyCode, Location: pressed.location,
	}
	if k.modifiers&shift != 0 && pressed.shifted != "" {
		params.Key, pressed.text = pressed.shifted, pressed.shifted
	}
	if down {
		k.down[pressed.code] = pressed
		k.modifiers |= pressed.modifier
		params.Type, params.AutoRepeat, params.Commands = "rawKeyDown", &repeat, editingCommands(pressed, k.modifiers)
		if pressed.text != "" && k.modifiers&^shift == 0 {
			params.Type, params.Text, params.UnmodifiedText = "keyDown", pressed.text, pressed.text
		}
	} else {
		delete(k.down, pressed.code)
		k.modifiers &^= pressed.modifier
	}
	if pressed.location == 3 {
		params.Location, params.IsKeypad = 0, new(true)
	}
	params.Modifiers = k.modifiers
	return cdp.Start(k.page.Session(), input.DispatchKeyEvent, params)
}

func (k *Keys) sendAll(keys []key, down bool) (sent batch) {
	if !down {
		keys = slices.Clone(keys)
		slices.Reverse(keys)
	}
	for _, each := range keys {
		sent = append(sent, k.send(each, down))
	}
	return sent
}

// Down holds a key until Up.
func (k *Keys) Down(ctx context.Context, name string) error { return k.move(ctx, name, true) }

// Up releases a key.
func (k *Keys) Up(ctx context.Context, name string) error { return k.move(ctx, name, false) }

func (k *Keys) move(ctx context.Context, name string, down bool) error {
	pressed, err := lookUpKey(name)
	if err == nil {
		err = mayTakeInput(ctx, k.page)
	}
	if err != nil {
		return err
	}
	return batch{k.send(pressed, down)}.wait(ctx, k.page)
}

// ReleaseAll lets go of the keys that a script has left down.
func (k *Keys) ReleaseAll() {
	k.mu.Lock()
	held := slices.Collect(maps.Values(k.down))
	k.mu.Unlock()
	k.sendAll(held, false)
}

// Stroke is one press of a key or chord.
type Stroke struct {
	Chord string
	// Code is the physical code of the chord's last key, if that is another, as on a keyboard of another layout.
	Code string
	// Delay is how long the keys stay down.
	Delay time.Duration
}

// Press presses keys on the focused element, and lets the page finish with them.
func (k *Keys) Press(ctx context.Context, stroke Stroke) error {
	keys, err := parseChord(stroke.Chord)
	if err != nil {
		return err
	}
	if stroke.Code != "" && stroke.Code != stroke.Chord {
		keys[len(keys)-1].code = stroke.Code
	}
	if err := k.press(ctx, keys, stroke.Delay); err != nil {
		return err
	}
	// Unlike a click's, this call cannot go ahead: keys overtake it, and no guard is there yet to have seen them.
	return Finish(ctx, k.page)
}

func (k *Keys) press(ctx context.Context, keys []key, delay time.Duration) error {
	if err := mayTakeInput(ctx, k.page); err != nil {
		return err
	}
	sent := k.sendAll(keys, true)
	pause(ctx, delay)
	return append(sent, k.sendAll(keys, false)...).wait(ctx, k.page)
}

// Type presses a key for each character. One that no key types is inserted as text.
func (k *Keys) Type(ctx context.Context, text string, delay time.Duration) error {
	for _, character := range text {
		var err error
		if pressed, ok := layout()[string(character)]; ok {
			err = k.press(ctx, []key{pressed}, delay)
		} else {
			pause(ctx, delay)
			err = k.InsertText(ctx, string(character))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// InsertText enters text as an input method does: one trusted edit, and no key events.
func (k *Keys) InsertText(ctx context.Context, text string) error {
	if err := mayTakeInput(ctx, k.page); err != nil {
		return err
	}
	return batch{cdp.Start(k.page.Session(), input.InsertText, input.InsertTextParams{Text: text})}.wait(ctx, k.page)
}

// pause is a delay that the caller has asked for.
func pause(ctx context.Context, delay time.Duration) {
	if delay > 0 {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
		}
	}
}
