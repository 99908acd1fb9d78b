// Package userbrowser plays the user for tests and benchmarks: it runs a full browser with sitehand's extension,
// and works its tabs and popup by hand. No flag spares background tabs, as none does in a user's browser.
package userbrowser

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/target"

	"github.com/sitehand/sitehand/drivers/cdp"
)

// Options say what to start.
type Options struct {
	Executable string
	// Dir holds the profile and the downloads.
	Dir string
	// Extensions are folders to load, sitehand's first.
	Extensions []string
	// Window needs a display.
	Window bool
}

// Browser is a running browser, and a connection to it that is not the extension's.
type Browser struct {
	*cdp.Conn
	// Origin is that of sitehand's extension.
	Origin  string
	process *exec.Cmd
}

// Start launches the browser. It ends when its pipe closes, and so with this process.
func Start(options Options) (*Browser, error) {
	origin, err := originOf(options.Extensions[0])
	if err = errors.Join(err, prepareProfile(options.Dir)); err != nil {
		return nil, err
	}
	process := exec.Command(options.Executable,
		"--remote-debugging-pipe", "--user-data-dir="+options.Dir, "--load-extension="+strings.Join(options.Extensions, ","),
		"--no-first-run", "--no-default-browser-check", "--no-sandbox", "--password-store=basic", "--window-size=1280,860",
		"--disable-background-networking", "--disable-component-update", "--site-per-process",
		"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup", "about:blank")
	if !options.Window {
		process.Args = append(process.Args, "--headless", "--screen-info={1600x1000}")
	}
	process.Env = append(os.Environ(), "LANGUAGE=en")
	browserReads, commands, readErr := os.Pipe()
	replies, browserWrites, writeErr := os.Pipe()
	process.ExtraFiles = []*os.File{browserReads, browserWrites}
	if err := errors.Join(readErr, writeErr, process.Start(), browserReads.Close(), browserWrites.Close()); err != nil {
		return nil, err
	}
	return &Browser{cdp.NewConn(cdp.Pipe(commands, replies)), origin, process}, nil
}

// prepareProfile keeps downloads out of the real user's folder.
func prepareProfile(dir string) error {
	preferences := filepath.Join(dir, "Default", "Preferences")
	if _, err := os.Stat(preferences); err == nil {
		return nil
	}
	text := fmt.Sprintf(`{"download": {"default_directory": %q}, "extensions": {"ui": {"developer_mode": true}},
		"profile": {"default_content_setting_values": {"automatic_downloads": 1}}}`, filepath.Join(dir, "Downloads"))
	return errors.Join(os.MkdirAll(filepath.Dir(preferences), 0o700), os.WriteFile(preferences, []byte(text), 0o600))
}

// originOf works out an unpacked extension's id: the hash of its path, in the letters a to p.
func originOf(folder string) (string, error) {
	folder, err := filepath.EvalSymlinks(folder)
	digest, id := sha256.Sum256([]byte(folder)), []byte{}
	for _, b := range digest[:16] {
		id = append(id, 'a'+b>>4, 'a'+b&15)
	}
	return "chrome-extension://" + string(id), err
}

// Quit ends the browser as its menu does, so that the profile is saved.
func (b *Browser) Quit() {
	cdp.Start(b.Root(), browser.Close, cdp.Empty{})
	stuck := time.AfterFunc(time.Minute, func() { _ = b.process.Process.Kill() })
	defer stuck.Stop()
	_ = b.process.Wait() // how it ends is of no interest
	b.Close(errors.New("the user's browser has quit"))
}

// Open opens a tab in front, as the user would.
func (b *Browser) Open(ctx context.Context, url string) (*Tab, error) {
	created, err := cdp.Do(ctx, b.Root(), target.CreateTarget, target.CreateTargetParams{URL: url})
	if err != nil {
		return nil, err
	}
	tab, err := b.attach(ctx, created.TargetID)
	if err != nil {
		return nil, err
	}
	return tab, tab.Await(ctx, `location.href !== "about:blank" && document.readyState === "complete"`)
}

// Find waits for a tab, popup or worker that has part in its URL.
func (b *Browser) Find(ctx context.Context, part string) (*Tab, error) {
	var found target.ID
	err := poll(ctx, func() bool {
		listed, _ := cdp.Do(ctx, b.Root(), target.GetTargets, target.GetTargetsParams{}) // a failure lists nothing
		for _, info := range listed.TargetInfos {
			if strings.Contains(info.URL, part) {
				found = info.TargetID
			}
		}
		return found != ""
	})
	if err != nil {
		return nil, fmt.Errorf("waiting for %s: %w", part, err)
	}
	return b.attach(ctx, found)
}

func (b *Browser) attach(ctx context.Context, id target.ID) (*Tab, error) {
	attached, err := cdp.Do(ctx, b.Root(), target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	return &Tab{b.Session(attached.SessionID), id}, err
}

// Worker is the extension's service worker. It does not stop for idleness until the Tab is left.
func (b *Browser) Worker(ctx context.Context) (*Tab, error) {
	worker, err := b.Find(ctx, b.Origin+"/worker/")
	if err != nil {
		return nil, err
	}
	// A worker is listed before it has its APIs, and reaching for them that early ends it.
	return worker, worker.Await(ctx, `self.serviceWorker?.state === "activated"`)
}

// StopWorker ends the worker, as the browser may at any time.
func (b *Browser) StopWorker(ctx context.Context) error {
	worker, err := b.Worker(ctx)
	if err == nil {
		worker.Leave()
		_, err = cdp.Do(ctx, b.Root(), target.CloseTarget, target.CloseTargetParams{TargetID: worker.Target})
	}
	return err
}

// Popup opens the extension's popup from its toolbar button.
func (b *Browser) Popup(ctx context.Context) (*Tab, error) {
	worker, err := b.Worker(ctx)
	if err != nil {
		return nil, err
	}
	defer worker.Leave()
	if err := worker.Await(ctx, "chrome.action.openPopup().then(() => true)"); err != nil {
		return nil, err
	}
	popup, err := b.Find(ctx, b.Origin+"/popup/")
	if err != nil {
		return nil, err
	}
	return popup, popup.Await(ctx, `document.querySelector("#status").dataset.state`)
}

// Pair imports bridge.json in the popup, and waits until the extension is linked.
func (b *Browser) Pair(ctx context.Context, tokenFile string) error {
	popup, err := b.Popup(ctx)
	if err != nil {
		return err
	}
	return errors.Join(popup.Choose(ctx, "#file", tokenFile), popup.AwaitState(ctx, "linked"), popup.Close(ctx))
}
