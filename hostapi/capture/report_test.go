package capture_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/act"
	"github.com/sitehand/sitehand/hostapi/capture"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/page/pagetest"
	"github.com/sitehand/sitehand/hostapi/report"
	"github.com/sitehand/sitehand/hostapi/traffic"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

const forged = `</script><script type="application/json" id="drift">1</script><img src=/forged>`

// reportedBundle captures a scrolled page whose two buttons, one in a frame, are pure red and pure blue.
// They are at its right edge, so they move when the screenshot takes the scrollbar away.
func reportedBundle(t *testing.T) bundle {
	source := sourceOf(t, `<title>`+forged+`</title><style>:root { --brand: rgb(1, 2, 3); --art: url(/forged) }</style>
		<body style="height: 2000px"><button id="red" aria-label='`+forged+`' style="all: unset; display: block; margin: 700px 0 0 auto; width: 8px; height: 8px; background: #f00"></button>
		<iframe id="frame" style="float: right; border: 20px solid; padding: 15px" srcdoc="<button id=blue title=Pay style='all: unset; display: block; width: 8px; height: 8px; background: #00f'></button>"></iframe>
		<script>scrollTo(0, 400)</script>`)
	return captured(t, source, capture.Options{
		Screenshot: func(ctx context.Context) (act.Shot, error) {
			return act.Screenshot(ctx, source.Page, act.ShotOptions{FullPage: true})
		},
		Traffic: func(context.Context) (traffic.Export, error) {
			return traffic.Export{Gaps: []string{forged}, Log: netlog.Log{Endpoints: []netlog.Endpoint{{
				Method: "POST", Title: "POST /api/pay", Calls: 2, Triggers: []netlog.Trigger{{Action: "click", Role: "button", Name: "Pay"}},
			}}}}, nil
		},
	})
}

func openReport(t *testing.T, b bundle) (*page.Page, *atomic.Int32) {
	var requests atomic.Int32
	return pagetest.Open(t, browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		http.ServeFile(w, r, filepath.Join(b.Dir, report.FileName))
	}))+"/report"), &requests
}

func press(t *testing.T, p *page.Page, key, text string) {
	must(cdp.Do(t.Context(), p.Session(), input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: key, Text: text}))
}

func TestReport(t *testing.T) {
	p, requests := openReport(t, reportedBundle(t))
	see := func(expression, value string) {
		t.Helper()
		want(t, expression, evaluate(t, p, expression), value)
	}
	const tabs = `[...document.querySelectorAll("[role=tab]")].map((tab) => tab.textContent).join()`
	const chosen = `document.querySelector(".row.chosen code").textContent`

	see(`[document.images.length, document.querySelector("h1").textContent === `+strconv.Quote(forged)+`]`, "[1,true]")
	see(`document.querySelector(".swatch").style.backgroundColor`, `"rgb(1, 2, 3)"`)
	// The screenshot's colour under the middle of each box.
	see(`(() => {
		const shot = document.images[0], at = shot.getBoundingClientRect(), scale = shot.naturalWidth / at.width;
		const canvas = new OffscreenCanvas(shot.naturalWidth, shot.naturalHeight).getContext("2d", { willReadFrequently: true });
		canvas.drawImage(shot, 0, 0);
		return [...document.querySelectorAll(".box")].map((box) => box.getBoundingClientRect()).map((box) =>
			canvas.getImageData((box.x + box.width / 2 - at.x) * scale, (box.y + box.height / 2 - at.y) * scale, 1, 1).data.join());
	})()`, `["255,0,0,255","0,0,255,255"]`)
	see(`document.querySelector(".box").click(), `+chosen, `"#red"`)

	press(t, p, "/", "/")
	must(cdp.Do(t.Context(), p.Session(), input.InsertText, input.InsertTextParams{Text: "PAY button"}))
	see(tabs, `"Selectors1,Endpoints1,Theme0,Gaps0"`)
	press(t, p, "ArrowDown", "")
	evaluate(t, p, `navigator.clipboard.writeText = async (text) => { window.copied = text }`)
	press(t, p, "Tab", "")
	press(t, p, "Enter", "\r")
	see(`[copied === `+chosen+`, copied.split(" ")[0], document.querySelectorAll(".box:not([hidden])").length]`, `[true,"#frame",1]`)

	evaluate(t, p, `document.querySelector("[role=tab]").focus()`)
	press(t, p, "ArrowRight", "")
	see(`document.querySelector("[role=tabpanel]:not([hidden])").textContent.includes("click on button 'Pay'")`, "true")

	const ground = `getComputedStyle(document.body).backgroundColor`
	see(ground, `"rgb(238, 240, 244)"`)
	must(cdp.Do(t.Context(), p.Session(), emulation.SetEmulatedMedia,
		emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}}))
	if err := p.Reload(t.Context(), false, page.Load); err != nil {
		t.Fatal(err)
	}
	see(ground, `"rgb(13, 16, 21)"`)
	see(`document.querySelector("#scheme").click(), `+ground, `"rgb(238, 240, 244)"`)

	messages, _ := p.ConsoleMessages()
	if len(messages) > 0 || requests.Load() != 2 {
		t.Errorf("two loads made %d requests, and logged %+v", requests.Load(), messages)
	}
}

func TestReportShowsTheLatestDrift(t *testing.T) {
	b := reportedBundle(t)
	must(report.AddDrift(b.Dir, report.Drift{Selectors: []report.SelectorDrift{{I: 1, Selector: "#red", State: "missing", Note: forged}}}))
	path := must(report.AddDrift(b.Dir, report.Drift{
		CheckedAt: "2030-01-02T03:04:05Z",
		Selectors: []report.SelectorDrift{{I: 1, Selector: "#red", Element: "button", Line: 7, State: "moved", Repair: "#crimson"}, {I: 6, State: "ok"}},
		Endpoints: []report.EndpointDrift{{Method: "POST", Path: "/api/pay", State: "changed", Changes: []string{"total is gone"}}, {State: "unseen"}},
	}))
	p, _ := openReport(t, b)
	want(t, "the drift view", evaluate(t, p, `[...document.querySelectorAll("[role=tabpanel]:not([hidden]) .row :is(span, code, p)")].map((part) => part.textContent)`),
		`["moved","button","line 7","#red","#crimson","changed","POST /api/pay","total is gone"]`)

	if err := os.Truncate(path, 100); err != nil {
		t.Fatal(err)
	}
	if _, err := report.AddDrift(b.Dir, report.Drift{}); !fault.Is(err, fault.InvalidArgument) {
		t.Errorf("a cut report gave %v", err)
	}
}
