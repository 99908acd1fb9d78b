package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/drivers/launch"
	"github.com/sitehand/sitehand/drivers/relay"
	"github.com/sitehand/sitehand/extension"
	"github.com/sitehand/sitehand/internal/userbrowser"
)

// launchedFull has no column: the extension's targets are set against it.
const launchedFull product = "a launched full browser"

// The headless shell has no extensions, so the extension is held against a launched copy of the same full browser.
var (
	sitehandFull      = variant("sitehand-full", launchedFull, "SITEHAND_EXECUTABLE=$fullBrowser")
	sitehandExtension = variant("sitehand-extension", ours, "SITEHAND_BROWSER=extension")
	// floorExtension shows what the socket and chrome.debugger cost by themselves.
	floorExtension = &contender{name: "floor-extension", product: bareCDP}
)

func variant(name string, of product, setting string) *contender {
	c := *sitehand
	c.name, c.product, c.env = name, of, append(slices.Clone(c.env), setting)
	return &c
}

func init() {
	for _, v := range []verb{navigate, evaluate, click, fill, press} {
		v[floorExtension] = v[floor]
	}
	open[floorExtension] = sequence(linkFloor, floorNavigate)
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
		small := func(name string, sample func(*trial) float64) operation {
			op := relayed(name, r.site.form, 61, oneMsOver, sample)
			op.contenders = append(op.contenders, floorExtension)
			return op
		}
		ops := []operation{
			small("click", timeClick), small("fill", timeFill), small("press", timePress), small("evaluate", timeEvaluate),
			relayed("snapshot", r.site.article, 9, halfAgain, timeSnapshot),
			relayed("capture", r.site.article, 5, halfAgain, timeCapture),
		}
		for _, app := range r.site.live {
			op := relayed("navigate: "+app.name, app, 5, halfAgain, timeNavigation(app))
			op.contenders = append(op.contenders, floorExtension)
			ops = append(ops, op)
		}
		return ops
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

func pairUsersBrowser(ctx context.Context, s *session, _ []string) (reply, error) {
	output, err := command("extension", "--json")(ctx, s, nil)
	if err != nil {
		return reply{}, err
	}
	var staged struct{ Dir, TokenFile string }
	if err := json.Unmarshal([]byte(output.text), &staged); err != nil {
		return reply{}, fmt.Errorf("sitehand extension printed %q: %w", output.text, err)
	}
	return reply{}, startUsersBrowser(ctx, s, staged.Dir, staged.TokenFile)
}

// startUsersBrowser pairs a browser that has the extension, and ends with the rig's other descendants.
func startUsersBrowser(ctx context.Context, s *session, folder, tokenFile string) error {
	browser, err := userbrowser.Start(userbrowser.Options{
		Executable: s.vars["fullBrowser"], Dir: s.expand("$dir/user"), Extensions: []string{folder},
	})
	if err != nil {
		return err
	}
	return browser.Pair(ctx, tokenFile)
}

// linkFloor has the extension connect to the benchmark itself, and opens a background tab that keeps drawing.
func linkFloor(ctx context.Context, s *session, _ []string) (reply, error) {
	home, folder := s.vars["dir"], s.expand("$dir/extension")
	bridge := relay.NewBridge(relay.Options{
		Home: home, Version: extension.ChromeVersion(), OnOffer: func(time.Time) {}, OnLink: func(*relay.Browser) {},
		Serve: func(*relay.Browser, relay.Request) ([]relay.Use, error) { return nil, nil },
	})
	err := errors.Join(relay.NewPairing(0).Save(home), os.CopyFS(folder, extension.Chrome()))
	_, listenErr := bridge.Listen()
	if err := errors.Join(err, listenErr, startUsersBrowser(ctx, s, folder, relay.PairingFile(home))); err != nil {
		return reply{}, err
	}
	browser, err := bridge.Browser(ctx)
	if err != nil {
		return reply{}, err
	}
	tab, err := browser.Open(ctx, drivers.OpenRequest{})
	if err != nil {
		return reply{}, err
	}
	s.bare = &bareBrowser{Browser: browser}
	if s.bare.tab, err = browser.Attach(ctx, tab.ID); err != nil {
		return reply{}, err
	}
	return reply{}, waitAll(ctx,
		cdp.Start(s.bare.tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}),
		cdp.Start(s.bare.tab, page.StartScreencast, page.StartScreencastParams{MaxWidth: 16, MaxHeight: 16}))
}
