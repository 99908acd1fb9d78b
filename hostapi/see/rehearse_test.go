package see

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/page/pagetest"
	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/internal/browsertest"
)

func openListening(t *testing.T) (p *page.Page, origin string) {
	origin = browsertest.ServeHandler(t, browsertest.Files(map[string]string{
		"/": `<!doctype html><div id=one onclick=0>One</div><div id=two>Two</div><div id=host></div>`,
	}))
	return pagetest.Open(t, origin), origin
}

func wholeOf(t *testing.T, p *page.Page) string {
	t.Helper()
	taken, err := Take(t.Context(), p, redact.New(), Options{MaxChars: MaxChars})
	must(t, err)
	return taken.Whole
}

func runInPage(t *testing.T, p *page.Page, script string) {
	t.Helper()
	result, err := cdp.Do(t.Context(), p.Main().Session(), runtime.Evaluate, runtime.EvaluateParams{Expression: script})
	must(t, err)
	if result.ExceptionDetails != nil {
		t.Fatal(page.ExceptionText(result.ExceptionDetails))
	}
}

func TestASnapshotShowsWhatChangedAfterARehearsal(t *testing.T) {
	p, origin := openListening(t)
	wholeOf(t, p)
	for _, finished := range []bool{true, false} {
		_, err := p.Navigate(t.Context(), origin, page.Load)
		must(t, err)
		began := time.Now()
		Rehearse(p)
		if r := readerOf(p); finished {
			r.turn <- struct{}{}
			inTime := time.Since(began) < rehearsalPatience // on a starved machine it gives up
			if inTime && (r.listened[p.Main()].context != mustContext(t, p) || len(r.listened[p.Main()].told) != 1) {
				t.Error("the rehearsal did not find the listener")
			}
			<-r.turn
		}
		runInPage(t, p, `one.onclick = null; two.onclick = () => {}; host.attachShadow({mode: "closed"}).innerHTML = "<p>Three"`)
		got := wholeOf(t, p)
		if !strings.HasPrefix(got, "- text: One\n- generic [clickable]") || !strings.HasSuffix(got, ": Two\n- text: Three") {
			t.Errorf("with the rehearsal finished: %t, got\n%s", finished, got)
		}
	}
}

func mustContext(t *testing.T, p *page.Page) page.Context {
	t.Helper()
	world, err := p.Main().Context(t.Context(), page.MainWorld)
	must(t, err)
	return world
}

func TestAReadThatWaitsForAnotherEndsWithItsCall(t *testing.T) {
	p, _ := openListening(t)
	ctx, cancel := context.WithCancel(t.Context())
	r := readerOf(p)
	r.turn <- struct{}{}
	// A read stops the rehearsal just before it waits.
	r.stopRehearsal.Store(&cancel)
	if _, err := Take(ctx, p, redact.New(), Options{MaxChars: MaxChars}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
