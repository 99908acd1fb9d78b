// Package scripts_test checks browser_run_code, site_inject and `sitehand run` through the real binary.
package scripts_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestMain(m *testing.M) { sitetest.Main(m) }

type args = map[string]any

const sessionCookie = "c00k1e-9f8e7d6c5b4a39281706"

// serveSite's /strict has a policy that allows no inline script or style, and no eval.
func serveSite(t *testing.T) string {
	const home = `<!doctype html><title>Home</title><script src="/app.js"></script><h1>Hello</h1><script src="/last.js"></script>`
	mux := http.NewServeMux()
	files := browsertest.Files(map[string]string{
		"/": home, "/other": home, "/strict": home,
		"/app.js":  `window.app = {version: 7, sawEarly: window.early ?? null}`,
		"/last.js": "",
		"/framed":  `<iframe src="http://frame.test:{{port}}/other"></iframe>`,
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/strict" {
			w.Header().Set("Content-Security-Policy", "default-src 'self'; require-trusted-types-for 'script'")
		}
		http.SetCookie(w, &http.Cookie{Name: "session", Value: sessionCookie, HttpOnly: true})
		files.ServeHTTP(w, r)
	})
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		kind, _, _ := strings.Cut(r.Header.Get("Content-Type"), ";")
		w.Header().Set("Content-Type", "application/json")
		http.SetCookie(w, &http.Cookie{Name: "session", Value: sessionCookie, HttpOnly: true})
		fmt.Fprintf(w, `{"method":%q,"signedIn":%t,"type":%q,"body":%q}`, r.Method, len(r.Cookies()) > 0, kind, body)
	})
	mux.HandleFunc("/huge", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 32<<20+1)) })
	mux.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	return browsertest.ServeHandler(t, mux)
}

// tab adds this package's shorthands to an open page.
type tab struct{ sitetest.Tab }

func open(t *testing.T, path string, env ...string) tab {
	t.Helper()
	origin := serveSite(t)
	return tab{sitetest.Start(t, env...).OpenTab(origin + path)}
}

func (p tab) run(code string) string {
	p.T.Helper()
	return p.Do("browser_run_code", args{"code": code}).String("output")
}

func (p tab) expect(code, want string) {
	p.T.Helper()
	result := p.Send("browser_run_code", p.With(args{"code": code})).Wait()
	if result.Fields["output"] != want {
		p.T.Errorf("%s\n got %s\nwant %s", code, result.Text, want)
	}
}
