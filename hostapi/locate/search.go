package locate

import (
	"context"
	"slices"

	cdptypes "github.com/chromedp/cdproto/cdp"

	"github.com/sitehand/sitehand/hostapi/locate/selector"
	"github.com/sitehand/sitehand/hostapi/page"
)

// want is how much a search reports of its matches.
type want string

const (
	wantOne   want = "one"
	wantAll   want = "all"
	wantCount want = "count"
)

type match struct {
	Ref     int    `json:"ref"`
	Visible bool   `json:"visible"`
	Label   string `json:"label"`
	element page.Element
}

// matches counts every match. With wantOne it lists only the first few of each document, visible ones first.
type matches struct {
	count, visible int
	matches        []match
	// incomplete says that the search met a frame or a possible shadow host that the page scripts do not know.
	incomplete bool
}

func (m *matches) add(other matches) {
	m.count += other.count
	m.visible += other.visible
	m.matches = append(m.matches, other.matches...)
	m.incomplete = m.incomplete || other.incomplete
}

// request and answer are those of locateElements in scripts/page/selectors/locate.js.
type request struct {
	Segments   []selector.Segment `json:"segments"`
	Want       want               `json:"want"`
	Root       int                `json:"root,omitzero"`
	Playwright bool               `json:"playwright,omitzero"`
	Deep       bool               `json:"deep,omitzero"`
	Merged     bool               `json:"merged,omitzero"`
}

type answer struct {
	Count        int     `json:"count"`
	VisibleCount int     `json:"visibleCount"`
	Matches      []match `json:"matches"`
	Frames       []struct {
		ID      cdptypes.FrameID `json:"frameId"`
		Segment int              `json:"segment"`
	} `json:"frames"`
	NeedsPreparing   bool `json:"needsPreparing"`
	FrameIsAmbiguous bool `json:"frameIsAmbiguous"`
}

type search struct {
	source     string
	segments   []selector.Segment
	want       want
	playwright bool
}

// run looks where the selector says, and only if that finds nothing in every shadow root and frame.
func (s search) run(ctx context.Context, start page.Element) (matches, error) {
	first := request{Segments: s.segments, Want: s.want, Root: start.Ref, Playwright: s.playwright}
	found, err := s.ask(ctx, start.Frame, first)
	if err != nil || !found.incomplete && (found.count > 0 || s.playwright) {
		return found, err
	}
	reach, err := Prepare(ctx, start.Frame)
	if err != nil {
		return found, err
	}
	if found.incomplete {
		if found, err = s.ask(ctx, start.Frame, first); err != nil || found.count > 0 || s.playwright {
			return found, err
		}
	}
	others := reach.Frames[1:]
	if start.Ref != 0 {
		others = nil
	}
	first.Deep, first.Merged = true, len(others) > 0
	if found, err = s.ask(ctx, start.Frame, first); err != nil {
		return found, err
	}
	for _, frame := range others {
		// A frame that has gone or stuck since it answered has nothing to find.
		patient, cancel := context.WithTimeout(ctx, framePatience)
		if more, err := s.ask(patient, frame, first); err == nil {
			found.add(more)
		}
		cancel()
	}
	return found, context.Cause(ctx)
}

// ask searches one document, and then the frames that the selector enters from there.
func (s search) ask(ctx context.Context, frame *page.Frame, asked request) (matches, error) {
	if len(asked.Segments) > 1 {
		if err := frame.LinkChildren(ctx); err != nil {
			return matches{}, err
		}
	}
	call := frame.CallMinting
	if asked.Want == wantCount && !slices.ContainsFunc(asked.Segments, func(s selector.Segment) bool { return s.FrameOnly }) {
		call = frame.Call
	}
	var got answer
	if err := call(ctx, "locateElements", &got, asked); err != nil {
		return matches{}, err
	}
	for i := range got.Matches {
		got.Matches[i].element = page.Element{Frame: frame, Ref: got.Matches[i].Ref}
	}
	found := matches{count: got.Count, visible: got.VisibleCount, matches: got.Matches, incomplete: got.NeedsPreparing}
	if got.FrameIsAmbiguous {
		return matches{}, ambiguity(s.source, found, s.playwright)
	}
	for _, entered := range got.Frames {
		child := frame.Page().Frame(entered.ID)
		if child == nil {
			found.incomplete = true
			continue
		}
		inner := asked
		inner.Segments, inner.Root = asked.Segments[entered.Segment:], 0
		inner.Merged = asked.Merged || got.Count > 0 || len(got.Frames) > 1
		more, err := s.ask(ctx, child, inner)
		if err != nil {
			return matches{}, err
		}
		found.add(more)
	}
	return found, nil
}
