package script

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"path/filepath"
	"strings"

	"github.com/sitehand/sitehand/hostapi"
	"github.com/sitehand/sitehand/hostapi/inject"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/runtime/worker"
)

const maxNameBytes = 300

type injectArgs struct {
	hostapi.PageRef
	JS              string  `json:"js"`
	CSS             *string `json:"css"`
	File            string  `json:"file"`
	World           string  `json:"world"`
	WaitForSelector string  `json:"waitForSelector"`
	// Persist is a name, or true for the script's own. Given alone it removes: that name, or for false all.
	Persist   any     `json:"persist"`
	Reload    bool    `json:"reload"`
	TimeoutMs float64 `json:"timeoutMs"`
}

type injectResult struct {
	PageID string          `json:"pageId"`
	World  string          `json:"world,omitzero"`
	Value  json.RawMessage `json:"value"`
	Ran    bool            `json:"ran"`
	Styled bool            `json:"styled"`
	inject.Report
	Persisted []string `json:"persisted"`
	Removed   []string `json:"removed"`
}

// injection is one site_inject call.
type injection struct {
	injectArgs
	call   *hostapi.Call
	page   *page.Page
	script inject.Script
	// name is what it is kept under, and empty if it is not kept.
	name   string
	result injectResult
}

func injectCode(ctx context.Context, call *hostapi.Call, args injectArgs) (injectResult, error) {
	in := &injection{injectArgs: args, call: call}
	err := in.read()
	if err == nil {
		in.page, err = call.Page(ctx, args.PageRef)
	}
	if err != nil {
		return injectResult{}, err
	}
	if in.JS == "" && in.CSS == nil && args.Persist != nil {
		err = in.remove(ctx)
	} else if err = in.chooseWorld(ctx); err == nil {
		err = in.perform(ctx)
	}
	if err != nil {
		return injectResult{}, withLogs(err, in.result.Logs)
	}
	in.result.PageID, in.result.Persisted, in.result.Ran = in.page.ID, inject.KeptBy(in.page).Names(), in.result.Value != nil
	return in.result, nil
}

// read gathers the script, and checks what can be checked without the page.
func (in *injection) read() (err error) {
	if in.File != "" {
		if err := in.readFile(); err != nil {
			return err
		}
	}
	in.JS = inject.Tidy(in.JS)
	if in.JS == "" && in.CSS == nil && in.Persist == nil && in.WaitForSelector == "" {
		return fault.New(fault.InvalidArgument, "there is nothing to inject. Give js, css or file.")
	}
	if err := check(in.JS+in.css(), int(min(in.TimeoutMs, math.MaxInt32))); err != nil {
		return err
	}
	in.script.Source = in.JS
	if in.script.Header, err = inject.ParseHeader(in.JS); err != nil {
		return err
	}
	in.name, _ = in.Persist.(string)
	switch {
	case in.Persist != true:
	case in.script.Header != nil:
		in.name = in.script.Header.Name
	default:
		in.name = filepath.Base(cmp.Or(in.File, "default"))
	}
	if len(in.name) > maxNameBytes {
		return fault.New(fault.Limit, "the name to keep it under has more than %d bytes. Give a shorter one as persist.", maxNameBytes)
	}
	return nil
}

func (in *injection) readFile() error {
	text, err := in.call.Session.Workspace().ReadText(in.File)
	switch isCSS := strings.EqualFold(filepath.Ext(in.File), ".css"); {
	case err != nil:
		return err
	case strings.TrimSpace(text) == "":
		return fault.New(fault.InvalidArgument, "%s is empty. Save it, then inject it again.", in.File)
	case isCSS && in.CSS == nil:
		in.CSS = &text
	case !isCSS && in.JS == "":
		in.JS = text
	default:
		return fault.New(fault.InvalidArgument, "file and js or css give the same thing twice. Leave one out.")
	}
	return nil
}

func (in *injection) css() string {
	if in.CSS == nil {
		return ""
	}
	return *in.CSS
}

func (in *injection) remove(ctx context.Context) error {
	kept := inject.KeptBy(in.page)
	in.result.Removed = []string{in.name}
	if in.name == "" {
		in.result.Removed = kept.Names()
	}
	for _, name := range in.result.Removed {
		if !kept.Remove(name) {
			return fault.New(fault.InvalidArgument, "nothing is kept under %q. The page keeps %q.", name, kept.Names())
		}
		if err := inject.SetStyle(ctx, in.page, name, ""); err != nil {
			return err
		}
	}
	if in.Reload {
		return in.page.Reload(ctx, false, page.Usable)
	}
	return nil
}

func (in *injection) chooseWorld(ctx context.Context) (err error) {
	switch {
	case in.JS == "":
		return nil
	case in.script.Header != nil:
		in.result.World = cmp.Or(in.World, pageWorld)
	default:
		var s survey
		if err := ask(ctx, job{Source: in.JS, Survey: true, Deadline: newDeadline(readingMs)}, worker.Request{}, &s); err != nil {
			return err
		}
		in.script.Form = s.Form
		if in.result.World, err = s.world(in.World, in.name != ""); err != nil {
			return err
		}
	}
	if in.result.World == sandboxWorld && in.name != "" {
		return fault.New(fault.InvalidArgument, "a script that runs in the sandbox cannot persist. Write it for the page, without `page` and `site`.")
	}
	if in.result.World == isolatedWorld {
		in.script.World = inject.IsolatedWorld
	}
	return nil
}
