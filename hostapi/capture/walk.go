package capture

import (
	"context"
	"crypto/rand"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sitehand/sitehand/hostapi/locate"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/internal/fault"
)

const (
	// frameTimeout keeps one busy frame from costing the whole capture.
	frameTimeout = 15 * time.Second
	maxStyled    = 250
)

const styleNames = `display position color background-color background-image font-family font-size font-weight
	line-height letter-spacing border-top-width border-color border-radius box-shadow padding-top padding-left
	margin-top margin-left gap row-gap column-gap justify-content align-items flex-direction grid-template-columns
	opacity z-index text-transform width height`

// StyleNames returns the computed styles that a bundle holds.
func StyleNames() []string { return strings.Fields(styleNames) }

// document is one frame as scripts/page/record/walk.js returns it, not yet redacted.
// Its elements are numbered in the order of the walk.
type document struct {
	Serial int `json:"serial"`
	// SentStrings counts the strings that came ahead of the walk. Strings has only the others until they are joined.
	SentStrings int           `json:"sentStrings"`
	Strings     []string      `json:"strings"`
	Cells       []int32       `json:"cells"`
	Fields      []field       `json:"fields"`
	Frames      []frameOwner  `json:"frames"`
	Marks       map[int]int32 `json:"marks"`
	Scope       int32         `json:"scope"`
	TooDeep     bool          `json:"tooDeep"`
	Variables   [][2]string   `json:"variables"`

	URL        string  `json:"url"`
	Origin     string  `json:"origin"`
	Title      string  `json:"title"`
	Browser    string  `json:"browser"`
	PixelRatio float64 `json:"pixelRatio"`
	Viewport   [2]int  `json:"viewport"`
	Scroll     [4]int  `json:"scroll"`

	frame *page.Frame
	err   error
	nodes []int32 // the tree's node for each element
	// redactedAhead gives each of the strings that came ahead, redacted.
	redactedAhead []func() string
}

// field is what an input or a text area holds now.
type field struct {
	Element int32  `json:"element"`
	Value   string `json:"value"`
	Secret  bool   `json:"secret"`
}

type frameOwner struct {
	Element int32    `json:"element"`
	ID      string   `json:"id"`
	Corner  [2]int32 `json:"box"`
	Remote  bool     `json:"remote"` // its src is a web address
}

type walkOptions struct {
	Marks     []int    `json:"marks"`
	Scope     int      `json:"scope"`
	Styles    []string `json:"styles"`
	MaxStyled int      `json:"maxStyled"`
	Token     string   `json:"token"`
}

// walkFrames reads every frame at once. The first document is the page's own; only another may have an err.
func (s Source) walkFrames(ctx context.Context, options ReadOptions) ([]*document, error) {
	p := s.Page
	reach, err := locate.Prepare(ctx, p.Main())
	if err != nil {
		return nil, err
	}
	documents := []*document{{frame: p.Main()}}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var frames sync.WaitGroup
	for _, frame := range reach.Frames[1:] {
		d := &document{frame: frame}
		documents = append(documents, d)
		frames.Go(func() { d.err = d.walk(ctx, options, "") })
	}
	for frame, err := range reach.Unreadable {
		documents = append(documents, &document{frame: frame, err: err})
	}
	if err = documents[0].walkBehindScripts(ctx, options, s.Redactor); err != nil {
		cancel()
	}
	frames.Wait()
	return documents, err
}

// walkBehindScripts asks for the inline scripts and styles first, and learns their secrets while the walk runs.
func (d *document) walkBehindScripts(ctx context.Context, options ReadOptions, redactor *redact.Redactor) error {
	token := rand.Text()
	begun, err := d.frame.Start(ctx, "beginRecord", token)
	if err != nil {
		return d.walk(ctx, options, "") // which waits out a navigation, or names the cause
	}
	var sent []string
	var redacted []func() string
	var ahead errgroup.Group
	ahead.Go(func() error {
		err := begun.Wait(ctx, &sent)
		for _, text := range sent {
			redacted = append(redacted, redactor.Ahead(text))
		}
		return err
	})
	err = d.walk(ctx, options, token)
	if aheadErr := ahead.Wait(); err == nil && d.SentStrings > 0 {
		d.Strings, d.redactedAhead, err = append(sent, d.Strings...), redacted, aheadErr
	}
	return err
}

func (d *document) walk(ctx context.Context, options ReadOptions, token string) error {
	if d.frame.ShowsErrorPage() {
		return fault.New(fault.NavigationFailed, "%s did not load, so the browser shows its own error page. Load it again.", d.frame.URL())
	}
	args := walkOptions{Token: token}
	if options.Styles {
		args.Styles, args.MaxStyled = StyleNames(), maxStyled
	}
	if options.Scope.Frame == d.frame {
		args.Scope = options.Scope.Ref
	}
	for _, element := range options.only {
		if element.Frame == d.frame {
			args.Marks = append(args.Marks, element.Ref)
		}
	}
	return d.call(ctx, "recordDocument", d, args)
}

// call runs a page function. The page's own process has all of the call's time, and any other frame only a part.
func (d *document) call(ctx context.Context, function string, out any, args ...any) error {
	if d.frame.Session() != d.frame.Page().Session() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, frameTimeout, locate.ErrStuck)
		defer cancel()
	}
	return d.frame.Call(ctx, function, out, args...)
}
