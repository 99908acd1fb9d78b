package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/drivers/launch"
	"github.com/sitehand/sitehand/hostapi/capture"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/runtime/wasm"
	"github.com/sitehand/sitehand/scripts/plugins/record"
)

const helperNames = "listElements, finderSelectors, firstMatches, keysOf, labelled, click, shown, settled, build, redeploy"

//go:embed page
var pageFiles embed.FS

// lab is a browser that resolves loopback only, with the product's own capture and modules.
type lab struct {
	options
	home    string
	browser *launch.Browser
	runner  *wasm.Runner
	helpers string // finder and the scripts in page/, as one expression
}

func newLab(ctx context.Context, o options) (l *lab, err error) {
	l = &lab{options: o}
	if l.cache, err = filepath.Abs(o.cache); err != nil {
		return nil, err
	}
	if l.helpers, err = l.linkHelpers(ctx); err != nil {
		return nil, err
	}
	if l.home, err = os.MkdirTemp("", "sitehand-durability-"); err != nil {
		return nil, err
	}
	if l.browser, err = launch.Start(ctx, launch.Options{Executable: browsertest.Executable(), Headless: true, Home: l.home}); err != nil {
		return nil, errors.Join(err, os.RemoveAll(l.home))
	}
	l.runner = wasm.NewRunner(filepath.Join(l.cache, "wasm"))
	return l, nil
}

func (l *lab) close() {
	l.runner.Close()
	l.browser.Close()
	os.RemoveAll(l.home)
}

func (l *lab) linkHelpers(ctx context.Context) (string, error) {
	dir, err := l.unpacked(ctx, "@medv/finder", "4.0.2")
	if err != nil {
		return "", err
	}
	finder, findErr := os.ReadFile(filepath.Join(dir, "finder.js"))
	probe, probeErr := pageFiles.ReadFile("page/probe.js")
	redeploy, redeployErr := pageFiles.ReadFile("page/redeploy.js")
	_, body, _ := strings.Cut(string(redeploy), `"./probe.js";`)
	source := strings.ReplaceAll("\n"+string(finder)+"\n"+string(probe)+body, "\nexport ", "\n")
	return "window.durability = (() => {" + source + "\nreturn { " + helperNames + " }; })(); null", errors.Join(findErr, probeErr, redeployErr)
}

// tab is an open page, with the helpers in it.
type tab struct {
	*page.Page
	lab *lab
}

func (l *lab) visit(ctx context.Context, url string, use func(tab) error) error {
	jar, err := l.browser.NewContext(ctx)
	if err != nil {
		return err
	}
	defer l.browser.CloseContext(context.WithoutCancel(ctx), jar) //nolint:errcheck // it goes with the browser at the latest
	opened, err := l.browser.Open(ctx, drivers.OpenRequest{Context: jar})
	if err != nil {
		return err
	}
	session, err := l.browser.Attach(ctx, opened.ID)
	if err != nil {
		return err
	}
	t := tab{page.New(page.Options{ID: opened.ID, Browser: l.browser, Tab: opened, Session: session}, nil), l}
	if err := t.Ready(ctx); err != nil {
		return err
	}
	if _, err := t.Navigate(ctx, url, page.Load); err != nil {
		return err
	}
	if err := t.evaluate(ctx, l.helpers, nil); err != nil {
		return err
	}
	return use(t)
}

func (t tab) evaluate(ctx context.Context, expression string, out any) error {
	result, err := cdp.Do(ctx, t.Session(), runtime.Evaluate, runtime.EvaluateParams{
		Expression: expression, ReturnByValue: new(true), AwaitPromise: new(true),
	})
	switch {
	case err != nil:
		return err
	case result.ExceptionDetails != nil:
		return fmt.Errorf("%s: %s", t.URL(), result.ExceptionDetails.Exception.Description)
	case out == nil:
		return nil
	}
	return jsonx.Unmarshal(result.Result.Value, out)
}

// call runs a function, given as source that may use the helpers.
func (t tab) call(ctx context.Context, function string, out any, args ...any) error {
	encoded, err := jsonx.Marshal(args)
	if err != nil {
		return err
	}
	return t.evaluate(ctx, "(({ "+helperNames+" }) => ("+function+")(..."+string(encoded)+"))(durability)", out)
}

// version is a page at one moment. The helpers know an element by its place in Elements.
type version struct {
	record.Record
	elements []int32 // the nodes of the top document, in order
}

// read records the page as a capture does, and has the helpers list the same elements.
func (t tab) read(ctx context.Context) (*version, error) {
	const attempts = 5
	for range attempts {
		reading, err := capture.Source{Page: t.Page, Redactor: redact.New(), Runner: t.lab.runner}.Read(ctx, capture.ReadOptions{})
		if err != nil {
			return nil, err
		}
		reading.Close(ctx)
		v, recorded, listed := &version{Record: reading.Record}, []string(nil), ""
		for i, node := range v.Tree.Nodes {
			if node.Kind == record.Element && node.Root == 0 {
				v.elements, recorded = append(v.elements, int32(i)), append(recorded, v.Tree.Get(node.Tag))
			}
		}
		if err := t.call(ctx, "listElements", &listed); err != nil || listed == strings.Join(recorded, " ") {
			return v, err
		}
	}
	return nil, fmt.Errorf("%s keeps changing", t.URL())
}

// controls returns the places of the visible interactive elements.
func (v *version) controls() (places []int) {
	for place, i := range v.elements {
		if node := &v.Tree.Nodes[i]; node.Is(record.Interactive|record.Visible) && node.Number != record.None {
			places = append(places, place)
		}
	}
	return places
}
