package playwright

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/sitehand/sitehand/hostapi/evaluate"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

// ScriptArgs are a script, and where it is to run.
type ScriptArgs struct {
	Target
	evaluate.Script
}

// EvaluateArgs say what a script is given, and what comes back.
type EvaluateArgs struct {
	ScriptArgs
	AsHandle bool `json:"asHandle"`
	// All gives the script every match of the selector, and Wait has it wait for the one.
	All  bool `json:"all"`
	Wait bool `json:"wait"`
}

// Evaluate runs a script once. The timeout covers finding its element, and not the script itself.
func (t *Tab) Evaluate(ctx context.Context, args EvaluateArgs) (Result, error) {
	frame, subject, err := t.subject(ctx, args)
	if err != nil {
		return Result{}, err
	}
	if !args.AsHandle {
		value, err := t.handles.Value(ctx, frame, args.Script, subject)
		return Result{Value: value}, err
	}
	handle, err := t.handles.Handle(ctx, frame, args.Script, subject)
	if err != nil {
		return Result{}, err
	}
	described, err := t.handles.Keep(handle)
	return Result{Handle: described}, err
}

func (t *Tab) subject(ctx context.Context, args EvaluateArgs) (frame *page.Frame, subject evaluate.Subject, err error) {
	if frame, err = t.frame(args.Target); err != nil || args.Selector == nil && args.Handle == 0 {
		return frame, subject, err
	}
	if args.Selector == nil {
		handle, err := t.handles.Get(args.Handle)
		return frame, evaluate.One(handle), err
	}
	var handles []*evaluate.Handle
	var missing error
	err = t.retry(ctx, args.Target, func(ctx context.Context) error {
		elements, err := t.matches(ctx, args.Target, args.All)
		if !args.Wait && fault.Is(err, fault.ElementNotFound) {
			missing = err
			return nil
		}
		if err == nil {
			handles, err = t.handles.Elements(ctx, elements...)
		}
		return err
	})
	if err = cmp.Or(err, missing); err != nil {
		return nil, subject, err
	}
	if len(handles) > 0 {
		frame = handles[0].Frame
	}
	if args.All {
		return frame, evaluate.All(handles), nil
	}
	return frame, evaluate.One(handles[0]), nil
}

// DispatchEvent sends an untrusted event to an element.
func (t *Tab) DispatchEvent(ctx context.Context, args ScriptArgs) (Result, error) {
	args.Script = args.Dispatching()
	_, err := t.Evaluate(ctx, EvaluateArgs{ScriptArgs: args, Wait: true})
	return Result{}, err
}

// PollArgs are a script to run until its result is truthy.
type PollArgs struct {
	ScriptArgs
	// Interval is in milliseconds. Without one it is about a frame.
	Interval float64 `json:"interval"`
}

// WaitForFunction polls from here, so that it goes on in the next document and in a tab that draws no frames.
func (t *Tab) WaitForFunction(ctx context.Context, args PollArgs) (described *evaluate.Described, err error) {
	const frameMs = 16
	err = args.bound(ctx, func(ctx context.Context) error {
		for last := "has not returned"; ; {
			frame, err := t.frame(args.Target)
			if err != nil {
				return err
			}
			handle, err := t.handles.Handle(ctx, frame, args.Script, evaluate.Subject{})
			switch {
			case err == nil && handle.Truthy():
				described, err = t.handles.Keep(handle)
				return err
			case err == nil:
				last = "last returned " + handle.String()
			case ctx.Err() == nil && (!errors.Is(err, evaluate.ErrContextDestroyed) || len(args.Handles) > 0):
				return err
			}
			select {
			case <-time.After(milliseconds(cmp.Or(args.Interval, frameMs))):
			case <-ctx.Done():
				return fault.New(fault.Timeout, "The function %s.", last)
			}
		}
	})
	return described, err
}

// Dispose lets go of a handle.
func (t *Tab) Dispose(_ context.Context, target Target) (Result, error) {
	t.handles.Dispose(target.Handle)
	return Result{}, nil
}

func (t *Tab) keep(ctx context.Context, element page.Element) (*evaluate.Described, error) {
	handles, err := t.handles.Elements(ctx, element)
	if err != nil {
		return nil, err
	}
	return t.handles.Keep(handles[0])
}
