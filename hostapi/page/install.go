package page

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/scripts"
)

type sentScript = cdp.Pending[runtime.EvaluateResult]

// installed is which page modules a world has been sent.
//
// Modules load twice as fast joined into one script, but all of that fails if one of them is there already,
// as in a tab that was attached before. The base modules always go first and together, so their fate tells.
type installed struct {
	// mu also keeps another goroutine's call from overtaking a module that is marked but not yet sent.
	mu    sync.Mutex
	paths map[string]bool
	base  sentScript
	// untouched says that the world had no modules before the base.
	untouched bool
}

// baseFunction needs the modules that every call does.
const baseFunction = "invokeForHost"

// Preload sends the main document the modules of the first function that lacks any, and does not wait.
func (p *Page) Preload(functions ...string) {
	w := locked(p, func() *world { return p.main.worlds[Isolated] })
	if w == nil || p.blocked() != nil {
		return
	}
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), answerPatience)
		defer cancel()
		if i := slices.IndexFunc(functions, func(function string) bool { return w.enter(ctx, function) }); i >= 0 && ctx.Err() == nil {
			_, _ = w.install(functions[i]) // the call that needs it reports a failure
		}
	}()
}

// enter learns whether the world is untouched, if that would speed up a call of the function.
// It reports whether the function lacks any module.
func (w *world) enter(ctx context.Context, function string) (lacking bool) {
	w.installed.mu.Lock()
	missing, _ := w.missing(function) // install reports it
	base, untouched := w.installed.base, w.installed.untouched
	w.installed.mu.Unlock()
	if untouched || len(missing) < 2 {
		return len(missing) > 0
	}
	if result, err := base.Wait(ctx); err == nil && result.ExceptionDetails == nil {
		w.installed.mu.Lock()
		defer w.installed.mu.Unlock()
		w.installed.untouched = true
	}
	return true
}

// install sends what the world lacks for a call of the function.
func (w *world) install(function string) (sent []sentScript, err error) {
	w.installed.mu.Lock()
	defer w.installed.mu.Unlock()
	missing, err := w.missing(function)
	if err != nil {
		return nil, fault.New(fault.ScriptError, "%w. Please report this.", err)
	}
	together := 1
	if w.installed.untouched {
		together = max(len(missing), 1)
	}
	for modules := range slices.Chunk(missing, together) {
		sent = append(sent, w.send(modules))
	}
	return append(sent, w.installed.base), nil
}

// missing sends the base modules if they have not been, and lists the others that the function still needs.
func (w *world) missing(function string) (missing []scripts.Module, err error) {
	if w.installed.paths == nil {
		base, err := scripts.PageModules(baseFunction)
		if err != nil {
			return nil, err
		}
		w.installed.paths = map[string]bool{}
		w.installed.base = w.send(base)
	}
	modules, err := scripts.PageModules(function)
	for _, module := range modules {
		if !w.installed.paths[module.Path] {
			missing = append(missing, module)
		}
	}
	return missing, err
}

func (w *world) send(modules []scripts.Module) sentScript {
	var source strings.Builder
	for _, module := range modules {
		w.installed.paths[module.Path] = true
		source.WriteString(module.Source)
	}
	loading := &w.frame.page.modulesLoading
	loading.Add(1)
	return cdp.Then(w.session, runtime.Evaluate,
		runtime.EvaluateParams{Expression: source.String() + ";0", UniqueContextID: w.uniqueID, Silent: new(true)},
		func(runtime.EvaluateResult, error) { loading.Add(-1) })
}

// scriptFailure prefers a module's own error, since the call only finds its function missing.
// A module that an earlier attachment has loaded is no fault.
func scriptFailure(ctx context.Context, sent []sentScript, thrown *runtime.ExceptionDetails) error {
	for _, script := range sent {
		if result, err := script.Wait(ctx); err == nil && result.ExceptionDetails != nil &&
			!strings.Contains(ExceptionText(result.ExceptionDetails), "already been declared") {
			thrown = result.ExceptionDetails
			break
		}
	}
	return fault.New(fault.ScriptError, "sitehand's own page script failed (%s). Reload the page, and please report this.", ExceptionText(thrown))
}
