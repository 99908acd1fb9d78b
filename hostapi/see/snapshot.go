package see

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/sitehand/sitehand/hostapi/locate"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/internal/fault"
)

// MaxChars is the most that a caller can ask to have in one reply.
const MaxChars = 10_000_000

// Options choose what a snapshot shows.
type Options struct {
	MaxChars int
	// Target is a ref or selector of the part to show.
	Target      string
	Interactive bool
	Find        string
	// Diff asks for the changes since the last snapshot of the same target.
	Diff bool
	URLs bool
}

// Snapshot is a page as lines of text, redacted.
type Snapshot struct {
	// Shown is Whole, or the part of it that helps most within the limit.
	Shown, Whole string
	// IsDiff is false when a diff was asked for but there was no earlier snapshot of this document.
	IsDiff bool
}

// Take reads the page and all its frames.
func Take(ctx context.Context, p *page.Page, r *redact.Redactor, options Options) (Snapshot, error) {
	if options.MaxChars < 1 {
		return Snapshot{}, fault.New(fault.InvalidArgument, "maxChars is %d. Give 1 or more, or leave it out.", options.MaxChars)
	}
	narrow, err := options.filter()
	if err != nil {
		return Snapshot{}, err
	}
	s, err := scopeOf(ctx, p, options.Target)
	if err != nil {
		return Snapshot{}, err
	}
	s.URLs, s.MeasureOver = options.URLs, options.MaxChars
	now, err := read(ctx, r, s)
	if err != nil {
		return Snapshot{}, err
	}
	lines := narrow(now.lines)
	if before, ok := page.State(p, func() *history { return &history{} }).swap(s, now); ok && options.Diff {
		changes := diff(narrow(before), lines)
		return Snapshot{Shown: leadingLines(changes, options.MaxChars), Whole: changes, IsDiff: true}, nil
	}
	whole := lines.String()
	if len(whole) > options.MaxChars && utf8.RuneCountInString(whole) > options.MaxChars {
		return Snapshot{Shown: lines.fit(options.MaxChars).String(), Whole: whole}, nil
	}
	return Snapshot{Shown: whole, Whole: whole}, nil
}

func scopeOf(ctx context.Context, p *page.Page, target string) (scope, error) {
	if target == "" {
		return scope{frame: p.Main()}, nil
	}
	root, err := locate.One(ctx, p, target, locate.Options{})
	return scope{frame: root.Frame, Root: root.Ref}, err
}

func (o Options) filter() (func(outline) outline, error) {
	var matches finder
	var err error
	if strings.TrimSpace(o.Find) != "" {
		matches, err = newFinder(o.Find)
	}
	return func(lines outline) outline {
		if matches != nil {
			lines = lines.find(matches)
		}
		if o.Interactive {
			lines = lines.interactive()
		}
		return lines
	}, err
}

// history holds a page's last snapshot of the whole, and its last of a part.
type history struct {
	mu          sync.Mutex
	whole, part taken
}

type taken struct {
	view
	scope scope
}

// swap stores a view, and returns the one before it if that showed the same element of the same document.
func (h *history) swap(s scope, now view) (before outline, ok bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	slot := &h.whole
	if s.Root != 0 {
		slot = &h.part
	}
	last := *slot
	*slot = taken{now, s}
	return last.lines, last.document == now.document && last.scope.Root == s.Root && last.scope.URLs == s.URLs
}

// maxObservedChars caps the changes that an action reports.
const maxObservedChars = 3000

// Moment is the whole page as it once was.
type Moment struct {
	page     *page.Page
	redactor *redact.Redactor
	view     view
}

// Mark reads the page, for Changes to compare with.
func Mark(ctx context.Context, p *page.Page, r *redact.Redactor) (Moment, error) {
	v, err := read(ctx, r, scope{frame: p.Main(), MeasureOver: neverMeasure})
	return Moment{p, r, v}, err
}

// Changes returns the lines that have changed since the moment, or the start of a snapshot if the page has
// a new document. It is empty if nothing changed, and ends with a note if it had to be cut.
func (m Moment) Changes(ctx context.Context) (string, error) {
	now, err := read(ctx, m.redactor, scope{frame: m.page.Main(), MeasureOver: maxObservedChars})
	if err != nil {
		return "", err
	}
	var whole, shown string
	if now.document == m.view.document {
		whole = diff(m.view.lines, now.lines)
		shown = leadingLines(whole, maxObservedChars)
	}
	// Where a view has been replaced, the new one says more than the start of a list of what went.
	if now.document != m.view.document || shown != whole && !strings.Contains("\n"+shown, "\n+ ") {
		whole, shown = now.lines.String(), now.lines.fit(maxObservedChars).String()
	}
	if left := strings.Count(whole, "\n") - strings.Count(shown, "\n"); shown != whole {
		return fmt.Sprintf("%s\n… and %d more lines. Take a snapshot for the rest.", shown, left), nil
	}
	return shown, nil
}
