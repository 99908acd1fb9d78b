package page

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/scripts"
)

type sentScript = cdp.Pending[runtime.EvaluateResult]

// installed is which page modules a world has been sent.
type installed struct {
	// mu also keeps another goroutine's call from overtaking a module that is marked but not yet sent.
	mu    sync.Mutex
	paths map[string]bool
	// doubted says that a script failed or was stopped. All is then sent again, and the world skips what it has.
	doubted atomic.Bool
}

// baseFunction needs the modules that every call does.
const baseFunction = "invokeForHost"

// Preload sends the main document the modules of the first function that lacks any, and does not wait.
func (p *Page) Preload(functions ...string) {
	w := locked(p, func() *world { return p.main.worlds[Isolated] })
	if w == nil || p.blocked() != nil {
		return
	}
	for _, function := range functions {
		if sent, _ := w.install(function); sent != nil { // the call that needs it reports a failure
			return
		}
	}
}

// install sends what the world lacks for a call of the function, as one script, which loads twice as fast as several.
// It returns nil if nothing was missing.
func (w *world) install(function string) (*sentScript, error) {
	base, err := scripts.PageModules(baseFunction)
	own, ownErr := scripts.PageModules(function)
	if err = cmp.Or(err, ownErr); err != nil {
		return nil, fault.New(fault.ScriptError, "%w. Please report this.", err)
	}
	has := &w.installed
	has.mu.Lock()
	defer has.mu.Unlock()
	if has.doubted.Swap(false) || has.paths == nil {
		has.paths = map[string]bool{}
	}
	var source strings.Builder
	for _, modules := range [][]scripts.Module{base, own} {
		for _, module := range modules {
			if !has.paths[module.Path] {
				has.paths[module.Path] = true
				source.WriteString(module.Source)
			}
		}
	}
	if source.Len() == 0 {
		return nil, nil //nolint:nilnil // nothing to send is the usual case
	}
	return new(cdp.Then(w.session, runtime.Evaluate,
		runtime.EvaluateParams{Expression: source.String() + "0", UniqueContextID: w.uniqueID, Silent: new(true)},
		func(result runtime.EvaluateResult, err error) {
			if err != nil || result.ExceptionDetails != nil {
				has.doubted.Store(true)
			}
		})), nil
}

// scriptFailure prefers what became of the modules, since the call only finds its function missing.
func (w *world) scriptFailure(ctx context.Context, modules *sentScript, thrown *runtime.ExceptionDetails) error {
	if modules != nil {
		result, err := modules.Wait(ctx)
		if err != nil {
			return w.explain(err)
		}
		thrown = cmp.Or(result.ExceptionDetails, thrown)
	}
	return fault.New(fault.ScriptError, "sitehand's own page script failed (%s). Reload the page, and please report this.", ExceptionText(thrown))
}
