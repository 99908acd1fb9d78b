package playwright

import (
	"context"

	"github.com/sitehand/sitehand/hostapi/act"
	"github.com/sitehand/sitehand/hostapi/page"
)

// ActionArgs are the options that actions on an element share. The facade lets each use only those that it declares.
type ActionArgs struct {
	Target
	PressArgs
	Modifiers   []string   `json:"modifiers"`
	Position    *act.Point `json:"position"`
	Force       bool       `json:"force"`
	Trial       bool       `json:"trial"`
	Steps       int        `json:"steps"`
	NoWaitAfter bool       `json:"noWaitAfter"`
}

func (a ActionArgs) options() act.Options {
	press := a.press()
	press.Modifiers = a.Modifiers
	return act.Options{Press: press, Position: a.Position, Force: a.Force, Trial: a.Trial, Steps: a.Steps, Playwright: true}
}

func (t *Tab) actTarget(target Target) act.Target {
	return act.Target{Page: t.page, Find: func(ctx context.Context) (page.Element, error) { return t.find(ctx, target) }}
}

// act runs an action on the target's element within the timeout.
func (t *Tab) act(ctx context.Context, target Target, action func(context.Context, act.Target) error) (Result, error) {
	return Result{}, target.bound(ctx, func(ctx context.Context) error { return action(ctx, t.actTarget(target)) })
}

// actAndCommit is act for the actions that also wait for a navigation that they begin.
func (t *Tab) actAndCommit(ctx context.Context, args ActionArgs, action func(context.Context, act.Target) error) (Result, error) {
	if args.NoWaitAfter {
		return t.act(ctx, args.Target, action)
	}
	return t.act(ctx, args.Target, func(ctx context.Context, target act.Target) error {
		return act.WatchCommit(ctx, t.page, func() error { return action(ctx, target) })
	})
}

// Click clicks an element once it is visible, still, enabled and uncovered.
func (t *Tab) Click(ctx context.Context, args ActionArgs) (Result, error) {
	return t.actAndCommit(ctx, args, func(ctx context.Context, target act.Target) error {
		_, err := act.Click(ctx, target, args.options())
		return err
	})
}

// Hover moves the mouse onto an element.
func (t *Tab) Hover(ctx context.Context, args ActionArgs) (Result, error) {
	return t.act(ctx, args.Target, func(ctx context.Context, target act.Target) error {
		_, err := act.Hover(ctx, target, args.options())
		return err
	})
}

// CheckArgs are the state that a checkbox or radio button is to have.
type CheckArgs struct {
	ActionArgs
	Checked bool `json:"checked"`
}

// SetChecked clicks the element if its state is another.
func (t *Tab) SetChecked(ctx context.Context, args CheckArgs) (Result, error) {
	return t.act(ctx, args.Target, func(ctx context.Context, target act.Target) error {
		return act.Check(ctx, target, args.Checked, args.options())
	})
}

// TextArgs are text to enter, or a key to press.
type TextArgs struct {
	ActionArgs
	Text string `json:"text"`
}

// Fill replaces a field's content.
func (t *Tab) Fill(ctx context.Context, args TextArgs) (Result, error) {
	return t.act(ctx, args.Target, func(ctx context.Context, target act.Target) error {
		_, err := act.Fill(ctx, target, args.Text, t.Redactor, args.options())
		return err
	})
}

// Type focuses an element, and presses a key for each character.
func (t *Tab) Type(ctx context.Context, args TextArgs) (Result, error) {
	return t.keyIn(ctx, args, "type")
}

// Press focuses an element, and presses a key or a chord.
func (t *Tab) Press(ctx context.Context, args TextArgs) (Result, error) {
	return t.keyIn(ctx, args, "press")
}

func (t *Tab) keyIn(ctx context.Context, args TextArgs, action string) (Result, error) {
	return t.actAndCommit(ctx, args.ActionArgs, func(ctx context.Context, target act.Target) error {
		if err := act.Focus(ctx, target); err != nil {
			return err
		}
		_, err := t.Keyboard(ctx, KeyboardArgs{Action: action, Text: args.Text, Delay: args.Delay})
		return err
	})
}

// Focus gives an element the keyboard.
func (t *Tab) Focus(ctx context.Context, target Target) (Result, error) {
	return t.callOn(ctx, target, "focusElement")
}

// Blur takes the keyboard from an element.
func (t *Tab) Blur(ctx context.Context, target Target) (Result, error) {
	return t.callOn(ctx, target, "blurElement")
}

// SelectText selects all of an element's text.
func (t *Tab) SelectText(ctx context.Context, args ActionArgs) (Result, error) {
	return t.callOn(ctx, args.Target, "selectTextOf", args.Force)
}

func (t *Tab) callOn(ctx context.Context, target Target, function string, args ...any) (Result, error) {
	return Result{}, t.retryOn(ctx, target, func(ctx context.Context, element page.Element) error {
		return callWhenReady(ctx, element, function, args...)
	})
}

// callWhenReady runs a page function that answers with what it waits for, or with nothing once it is done.
func callWhenReady(ctx context.Context, element page.Element, function string, args ...any) error {
	var answer any
	err := element.Call(ctx, function, &answer, args...)
	if reason, waits := answer.(string); waits {
		return act.NotYet(reason)
	}
	return err
}

// ScrollIntoViewIfNeeded scrolls until an element shows.
func (t *Tab) ScrollIntoViewIfNeeded(ctx context.Context, target Target) (Result, error) {
	return t.act(ctx, target, func(ctx context.Context, target act.Target) error {
		_, err := act.Reveal(ctx, target)
		return err
	})
}

// SelectArgs are the options of a select to choose.
type SelectArgs struct {
	ActionArgs
	Choices []act.Choice `json:"choices"`
}

// SelectOption chooses options, and gives their values.
func (t *Tab) SelectOption(ctx context.Context, args SelectArgs) (Result, error) {
	var values []string
	_, err := t.act(ctx, args.Target, func(ctx context.Context, target act.Target) (err error) {
		values, err = act.Select(ctx, target, args.Choices, args.options())
		return err
	})
	return Result{Value: values}, err
}

// FilesArgs are files for an input: each a path in the workspace, or a name and bytes.
type FilesArgs struct {
	Target
	Files []struct {
		Path     string `json:"path"`
		Name     string `json:"name"`
		MimeType string `json:"mimeType"`
		Buffer   []byte `json:"buffer"`
	} `json:"files"`
	// Chooser says that the target is a file chooser's input, which need not be in the document.
	Chooser *struct {
		Multiple bool `json:"multiple"`
	} `json:"chooser"`
}

// SetInputFiles gives files to a file input.
func (t *Tab) SetInputFiles(ctx context.Context, args FilesArgs) (_ Result, err error) {
	if err := act.CheckFileCount(len(args.Files)); err != nil {
		return Result{}, err
	}
	files := make([]act.File, len(args.Files))
	for i, file := range args.Files {
		files[i] = act.File{Name: file.Name, MIMEType: file.MimeType, Data: file.Buffer}
		if file.Name != "" {
			continue
		}
		if files[i].Path, _, err = t.Workspace.FindFile(file.Path); err != nil {
			return Result{}, err
		}
	}
	return t.act(ctx, args.Target, func(ctx context.Context, target act.Target) (err error) {
		if args.Chooser == nil {
			return act.Upload(ctx, target, files, act.Options{Playwright: true})
		}
		chooser := page.FileChooser{Multiple: args.Chooser.Multiple}
		if chooser.Frame, chooser.Node, err = t.node(ctx, args.Handle); err != nil {
			return err
		}
		return act.Choose(ctx, chooser, files)
	})
}

// DragArgs say where an element is to be dropped.
type DragArgs struct {
	ActionArgs
	To             Target     `json:"to"`
	SourcePosition *act.Point `json:"sourcePosition"`
	TargetPosition *act.Point `json:"targetPosition"`
}

// Drag presses on one element and releases on another.
func (t *Tab) Drag(ctx context.Context, args DragArgs) (Result, error) {
	from, to := args.options(), args.options()
	from.Position, from.Steps, to.Position = args.SourcePosition, 0, args.TargetPosition
	return t.act(ctx, args.Target, func(ctx context.Context, source act.Target) error {
		_, err := act.Drag(ctx, source, t.actTarget(args.To), from, to)
		return err
	})
}
