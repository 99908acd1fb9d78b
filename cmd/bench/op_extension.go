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

// launchedFull has no column: the extension's targets are set against it.
const launchedFull product = "a launched full browser"

// The headless shell has no extensions, so the extension is held against a launched copy of the same full browser.
var (
	sitehandFull      = variant("sitehand-full", launchedFull, "SITEHAND_EXECUTABLE=$fullBrowser")
	sitehandExtension = variant("sitehand-extension", ours, "SITEHAND_BROWSER=extension")
)

func variant(name string, of product, setting string) *contender {
	c := *sitehand
	c.name, c.product, c.env = name, of, append(slices.Clone(c.env), setting)
	return &c
}

func init() {
	for _, v := range []verb{navigate, snapshot, evaluate, click, fill, press, capture} {
		v[sitehandFull], v[sitehandExtension] = v[sitehand], v[sitehand]
	}
	open[sitehandFull] = open[sitehand]
	open[sitehandExtension] = sequence(pairUsersBrowser, keepingPageID(tool("browser_open", args{"url": "$1", "confirmed": true})))

	register(func(r *rig) []operation {
		relayed := func(name string, page document, rounds int, goal target, sample func(*trial) float64) operation {
			return operation{
				name: "extension: " + name, unit: milliseconds, contenders: []*contender{sitehandExtension, sitehandFull},
				target: goal, rounds: rounds, page: page.url, sample: sample,
			}
		}
		oneMsOver := target{wording: "%s ms over " + string(launchedFull), bound: 1, figure: func(r row, _ table) float64 {
			return r.of(ours) - r.of(launchedFull)
		}}
		halfAgain := target{wording: "%sx " + string(launchedFull), bound: 1.5, figure: func(r row, _ table) float64 {
			return r.of(ours) / r.of(launchedFull)
		}}
		return []operation{
			relayed("click", r.site.form, 31, oneMsOver, timeClick),
			relayed("fill", r.site.form, 31, oneMsOver, timeFill),
			relayed("press", r.site.form, 31, oneMsOver, timePress),
			relayed("evaluate", r.site.form, 31, oneMsOver, timeEvaluate),
			relayed("snapshot", r.site.article, 9, halfAgain, timeSnapshot),
			relayed("capture", r.site.article, 5, halfAgain, timeCapture),
		}
	})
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
