package playwright

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	cdptypes "github.com/chromedp/cdproto/cdp"

	"github.com/sitehand/sitehand/hostapi/act"
	"github.com/sitehand/sitehand/hostapi/locate"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

// Target is what a call is about: a page, and within it perhaps a frame, a handle, and a selector below either.
type Target struct {
	PageID   string           `json:"pageId"`
	Frame    cdptypes.FrameID `json:"frame"`
	Handle   int              `json:"handle"`
	Selector *string          `json:"selector"`
	// Strict makes a second match an error. Otherwise the first is meant.
	Strict bool `json:"strict"`
	// Timeout is in milliseconds, and 0 is none.
	Timeout float64 `json:"timeout"`
}

// Page is the id of the target's page.
func (t Target) Page() string { return t.PageID }

// oneOf refuses an option that is set to none of the words in allowed.
func oneOf(name, value, allowed string) error {
	if value == "" || slices.Contains(strings.Fields(allowed), value) {
		return nil
	}
	return fault.New(fault.InvalidArgument, "%s cannot be %q. Use one of: %s.", name, value, strings.ReplaceAll(allowed, " ", ", "))
}

func milliseconds(count float64) time.Duration {
	const year = 365 * 24 * time.Hour
	return time.Duration(min(count*float64(time.Millisecond), float64(year)))
}

// lastWords is how long before the script is killed a wait gives up, so that it can still say what it saw.
const lastWords = 800 * time.Millisecond

// bound runs work within the target's timeout. If that ends it, the error is a TIMEOUT with work's last words.
func (t Target) bound(ctx context.Context, work func(context.Context) error) error {
	limit := milliseconds(t.Timeout)
	summary := func() string { return fmt.Sprintf("Timeout %vms exceeded.", t.Timeout) }
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) > 2*lastWords && (limit <= 0 || limit > time.Until(deadline)-lastWords) {
		limit = time.Until(deadline) - lastWords
		summary = func() string {
			return "Timeout exceeded: the script has no time left. Raise timeoutMs if it needs more."
		}
	}
	if limit <= 0 {
		return work(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := work(ctx)
	if err == nil || !errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return err
	}
	message := summary()
	if t.Selector != nil {
		message += " Waited for " + *t.Selector + "."
	}
	if seen, ok := errors.AsType[*fault.Error](err); ok {
		message += " Last seen: " + strings.TrimPrefix(seen.Message, "the element was not ready in time: ")
	}
	return fault.New(fault.Timeout, "%s", message)
}

// retry repeats an attempt, within the timeout, for as long as its element is missing, replaced or not ready.
func (t *Tab) retry(ctx context.Context, target Target, attempt func(context.Context) error) error {
	return target.bound(ctx, func(ctx context.Context) error {
		// The attempt does its own finding, as it may want several elements, or none.
		finding := act.Target{Page: t.page, Find: func(ctx context.Context) (page.Element, error) { return page.Element{}, attempt(ctx) }}
		return act.Retry(ctx, finding, func(page.Element) error { return nil })
	})
}

// retryOn is retry for an attempt on the target's one element.
func (t *Tab) retryOn(ctx context.Context, target Target, attempt func(context.Context, page.Element) error) error {
	_, err := t.act(ctx, target, func(ctx context.Context, found act.Target) error {
		return act.Retry(ctx, found, func(element page.Element) error { return attempt(ctx, element) })
	})
	return err
}

func (t *Tab) frame(target Target) (*page.Frame, error) {
	if target.Frame == "" {
		return t.page.Main(), nil
	}
	if frame := t.page.Frame(target.Frame); frame != nil {
		return frame, nil
	}
	return nil, fault.New(fault.InvalidArgument, "Frame was detached. Find it again, or use frameLocator, which does that for you.")
}

var (
	errNoMatch  = fault.New(fault.ElementNotFound, "no element matches. Take a snapshot to see what the page has.")
	errDetached = fault.New(fault.InvalidArgument, "Element is not attached to the DOM. Use a locator, which finds it again.")
)

// scope says where the target's selector starts. For a handle, that is its element.
func (t *Tab) scope(ctx context.Context, target Target) (locate.Options, error) {
	frame, err := t.frame(target)
	options := locate.Options{Playwright: true, Frame: frame}
	if err != nil || target.Handle == 0 {
		return options, err
	}
	_, node, err := t.node(ctx, target.Handle)
	if err != nil {
		return options, err
	}
	if options.Root, err = frame.ElementOfNode(ctx, node); err == nil {
		err = options.Root.Call(ctx, "missingState", nil, "attached")
	}
	if fault.Is(err, fault.StaleRef) {
		err = errDetached
	}
	return options, err
}

func (t *Tab) node(ctx context.Context, id int) (*page.Frame, cdptypes.BackendNodeID, error) {
	handle, err := t.handles.Get(id)
	if err != nil {
		return nil, 0, err
	}
	node, err := handle.Node(ctx)
	if fault.Is(err, fault.StaleRef) {
		err = errDetached
	}
	return handle.Frame, node, err
}

// find makes one attempt to find the target's element.
func (t *Tab) find(ctx context.Context, target Target) (page.Element, error) {
	options, err := t.scope(ctx, target)
	if err != nil || target.Selector == nil {
		return options.Root, err
	}
	element, err := locate.One(ctx, t.page, *target.Selector, options)
	if fault.Is(err, fault.Ambiguous) && !target.Strict {
		element, err = locate.One(ctx, t.page, *target.Selector+" >> nth=0", options)
	}
	if fault.Is(err, fault.ElementNotFound) {
		err = errNoMatch
	}
	return element, err
}

// matches makes one attempt to find all that the selector matches, or just the one element.
func (t *Tab) matches(ctx context.Context, target Target, all bool) ([]page.Element, error) {
	if !all {
		element, err := t.find(ctx, target)
		return []page.Element{element}, err
	}
	options, err := t.scope(ctx, target)
	if err != nil {
		return nil, err
	}
	return locate.All(ctx, t.page, *cmp.Or(target.Selector, new("")), options)
}

func refsOf(elements []page.Element) []int {
	refs := make([]int, len(elements))
	for i, element := range elements {
		refs[i] = element.Ref
	}
	return refs
}
