package act

import (
	"context"
	"errors"
	"time"

	"github.com/sitehand/sitehand/hostapi/locate"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

// Settle waits until the main document has not changed for quiet, following the page if it navigates.
func Settle(ctx context.Context, p *page.Page, quiet time.Duration) error {
	limit := time.Minute
	if deadline, ok := ctx.Deadline(); ok {
		limit = time.Until(deadline)
	}
	for {
		var settled bool
		err := p.Main().Call(ctx, "whenDocumentQuiet", &settled, quiet.Milliseconds(), limit.Milliseconds())
		switch {
		case settled:
			return nil
		case err == nil, errors.Is(err, context.DeadlineExceeded):
			return fault.New(fault.Timeout, "the page kept changing, and was never quiet for %s. Wait for a selector instead.", quiet)
		case !errors.Is(err, page.ErrDocumentGone):
			return err
		}
	}
}

// FirstShown returns the first match that a user could see, and else the first match. It fails if there is none.
func FirstShown(ctx context.Context, p *page.Page, selector string) (element page.Element, shown bool, err error) {
	matches, err := locate.All(ctx, p, selector, locate.Options{})
	if err != nil {
		return element, false, err
	}
	if len(matches) == 0 {
		return element, false, fault.New(fault.ElementNotFound, "nothing matches %q.", selector)
	}
	byFrame := map[*page.Frame][]int{}
	for _, match := range matches {
		byFrame[match.Frame] = append(byFrame[match.Frame], match.Ref)
	}
	for _, match := range matches {
		refs := byFrame[match.Frame]
		delete(byFrame, match.Frame)
		if refs == nil {
			continue
		}
		element.Frame = match.Frame
		if err := match.Frame.Call(ctx, "firstShownRef", &element.Ref, refs); err != nil || element.Ref > 0 {
			return element, err == nil, err
		}
	}
	return matches[0], false, nil
}

// AwaitShown waits until a match of the selector can be seen, or if not wanted, until none can.
func AwaitShown(ctx context.Context, p *page.Page, selector string, wanted bool) error {
	seen := "the page did not answer"
	for {
		_, shown, err := FirstShown(ctx, p, selector)
		missing := fault.Is(err, fault.ElementNotFound) || fault.Is(err, fault.StaleRef) && !errors.Is(err, page.ErrDocumentGone)
		switch {
		case err == nil && shown == wanted, missing && !wanted:
			return nil
		case missing && fault.Is(err, fault.StaleRef):
			return err
		case missing:
			seen = "nothing matches it"
		case err == nil && wanted:
			seen = "it is there, but not visible"
		case err == nil:
			seen = "it is still visible"
		case !errors.Is(err, page.ErrDocumentGone) && ctx.Err() == nil:
			return err
		}
		if AwaitChange(ctx, p) != nil {
			return fault.New(fault.Timeout, "the wait for %q ran out: %s. Take a snapshot, or give a larger timeoutMs.", selector, seen)
		}
	}
}
