package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/drivers/launch"
	"github.com/sitehand/sitehand/internal/userbrowser"
)

// The headless shell has no extensions, so the extension is held against a launched copy of the same full browser.
var (
	sitehandFull      = variant("sitehand-full", "SITEHAND_EXECUTABLE=$fullBrowser")
	sitehandExtension = variant("sitehand-extension", "SITEHAND_BROWSER=extension")
)

func variant(name, setting string) *contender {
	c := *sitehand
	c.name, c.env = name, append(slices.Clone(c.env), setting)
	return &c
}

func init() {
	for _, v := range []verb{navigate, snapshot, evaluate, click, fill, press, capture} {
		v[sitehandFull], v[sitehandExtension] = v[sitehand], v[sitehand]
	}
	open[sitehandFull] = open[sitehand]
	open[sitehandExtension] = sequence(pairUsersBrowser, keepingPageID(tool("browser_open", args{"url": "$1", "confirmed": true})))

	register(func(r *rig) (ops []operation) {
		add := func(name string, page document, rounds int, goal func(string) target, sample func(*trial) float64) {
			launched := operation{
				name: "full browser: " + name, unit: milliseconds, contenders: []*contender{sitehandFull},
				rounds: rounds, page: page.url, sample: sample,
			}
			relayed := launched
			relayed.name, relayed.contenders, relayed.target = "extension: "+name, []*contender{sitehandExtension}, goal(launched.name)
			ops = append(ops, launched, relayed)
		}
		halfAgain := func(operation string) target { return comparedTo(operation, 1.5) }
		add("click", r.site.form, 31, oneMsOver, timeClick)
		add("fill", r.site.form, 31, oneMsOver, timeFill)
		add("press", r.site.form, 31, oneMsOver, timePress)
		add("evaluate", r.site.form, 31, oneMsOver, timeEvaluate)
		add("snapshot", r.site.article, 9, halfAgain, timeSnapshot)
		add("capture", r.site.article, 5, halfAgain, timeCapture)
		return ops
	})
}

func oneMsOver(operation string) target {
	return target{wording: `%s ms over "` + operation + `"`, bound: 1, figure: func(r row, t table) float64 {
		return r.of(ours) - t.row(operation).of(ours)
	}}
}

// wrapFullBrowser writes $fullBrowser, which is to a full browser what $browser is to the chosen one.
func (r *rig) wrapFullBrowser() error {
	program := r.browser
	if r.headlessShell() {
		program, _ = launch.Find("", os.Environ(), false) // without one, only the operations that need it fail
	}
	r.vars["fullBrowser"] = filepath.Join(r.vars["root"], "full-browser")
	script := strings.Replace(wrapper, "$BENCH_BROWSER", "$BENCH_FULL_BROWSER", 1)
	if err := os.Setenv("BENCH_FULL_BROWSER", program); err != nil {
		return err
	}
	return os.WriteFile(r.vars["fullBrowser"], []byte(script), 0o700)
}

// pairUsersBrowser starts a browser with the extension, which ends with the rig's other descendants.
func pairUsersBrowser(ctx context.Context, s *session, _ []string) (reply, error) {
	output, err := command("extension", "--json")(ctx, s, nil)
	if err != nil {
		return reply{}, err
	}
	var staged struct{ Dir, TokenFile string }
	if err := json.Unmarshal([]byte(output.text), &staged); err != nil {
		return reply{}, fmt.Errorf("sitehand extension printed %q: %w", output.text, err)
	}
	browser, err := userbrowser.Start(userbrowser.Options{
		Executable: s.vars["fullBrowser"], Dir: s.expand("$dir/user"), Extensions: []string{staged.Dir},
	})
	if err != nil {
		return reply{}, err
	}
	return reply{}, browser.Pair(ctx, staged.TokenFile)
}
