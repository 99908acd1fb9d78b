package overlay

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sitehand/sitehand/hostapi/capture"
	"github.com/sitehand/sitehand/hostapi/locate"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/see"
	"github.com/sitehand/sitehand/internal/fault"
)

const (
	keptPicks        = 20
	maxPickTextChars = 160
	// stopPatience is how long a frame gets to take the picker down. One that is stuck does so at the timeout.
	stopPatience = time.Second
)

// Pick is an element that the user has pointed at. Its strings are redacted.
type Pick struct {
	Selector string  `json:"selector"`
	XPath    string  `json:"xpath"`
	Ref      string  `json:"ref"`
	Tag      string  `json:"tag"`
	Text     string  `json:"text"`
	Note     string  `json:"note"`
	Rect     see.Box `json:"rect"`
	URL      string  `json:"url"`
	// At is in milliseconds since the epoch.
	At int64 `json:"at"`
}

// pickLog holds a page's picks, and the way to end the round that is under way.
type pickLog struct {
	mu       sync.Mutex
	picks    []Pick
	endRound context.CancelCauseFunc
}

func pickLogOf(p *page.Page) *pickLog { return page.State(p, func() *pickLog { return &pickLog{} }) }

// Picks returns the page's last picks, oldest first.
func Picks(p *page.Page) []Pick {
	log := pickLogOf(p)
	log.mu.Lock()
	defer log.mu.Unlock()
	return slices.Clone(log.picks)
}

var lastRound atomic.Int64

// round is one wait for the user.
type round struct {
	source   capture.Source
	number   int64
	deadline time.Time
	events   chan pickerEvent
}

// pickerEvent is a PickerEvent of scripts/page/overlay/picker.js.
type pickerEvent struct {
	Kind  string `json:"kind"`
	Note  string `json:"note"`
	frame *page.Frame
}

// AwaitPick arms the picker in every frame, also after a navigation, and waits for the user to save a pick.
// It needs no turn on the page. A later wait on the same page ends this one.
func AwaitPick(ctx context.Context, source capture.Source, timeout time.Duration) (Pick, error) {
	p, log := source.Page, pickLogOf(source.Page)
	usageOf(p).drawn.Store(true)
	source.Runner.Warm()
	ctx, end := context.WithCancelCause(ctx)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout,
		fault.New(fault.Timeout, "the user picked nothing in %v. Tell them to click an element in the tab, and wait again.", timeout))
	defer cancel()
	log.mu.Lock()
	if log.endRound != nil {
		log.endRound(fault.New(fault.Denied, "a newer pick has begun on this page. Use that one's result."))
	}
	log.endRound = end
	log.mu.Unlock()

	r := round{source, lastRound.Add(1), time.Now().Add(timeout + stopPatience), make(chan pickerEvent)}
	defer r.stop(context.WithoutCancel(ctx))
	// The watchers end first, so that none arms a picker that has been taken down.
	defer end(nil)
	defer p.Listen(func(event page.Event) {
		if loaded, ok := event.(page.Lifecycle); ok && loaded.Stage == page.DOMContentLoaded {
			go r.watch(ctx, loaded.Frame)
		}
	})()
	// The user may click a frame at any moment, and only the picker inside it keeps that from the page.
	for _, frame := range p.Frames() {
		go r.watch(ctx, frame)
	}
	pick, err := r.await(ctx)
	if err == nil {
		log.mu.Lock()
		log.picks = append(log.picks[max(0, len(log.picks)+1-keptPicks):], pick)
		log.mu.Unlock()
	}
	return pick, err
}

// watch passes on what the user does in a frame's present document.
func (r round) watch(ctx context.Context, frame *page.Frame) {
	// Without its closed shadow roots the picker still works, and outlines their hosts.
	go func() { _, _ = locate.StartRootSearch([]*page.Frame{frame}).Finish(ctx) }()
	for {
		event := pickerEvent{frame: frame}
		if frame.Call(ctx, "nextPickerEvent", &event, r.number, time.Until(r.deadline).Milliseconds()) != nil || event.Kind == "stopped" {
			return
		}
		select {
		case r.events <- event:
		case <-ctx.Done():
			return
		}
	}
}

func (r round) await(ctx context.Context) (Pick, error) {
	ctx, done := r.source.Page.Guard(ctx)
	defer done()
	pick, err := Pick{}, page.ErrDocumentGone
	for {
		select {
		case <-ctx.Done():
			return Pick{}, context.Cause(ctx)
		case event := <-r.events:
			switch event.Kind {
			case "clicked":
				// It is read now, as it may be gone by the time the note is written.
				pick, err = r.readClicked(ctx, event.frame)
			case "saved":
				pick.Note, pick.At = r.source.Redactor.Text(event.Note), time.Now().UnixMilli()
				return pick, err
			default:
				return Pick{}, fault.New(fault.Denied, "the user cancelled the pick. Ask them what they would like instead.")
			}
		}
	}
}

func (r round) readClicked(ctx context.Context, frame *page.Frame) (Pick, error) {
	var clicked struct {
		Ref   int    `json:"ref"`
		Label string `json:"label"`
		Text  string `json:"text"`
	}
	p, redactor := r.source.Page, r.source.Redactor
	err := frame.CallMinting(ctx, "clickedElement", &clicked)
	if err == nil && frame != p.Main() {
		err = p.Main().Call(ctx, "openPickerNote", nil, r.number, time.Until(r.deadline).Milliseconds(), clicked.Label)
	}
	if err != nil {
		return Pick{}, err
	}
	elements := []page.Element{{Frame: frame, Ref: clicked.Ref}}
	places, placeErr := see.Places(ctx, elements)
	selections, err := r.source.Select(ctx, elements)
	if err = errors.Join(placeErr, err); err != nil {
		return Pick{}, err
	}
	return Pick{
		Selector: selections[0].Best, XPath: selections[0].XPath, Ref: elements[0].String(), Tag: places[0].Tag, Rect: places[0].Box,
		Text: see.Shorten(redactor.Text(clicked.Text), maxPickTextChars), URL: redactor.URL(p.URL()),
	}, nil
}

func (r round) stop(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, stopPatience)
	defer cancel()
	var group sync.WaitGroup
	for _, frame := range r.source.Page.Frames() {
		group.Go(func() { _ = frame.Call(ctx, "stopPicker", nil, r.number) })
	}
	group.Wait()
}
