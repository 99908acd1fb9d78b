package page_test

import (
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/page/pagetest"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/scripts"
)

func TestADocumentThatHasSomeModulesGetsTheRest(t *testing.T) {
	first := pagetest.Open(t, browsertest.Serve(t, map[string]string{"/": `<button>Save</button>`}))
	if err := first.Main().Call(t.Context(), "takeCensus", nil); err != nil {
		t.Fatal(err)
	}
	if err := first.Browser().Detach(t.Context(), first.Tab().ID); err != nil {
		t.Fatal(err)
	}
	session, err := first.Browser().Attach(t.Context(), first.Tab().ID)
	if err != nil {
		t.Fatal(err)
	}
	second := page.New(page.Options{ID: "second", Browser: first.Browser(), Tab: first.Tab(), Session: session}, nil)
	if err := second.Ready(t.Context()); err != nil {
		t.Fatal(err)
	}
	second.Preload("readOutline")
	var outline string
	if err := second.Main().CallMinting(t.Context(), "readOutline", &outline, struct{}{}); err != nil || !strings.Contains(outline, "Save") {
		t.Errorf("the outline is %q: %v", outline, err)
	}
}

// evaluateIn runs a script in one of the main document's worlds.
func evaluateIn(t *testing.T, p *page.Page, worldName, script string) string {
	t.Helper()
	world, err := p.Main().Context(t.Context(), worldName)
	if err != nil {
		t.Fatal(err)
	}
	result, err := cdp.Do(t.Context(), world.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: script, UniqueContextID: world.UniqueID})
	if err != nil || result.ExceptionDetails != nil {
		t.Fatal(err, result.ExceptionDetails)
	}
	return string(result.Result.Value)
}

func TestAModuleThatIsStoppedHalfwayLoadsAgain(t *testing.T) {
	p := pagetest.Open(t, browsertest.Serve(t, map[string]string{"/": `<button>Save</button>`}))
	looping := make(chan struct{})
	cdp.On(p.Session(), runtime.ConsoleAPICalled, func(*runtime.EventConsoleAPICalled) { close(looping) })
	evaluateIn(t, p, page.Isolated, `{
		const Real = WeakMap;
		WeakMap = function () { WeakMap = Real; console.log("looping"); for (;;); };
	}`)
	p.Preload("readOutline")
	<-looping
	if !p.Unstick(100 * time.Millisecond) {
		t.Fatal("no script was stopped")
	}
	var outline string
	if err := p.Main().CallMinting(t.Context(), "readOutline", &outline, struct{}{}); err != nil || !strings.Contains(outline, "Save") {
		t.Errorf("the outline is %q: %v", outline, err)
	}
}

func TestNoModuleExportsANameThatTheBrowserHas(t *testing.T) {
	var names []string
	err := fs.WalkDir(scripts.Files, "page", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		modules, err := scripts.Link(scripts.Files, name)
		for _, module := range modules {
			names = append(names, module.Exports...)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	p := pagetest.Open(t, browsertest.Serve(t, map[string]string{"/": ""}))
	if taken := evaluateIn(t, p, page.MainWorld, `"`+strings.Join(names, " ")+` name".split(" ").filter((name) => name in window).join()`); taken != `"name"` {
		t.Errorf("the window has %s", taken)
	}
}
