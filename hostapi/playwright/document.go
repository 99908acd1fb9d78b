package playwright

import (
	"context"
	"net/url"

	cdptypes "github.com/chromedp/cdproto/cdp"

	"github.com/sitehand/sitehand/hostapi/evaluate"
	"github.com/sitehand/sitehand/hostapi/page"
)

// FrameFacts are what a script can learn of a frame without waiting.
type FrameFacts struct {
	ID     cdptypes.FrameID `json:"id"`
	Parent cdptypes.FrameID `json:"parent"`
	Name   string           `json:"name"`
	URL    string           `json:"url"`
}

// Frames describes a page's frames, each before its children.
func Frames(p *page.Page) (frames []FrameFacts) {
	for _, frame := range p.Frames() {
		facts := FrameFacts{ID: frame.ID, Name: frame.Name(), URL: frame.URL()}
		if parent := frame.Parent(); parent != nil {
			facts.Parent = parent.ID
		}
		frames = append(frames, facts)
	}
	return frames
}

// FrameElement returns the element that holds a frame.
func (t *Tab) FrameElement(ctx context.Context, target Target) (*evaluate.Described, error) {
	frame, err := t.frame(target)
	if err != nil {
		return nil, err
	}
	owner, err := frame.Owner(ctx)
	if err != nil {
		return nil, err
	}
	return t.keep(ctx, owner)
}

// ContentFrame returns the id of the frame that an element holds, if it holds one.
func (t *Tab) ContentFrame(ctx context.Context, target Target) (Result, error) {
	element, err := t.find(ctx, target)
	if err != nil {
		return Result{}, err
	}
	for _, child := range element.Frame.Children() {
		if owner, err := child.Owner(ctx); err == nil && owner == element {
			return Result{Value: child.ID}, nil
		}
	}
	return Result{}, context.Cause(ctx)
}

// Title returns the title of the frame's document.
func (t *Tab) Title(ctx context.Context, target Target) (string, error) {
	var facts page.Facts
	err := t.readDocument(ctx, target, "readDocumentFacts", &facts)
	return facts.Title, err
}

// Content returns the markup of the frame's document.
func (t *Tab) Content(ctx context.Context, target Target) (markup string, err error) {
	err = t.readDocument(ctx, target, "documentMarkup", &markup)
	return markup, err
}

func (t *Tab) readDocument(ctx context.Context, target Target, function string, out any) error {
	return t.retry(ctx, target, func(ctx context.Context) error {
		frame, err := t.frame(target)
		if err != nil {
			return err
		}
		return frame.Call(ctx, function, out)
	})
}

// TagArgs describe a script or a style sheet to add to a document.
type TagArgs struct {
	Target
	Source
	Tag  string `json:"tag"`
	Type string `json:"type"`
	URL  string `json:"url"`
}

// AddTag adds a script or a style sheet, and returns its element once it has loaded.
func (t *Tab) AddTag(ctx context.Context, args TagArgs) (*evaluate.Described, error) {
	frame, err := t.frame(args.Target)
	if err != nil {
		return nil, err
	}
	var content string
	if args.URL != "" && args.Source == (Source{}) {
		args.URL, err = t.checkReference(frame, args.URL)
	} else {
		content, err = t.readSource(args.Source)
	}
	if err != nil {
		return nil, err
	}
	element := page.Element{Frame: frame}
	if err := frame.CallMinting(ctx, "addTag", &element.Ref, args.Tag, args.Type, args.URL, content); err != nil {
		return nil, err
	}
	if err := element.Call(ctx, "awaitAddedTag", nil); err != nil {
		return nil, err
	}
	return t.keep(ctx, element)
}

// checkReference resolves a URL as the frame's document would, and refuses one that the session must not read.
func (t *Tab) checkReference(frame *page.Frame, reference string) (string, error) {
	if base, err := url.Parse(frame.URL()); err == nil && base.Opaque == "" {
		if resolved, err := base.Parse(reference); err == nil {
			reference = resolved.String()
		}
	}
	return reference, t.Workspace.MayRead(reference)
}

// InitScriptArgs are a script for each new document.
type InitScriptArgs struct {
	Target
	Source
}

// AddInitScript runs a script in each new document until the body ends.
func (t *Tab) AddInitScript(ctx context.Context, args InitScriptArgs) (Result, error) {
	source, err := t.readSource(args.Source)
	if err != nil {
		return Result{}, err
	}
	stop, err := t.page.AddInitScript(ctx, source, false)
	t.atEnd(stop)
	return Result{}, err
}

// ExposeArgs name a global function for the page to call.
type ExposeArgs struct {
	Target
	Name string `json:"name"`
}

// Expose turns the page's calls of a global function into "binding" events.
func (t *Tab) Expose(ctx context.Context, args ExposeArgs) (Result, error) {
	stop, err := evaluate.Expose(ctx, t.page, args.Name, func(call evaluate.BindingCall) { t.send("binding", call) })
	t.atEnd(stop)
	return Result{}, err
}

// AnswerBinding settles the page's call of an exposed function.
func (t *Tab) AnswerBinding(ctx context.Context, args ScriptArgs) (Result, error) {
	if frame := t.page.Frame(args.Frame); frame != nil {
		return Result{}, t.handles.Answer(ctx, frame, args.Script)
	}
	return Result{}, nil // the caller has gone
}

// Opener gives the id of the page that opened this one, while that is open.
func (t *Tab) Opener(context.Context, Target) (Result, error) {
	if opener := t.page.Opener(); opener != nil && opener.Err() == nil {
		return Result{Value: opener.ID}, nil
	}
	return Result{}, nil
}

// BringToFront shows the page's tab.
func (t *Tab) BringToFront(ctx context.Context, _ Target) (Result, error) {
	return Result{}, t.page.Browser().Focus(ctx, t.page.Tab().ID)
}
