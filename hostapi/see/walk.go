package see

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	cdptypes "github.com/chromedp/cdproto/cdp"

	"github.com/sitehand/sitehand/hostapi/locate"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
)

const (
	// frameReadPatience is for a child frame that answered a moment ago, and may have stuck since.
	frameReadPatience = 10 * time.Second
	// maxPageBytes ends a read of many large frames, each of which has limits of its own.
	maxPageBytes = 64 << 20
)

// walk collects the lines of a frame and its descendants, not yet redacted.
type walk struct {
	reach locate.Reach
	lines outline
	// fields are the text fields that hold something, by line.
	fields map[int]locate.Field
	bytes  int
	// declined says that there are no lines because of scope.IfFamiliar.
	declined bool
}

func walkFrames(ctx context.Context, reach locate.Reach, s scope) (walk, error) {
	w := walk{reach: reach, fields: map[int]locate.Field{}}
	err := w.addFrame(ctx, s, 0, true)
	return w, cmp.Or(err, context.Cause(ctx))
}

func (w *walk) addFrame(ctx context.Context, s scope, depth int, onScreen bool) error {
	var records string
	callCtx := ctx
	if depth > 0 {
		var cancel context.CancelFunc
		callCtx, cancel = context.WithTimeoutCause(ctx, frameReadPatience, locate.ErrStuck)
		defer cancel()
	}
	if err := s.frame.CallMinting(callCtx, "readOutline", &records, s); err != nil {
		return err
	}
	w.bytes += len(records)
	head, records, walked := strings.Cut(records, "\n")
	w.declined = w.declined || !walked
	var census locate.Census
	if err := jsonx.Unmarshal([]byte(head), &census); err != nil {
		return err
	}
	w.reach.Censuses[s.frame] = census
	w.lines = slices.Grow(w.lines, strings.Count(records, "\n"))
	for record := range strings.Lines(records) {
		l, key, secret := parseRecord(strings.TrimSuffix(record, "\n"))
		l.depth, l.element.Frame, l.onScreen = l.depth+depth, s.frame, l.onScreen && onScreen
		if len(w.lines) > 0 && w.lines[len(w.lines)-1].absorb(&l) {
			continue
		}
		if l.text != "" && l.role != "iframe" && (secret || key != "") {
			w.fields[len(w.lines)] = locate.Field{Name: key, Value: l.text, Secret: secret}
		}
		w.lines = append(w.lines, l)
		if l.role == "iframe" {
			inner := scope{frame: s.frame.Page().Frame(cdptypes.FrameID(key)), URLs: s.URLs, MeasureOver: s.MeasureOver}
			w.addChildFrame(ctx, inner)
		}
	}
	return nil
}

var (
	errNoDocument   = errors.New("the frame has no document yet. Try again.")
	errLoadFailed   = errors.New("the frame failed to load, or its site refuses to be framed.")
	errPageTooLarge = errors.New("the frames before this one hold over 64 MiB. Use target to read it.")
)

// whyUnreadable is nil for a child frame that is worth asking, after so many bytes have been read.
func whyUnreadable(reach locate.Reach, frame *page.Frame, bytes int) error {
	switch {
	case frame == nil:
		return errNoDocument
	case frame.ShowsErrorPage():
		return errLoadFailed
	case bytes > maxPageBytes:
		return errPageTooLarge
	}
	return reach.Unreadable[frame]
}

// addChildFrame puts a frame's lines under the last line, or says there why it cannot.
func (w *walk) addChildFrame(ctx context.Context, s scope) {
	holder := len(w.lines) - 1
	err := whyUnreadable(w.reach, s.frame, w.bytes)
	if err == nil {
		err = w.addFrame(ctx, s, w.lines[holder].depth+1, w.lines[holder].onScreen)
	}
	if err == nil {
		return
	}
	if errors.Is(err, locate.ErrStuck) {
		w.reach.Unreadable[s.frame] = err // a second walk does not wait for it again
	}
	w.lines[holder].states, w.lines[holder].text = "unreadable", err.Error()
	if coded, ok := errors.AsType[*fault.Error](err); ok {
		w.lines[holder].text = coded.Message
	}
}

// parseRecord reads the fields that readOutline writes. A plain line stops after the fourth.
func parseRecord(record string) (l line, key string, secret bool) {
	next := func() (field string) {
		field, record, _ = strings.Cut(record, "\t")
		return field
	}
	l.depth, _ = strconv.Atoi(next())
	l.role = next()
	flags := next()
	l.text, l.name = restoreSeparators(next()), next()
	if ref := next(); ref != "" {
		l.element.Ref, _ = strconv.Atoi(ref)
	}
	l.states, l.url = next(), restoreSeparators(next())
	l.onScreen, l.control, l.focused = strings.Contains(flags, "v"), strings.Contains(flags, "c"), strings.Contains(flags, "f")
	return l, next(), strings.Contains(flags, "s")
}

func restoreSeparators(field string) string {
	return strings.ReplaceAll(strings.ReplaceAll(field, "\x1e", "\n"), "\x1f", "\t")
}
