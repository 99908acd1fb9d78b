// Package locate finds the elements that a ref or selector names. Each call is one attempt, and never waits for them.
package locate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/hostapi/locate/selector"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

// Options say where and by which rules to look. The zero value is the tools' rules, from the main frame.
type Options struct {
	// Playwright has CSS always enter open shadow roots, never looks in other frames or closed roots unless told to,
	// and makes any second match a strict mode violation.
	Playwright bool
	// Frame is where to start, if not the main frame.
	Frame *page.Frame
	// Root, if set, is the element to look under. It takes the place of Frame.
	Root page.Element
}

// One returns the element that is meant. By the tools' rules that is the only match, or the only visible one.
// It fails with ELEMENT_NOT_FOUND, AMBIGUOUS, STALE_REF or INVALID_ARGUMENT.
func One(ctx context.Context, p *page.Page, source string, options Options) (page.Element, error) {
	found, err := find(ctx, p, source, options, wantOne)
	switch {
	case err != nil:
		return page.Element{}, err
	case found.count == 0:
		return page.Element{}, fault.New(fault.ElementNotFound, "nothing matches %s. Take a snapshot and use one of its refs.", source)
	case found.count == 1:
		return found.matches[0].element, nil
	}
	slices.SortStableFunc(found.matches, visibleFirst)
	if found.visible == 1 && !options.Playwright {
		return found.matches[0].element, nil
	}
	return page.Element{}, ambiguity(source, found, options.Playwright)
}

// All returns every match, visible or not, in each frame's order.
func All(ctx context.Context, p *page.Page, source string, options Options) ([]page.Element, error) {
	found, err := find(ctx, p, source, options, wantAll)
	elements := make([]page.Element, len(found.matches))
	for i, match := range found.matches {
		elements[i] = match.element
	}
	return elements, err
}

// Count is the length of All, without giving any element a ref.
func Count(ctx context.Context, p *page.Page, source string, options Options) (int, error) {
	found, err := find(ctx, p, source, options, wantCount)
	return found.count, err
}

// Again repeats a read whose document is replaced under it, twice at most.
func Again[T any](read func() (T, error)) (result T, err error) {
	for range 3 {
		if result, err = read(); !errors.Is(err, page.ErrDocumentGone) {
			break
		}
	}
	return result, err
}

func find(ctx context.Context, p *page.Page, source string, options Options, want want) (found matches, err error) {
	parsed, err := selector.Parse(source)
	if err != nil {
		return found, err
	}
	if parsed.Ref != "" {
		if options.Root, err = p.Element(parsed.Ref); err == nil && parsed.IsRef() && want == wantOne {
			return matches{count: 1, matches: []match{{element: options.Root}}}, nil
		}
	}
	if err == nil {
		s := search{source: source, segments: parsed.Segments, want: want, playwright: options.Playwright}
		found, err = Again(func() (matches, error) { return s.run(ctx, options.start(p)) })
	}
	if parsed.Ref != "" && want != wantOne && fault.Is(err, fault.StaleRef) {
		return matches{}, nil
	}
	return found, err
}

// start is the element to look under. Its Ref is 0 for a whole document.
func (o Options) start(p *page.Page) page.Element {
	switch {
	case o.Root.Frame != nil:
		return o.Root
	case o.Frame != nil:
		return page.Element{Frame: o.Frame}
	}
	return page.Element{Frame: p.Main()}
}

func visibleFirst(a, b match) int {
	switch {
	case a.Visible == b.Visible:
		return 0
	case a.Visible:
		return -1
	}
	return 1
}

const maxListed = 10

func ambiguity(source string, found matches, playwright bool) error {
	var list strings.Builder
	total, listed := found.count, found.matches
	if found.visible > 1 && !playwright {
		total, listed = found.visible, listed[:min(len(listed), found.visible)]
	}
	listed = listed[:min(len(listed), maxListed)]
	for _, match := range listed {
		fmt.Fprintf(&list, "\n- %s [ref=%s]", match.Label, match.element)
		if !match.Visible {
			list.WriteString(" [hidden]")
		}
	}
	if total > len(listed) {
		fmt.Fprintf(&list, "\n… and %d more", total-len(listed))
	}
	if playwright {
		return fault.New(fault.Ambiguous,
			"strict mode violation: %s resolved to %d elements. Narrow the locator, or add first() or nth().%s", source, total, list.String())
	}
	return fault.New(fault.Ambiguous, "%s matches %d elements. Use the ref of the one you mean.%s", source, total, list.String())
}
