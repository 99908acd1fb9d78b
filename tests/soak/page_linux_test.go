package soak

import (
	"testing"

	"github.com/chromedp/cdproto/heapprofiler"
	"github.com/chromedp/cdproto/memory"
	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
)

// redrawing replaces all its elements at each click, so any that sitehand holds on to shows in the count of nodes.
const redrawing = `<!doctype html><main></main><script>
function draw() {
  document.querySelector("main").innerHTML = "<input aria-label=Field><button>Next</button><p>Text</p><div>Card</div>" + "<a href=#>Link</a>".repeat(20);
  for (const target of document.querySelectorAll("button, div")) target.onclick = () => { draw(); fetch("/") };
}
draw()</script>`

type held struct{ Nodes, Listeners, HeapKB int64 }

func heldBy(t *testing.T, tab *cdp.Session) held {
	t.Helper()
	// One collection frees the wrappers, and the next what they held.
	for range 3 {
		if _, err := cdp.Do(t.Context(), tab, heapprofiler.CollectGarbage, cdp.Empty{}); err != nil {
			t.Fatal(err)
		}
	}
	counters, err := cdp.Do(t.Context(), tab, memory.GetDOMCounters, cdp.Empty{})
	if err != nil {
		t.Fatal(err)
	}
	heap, err := cdp.Do(t.Context(), tab, runtime.GetHeapUsage, cdp.Empty{})
	if err != nil {
		t.Fatal(err)
	}
	return held{counters.Nodes, counters.JsEventListeners, int64(heap.UsedSize) >> 10}
}

func TestADocumentThatLivesLongHoldsNoMoreOverTime(t *testing.T) {
	browser, port := browsertest.WithPort(t)
	p := sitetest.Start(t, "SITEHAND_CDP=127.0.0.1:"+port).OpenTab(browsertest.Serve(t, map[string]string{"/": redrawing}))
	p.Do("site_network", args{"action": "start"})
	tabs, err := browser.Tabs(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var tab *cdp.Session
	for _, listed := range tabs {
		if listed.URL == p.Origin+"/" {
			tab, err = browser.Attach(t.Context(), listed.ID)
		}
	}
	if tab == nil {
		t.Fatalf("the page is not among %v: %v", tabs, err)
	}
	work := func(rounds int) held {
		for range rounds {
			p.Do("browser_snapshot", args{"diff": true})
			p.Do("browser_fill", args{"ref": "input", "text": "tea"})
			p.Do("site_snapshot", nil)
			p.Do("site_inject", args{"js": `return document.querySelector("p")`, "css": "p { color: red }"})
			p.Do("site_act", args{"steps": []args{{"op": "hover", "selector": "text=Card"}, {"op": "eval", "expression": "document.links[0]"}}})
			p.Do("browser_run_code", args{"code": `await page.$$("a"); await page.evaluateHandle(() => [...document.links]);
				await page.getByRole("link").evaluateAll((links) => links.length); await page.waitForSelector("p"); await (await fetch("/")).text()`})
			p.Do("browser_click", args{"ref": "button"})
		}
		return heldBy(t, tab)
	}
	rounds := int64(max(20, *calls/100))
	warm := work(int(rounds / 4))
	end := work(int(rounds))
	t.Logf("at first: %+v; %d rounds later: %+v", warm, rounds, end)
	// One element kept in each round would be two nodes. The heap also holds compiled code, and refs until their next sweep.
	if end.Nodes >= warm.Nodes+20 || end.Listeners >= warm.Listeners+10 || end.HeapKB > warm.HeapKB+2000 {
		t.Errorf("what the page holds grew from %+v to %+v", warm, end)
	}
}
