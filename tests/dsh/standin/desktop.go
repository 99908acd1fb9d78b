package standin

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/extension"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/browsertest"
)

//go:embed testdata/shell.html
var shellPage string

// Desktop acts as DSH Desktop is known to. Its window is a tab that runs the plugin's real browser half over
// a small sidebar, each webview is another tab, and its port presents them as Electron would.
// A command that would harm the real one fails the test.
type Desktop struct {
	// PortFile is its DevToolsActivePort.
	PortFile string

	t        testing.TB
	chromium *Chromium
	shell    *page.Page
	guests   sync.Map // target id to *page.Page
}

// StartDesktop runs one until the test ends, showing the conversation session-a.
func StartDesktop(t testing.TB) *Desktop {
	t.Helper()
	d := &Desktop{t: t, chromium: StartChromium(t), PortFile: filepath.Join(t.TempDir(), "DevToolsActivePort")}
	app := http.NewServeMux()
	app.Handle("/{$}", browsertest.Files(map[string]string{"/": shellPage}))
	app.Handle("/sitehand/", http.StripPrefix("/sitehand", http.FileServerFS(extension.DSH())))
	app.HandleFunc("/guest/{operation}", d.serveGuest)
	d.shell = d.chromium.Open(t, browsertest.ServeHandler(t, app))
	d.Do("until(() => globalThis.sitehandSidebar)")
	d.Listen()
	return d
}

// Listen opens a new port and records it, as each start of the app does.
func (d *Desktop) Listen() {
	port := http.NewServeMux()
	port.Handle("/json/version", browsertest.Files(map[string]string{
		"/json/version": `{"webSocketDebuggerUrl": "ws://127.0.0.1:{{port}}` + d.chromium.SocketPath + `"}`,
	}))
	port.HandleFunc(d.chromium.SocketPath, d.serveSocket)
	origin := browsertest.ServeHandler(d.t, port)
	record := origin[strings.LastIndex(origin, ":")+1:] + "\n" + d.chromium.SocketPath
	must(d.t, os.WriteFile(d.PortFile, []byte(record), 0o600))
}

// Do evaluates an expression in the window, as the user or to look, and returns its value as JSON.
func (d *Desktop) Do(expression string) string {
	d.t.Helper()
	value, err := evaluate(d.t.Context(), d.shell, expression)
	must(d.t, err)
	return value
}

func evaluate(ctx context.Context, p *page.Page, expression string) (string, error) {
	evaluated, err := cdp.Do(ctx, p.Session(), runtime.Evaluate,
		runtime.EvaluateParams{Expression: expression, AwaitPromise: new(true), ReturnByValue: new(true)})
	if err != nil {
		return "", err
	}
	if evaluated.ExceptionDetails != nil {
		return "", fmt.Errorf("%s: %s", expression, evaluated.ExceptionDetails.Exception.Description)
	}
	return string(evaluated.Result.Value), nil
}

// serveGuest is Electron's side of a webview element.
func (d *Desktop) serveGuest(w http.ResponseWriter, r *http.Request) {
	answer, err := d.operate(r.Context(), r.PathValue("operation"), r.FormValue("id"), r.FormValue("text"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/plain")
	_, _ = io.WriteString(w, answer)
}

func (d *Desktop) operate(ctx context.Context, operation, id, text string) (string, error) {
	if operation == "open" {
		guest, err := d.chromium.newTab(ctx)
		if err != nil {
			return "", err
		}
		d.guests.Store(guest.Tab().ID, guest)
		go guest.Navigate(d.t.Context(), text, page.Commit) //nolint:errcheck // a webview shows its failure itself
		return guest.Tab().ID, nil
	}
	stored, _ := d.guests.Load(id)
	guest := stored.(*page.Page)
	switch operation {
	case "url":
		return guest.URL(), nil
	case "evaluate":
		return evaluate(ctx, guest, text)
	}
	return "", d.chromium.browser.CloseTab(ctx, id)
}
