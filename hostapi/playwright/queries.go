package playwright

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	cdptypes "github.com/chromedp/cdproto/cdp"

	"github.com/sitehand/sitehand/hostapi/act"
	"github.com/sitehand/sitehand/hostapi/evaluate"
	"github.com/sitehand/sitehand/hostapi/locate"
	"github.com/sitehand/sitehand/hostapi/page"
)

// Count is how many elements match now.
func (t *Tab) Count(ctx context.Context, target Target) (count int, err error) {
	err = t.retry(ctx, target, func(ctx context.Context) error {
		options, err := t.scope(ctx, target)
		if err == nil {
			count, err = locate.Count(ctx, t.page, *cmp.Or(target.Selector, new("")), options)
		}
		return err
	})
	return count, err
}

// Query gives a handle to the element, if one matches now.
func (t *Tab) Query(ctx context.Context, target Target) (result Result, err error) {
	err = t.retry(ctx, target, func(ctx context.Context) error {
		element, err := t.find(ctx, target)
		if err == nil {
			result.Handle, err = t.keep(ctx, element)
		}
		if errors.Is(err, errNoMatch) {
			return nil
		}
		return err
	})
	return result, err
}

// QueryAll gives handles to all that match now.
func (t *Tab) QueryAll(ctx context.Context, target Target) ([]*evaluate.Described, error) {
	var handles []*evaluate.Handle
	err := t.retry(ctx, target, func(ctx context.Context) error {
		elements, err := t.matches(ctx, target, true)
		if err == nil {
			handles, err = t.handles.Elements(ctx, elements...)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return t.handles.KeepAll(handles)
}

// ReadArgs name a property for readElement in scripts/page/playwright/read.js.
type ReadArgs struct {
	Target
	Property  string `json:"property"`
	Attribute string `json:"attribute"`
}

// Read waits for an element, and gives one of its properties. A handle's element need not be in the document.
func (t *Tab) Read(ctx context.Context, args ReadArgs) (Result, error) {
	var read struct {
		Value  json.RawMessage `json:"value"`
		Secret string          `json:"secret"`
	}
	err := t.retry(ctx, args.Target, func(ctx context.Context) error {
		if args.Selector != nil {
			element, err := t.find(ctx, args.Target)
			if err != nil {
				return err
			}
			return element.Call(ctx, "readElement", &read, args.Property, args.Attribute)
		}
		frame, node, err := t.node(ctx, args.Handle)
		if err != nil {
			return err
		}
		return frame.CallWithNodes(ctx, "readHeldNode", []cdptypes.BackendNodeID{node}, &read, args.Property, args.Attribute)
	})
	if read.Secret != "" {
		t.Redactor.LearnPassword(read.Secret)
	}
	return Result{Value: read.Value}, err
}

// ReadAll gives a property of each element that matches now.
func (t *Tab) ReadAll(ctx context.Context, args ReadArgs) (values []string, err error) {
	err = t.retry(ctx, args.Target, func(ctx context.Context) error {
		elements, err := t.matches(ctx, args.Target, true)
		if err != nil || len(elements) == 0 {
			return err
		}
		return elements[0].Frame.Call(ctx, "readElements", &values, refsOf(elements), args.Property)
	})
	return values, err
}

// StateArgs name a state of an element.
type StateArgs struct {
	Target
	State string `json:"state"`
	// AsHandle asks for the element that was waited for.
	AsHandle bool `json:"asHandle"`
}

// inState makes one attempt. It fails with ELEMENT_NOT_FOUND or act.NotYet while the state is another.
// The element is zero where the state holds because there is none.
func (t *Tab) inState(ctx context.Context, args StateArgs) (page.Element, error) {
	element, err := t.find(ctx, args.Target)
	if absent := errors.Is(err, errNoMatch) || errors.Is(err, errDetached); absent && (args.State == "hidden" || args.State == "detached") {
		return page.Element{}, nil
	}
	if err != nil || args.State == "attached" {
		return element, err
	}
	return element, callWhenReady(ctx, element, "missingState", args.State)
}

// IsInState says whether the element is visible, or hidden, without waiting for that.
func (t *Tab) IsInState(ctx context.Context, args StateArgs) (result Result, err error) {
	args.Timeout = 0
	err = t.retry(ctx, args.Target, func(ctx context.Context) error {
		_, err := t.inState(ctx, args)
		if _, other := errors.AsType[act.NotYet](err); err == nil || other || errors.Is(err, errNoMatch) || errors.Is(err, errDetached) {
			result.Value = err == nil
			return nil
		}
		return err
	})
	return result, err
}

// WaitFor waits until the element is in a state, which is visible unless another is named.
func (t *Tab) WaitFor(ctx context.Context, args StateArgs) (result Result, err error) {
	args.State = cmp.Or(args.State, "visible")
	states := "attached detached visible hidden"
	if args.Selector == nil {
		states = "visible hidden stable enabled disabled editable"
	}
	if err := oneOf("state", args.State, states); err != nil {
		return result, err
	}
	err = t.retry(ctx, args.Target, func(ctx context.Context) error {
		element, err := t.inState(ctx, args)
		if err == nil && args.AsHandle && (args.State == "attached" || args.State == "visible") {
			result.Handle, err = t.keep(ctx, element)
		}
		return err
	})
	return result, err
}
