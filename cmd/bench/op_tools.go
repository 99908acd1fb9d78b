package main

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
)

// anyWay calls one of sitehand's tools through each of its interfaces. Arguments that are strings are templates.
func anyWay(name string, template args) verb {
	overMCP := tool(name, template)
	return verb{sitehand: overMCP, sitehandExtension: overMCP, sitehandDSH: overMCP, sitehandCLI: func(ctx context.Context, s *session, inputs []string) (reply, error) {
		encoded, err := json.Marshal(s.fillIn(template, inputs))
		if err != nil {
			return reply{}, err
		}
		return command("call", name, "$1")(ctx, s, []string{string(encoded)})
	}}
}

// onPage is anyWay for the session's page.
func onPage(name string, template args) verb {
	template["pageId"] = "$page"
	return anyWay(name, template)
}

// answers times a call, and checks that its reply has the text.
func answers(call verb, want string) func(*trial) float64 {
	return func(t *trial) float64 {
		got, elapsed := t.time(call)
		t.expectText(got.text, t.expand(want))
		return elapsed
	}
}

func init() {
	for _, v := range []verb{navigate, snapshot, evaluate, click, fill, press, screenshot, capture} {
		v[sitehandFull], v[sitehandExtension], v[sitehandDSH] = v[sitehand], v[sitehand], v[sitehand]
	}
	open[sitehandDSH] = sequence(startDSH, open[sitehand])

	register(func(r *rig) (ops []operation) {
		add := func(name string, page document, sample func(*trial) float64) {
			rounds := 5
			if page == r.site.form {
				rounds = 15
			}
			ops = append(ops, operation{
				name: name + ": " + page.name, unit: milliseconds, contenders: interfaces, perInterface: true,
				rounds: rounds, page: page.url, sample: sample,
			})
		}
		form := r.site.form
		add("browser_click", form, timeClick)
		add("browser_fill", form, timeFill)
		add("browser_press", form, timePress)
		add("browser_run_code", form, timeEvaluate)
		add("browser_list", form, answers(anyWay("browser_list", args{}), "$page"))
		add("browser_status", form, answers(anyWay("browser_status", args{}), "launched"))
		add("site_status", form, answers(anyWay("site_status", args{}), "/form"))
		add("site_tabs", form, answers(anyWay("site_tabs", args{}), "/form"))
		add("site_pick list", form, answers(onPage("site_pick", args{"action": "list"}), "pick"))
		add("browser_console", form, timeConsole)
		add("browser_dialog", form, timeDialog)
		add("browser_open", form, func(t *trial) float64 { opening, _ := openAndClose(t); return opening })
		add("browser_close", form, func(t *trial) float64 { _, closing := openAndClose(t); return closing })
		add("browser_claim", form, timeClaim)
		add("browser_screenshot", r.site.article, timeScreenshot)
		for _, page := range slices.Concat([]document{form, r.site.table}, r.site.live) {
			add("browser_navigate", page, timeNavigation(page))
			add("browser_snapshot", page, timeSnapshot)
			add("site_capture", page, timeCapture)
			add("site_text", page, func(t *trial) float64 {
				return answers(onPage("site_text", args{"maxChars": 10_000_000}), t.mark())(t)
			})
			add("site_snapshot", page, answers(onPage("site_snapshot", args{}), "button"))
			add("site_act hover", page, timeHover)
			add("site_cursor", page, answers(onPage("site_cursor", args{"x": 40, "y": 30}), "40"))
			add("site_shot", page, answers(onPage("site_shot", args{}), ".png"))
			add("site_inject", page, answers(onPage("site_inject", args{"js": `return document.nodeName`}), "#document"))
			add("site_check", page, timeCheck)
		}
		// Unlike the other pages, this one may make requests.
		r.site.mux.HandleFunc("GET /echo/", func(w http.ResponseWriter, request *http.Request) {
			_, _ = io.WriteString(w, "Asked for "+request.URL.Path)
		})
		add("site_network list", document{"200 requests", r.site.URL + "/echo/"}, timeNetworkList)
		return ops
	})
}

func timeConsole(t *trial) float64 {
	mark := t.mark()
	t.read(`console.log(document.getElementById("mark").textContent)`)
	return answers(onPage("browser_console", args{}), mark)(t)
}

func timeDialog(t *trial) float64 {
	t.read(`document.querySelector("h1").onclick = () => { document.title = prompt() }`)
	t.do(onPage("browser_click", args{"ref": "h1"}))
	_, elapsed := t.time(onPage("browser_dialog", args{"accept": true, "text": "Answer $id"}))
	t.expectPage("document.title", t.expand("Answer $id"))
	t.read(`document.title = ""`)
	return elapsed
}

func openAndClose(t *trial) (opening, closing float64) {
	opened, opening := t.time(anyWay("browser_open", args{"url": "$1", "confirmed": true}), t.rig.site.form.url)
	t.expectText(opened.text, "Sign-up form")
	id := pageIDPattern.FindString(opened.text)
	_, closing = t.time(anyWay("browser_close", args{"pageId": "$1"}), id)
	t.expect(!strings.Contains(t.do(anyWay("browser_list", args{})).text, id), "%s is still listed", id)
	t.do(anyWay("site_tabs", args{"action": "use", "pageId": "$page"}))
	return opening, closing
}

func timeClaim(t *trial) float64 {
	claimed, elapsed := t.time(anyWay("browser_claim", args{"confirmed": true}))
	t.expectText(claimed.text, "Claimed")
	t.vars["page"] = pageIDPattern.FindString(claimed.text)
	return elapsed
}

func timeHover(t *trial) float64 {
	if t.round == 0 {
		t.addControls()
	}
	t.do(onPage("site_act", args{"steps": `[{"op": "hover", "selector": "#your-name"}]`}))
	_, elapsed := t.time(onPage("site_act", args{"steps": `[{"op": "hover", "selector": "#add-seat"}]`}))
	t.expectPage(`document.querySelector("#add-seat").matches(":hover")`, true)
	return elapsed
}

func timeCheck(t *trial) float64 {
	if t.round == 0 {
		t.check(os.RemoveAll(t.expand("$dir/work/checked")))
		captured := t.do(onPage("site_capture", args{"settleMs": 0, "dir": "$dir/work/checked"}))
		t.vars["bundle"] = t.find(regexp.MustCompile(`(\S+/checked/\S+)`), captured.text)
	}
	return answers(onPage("site_check", args{"bundle": "$bundle"}), " ok")(t)
}

func timeNetworkList(t *trial) float64 {
	if t.round == 0 {
		t.do(onPage("site_network", args{"action": "start"}))
		t.do(evaluate, `Promise.all(Array.from({length: 200}, (_, i) => fetch("/echo/" + i).then((r) => r.text()))).then(() => 0)`)
	}
	return answers(onPage("site_network", args{"query": "for /echo/199"}), "/echo/199")(t)
}
