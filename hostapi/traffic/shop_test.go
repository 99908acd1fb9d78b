package traffic

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"
	"github.com/gorilla/websocket"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/page/pagetest"
	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

func TestMain(m *testing.M) { pagetest.Main(m) }

const sessionCookie = "c00k1e5f3a9d71b2e4"

// shop is a recorded page at app.shop.test, whose server has a route for each kind of traffic.
type shop struct {
	*testing.T
	page     *page.Page
	recorder *Recorder
	port     string
}

func openShop(t *testing.T, files map[string]string) *shop {
	t.Helper()
	return openShopAt(t, "app.shop.test", files)
}

func openShopAt(t *testing.T, host string, files map[string]string) *shop {
	t.Helper()
	if files["/"] == "" {
		files["/"] = "<title>Shop</title>"
	}
	origin := browsertest.ServeHandler(t, routes(files))
	s := &shop{T: t, port: origin[strings.LastIndexByte(origin, ':'):]}
	s.page = pagetest.Open(t, "http://"+host+s.port+"/")
	s.recorder = Of(s.page)
	s.must(s.recorder.Start(t.Context(), redact.New()))
	return s
}

func routes(files map[string]string) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", browsertest.Files(files))
	answer := func(path, contentType string, body func(*http.Request) string) {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Access-Control-Allow-Origin", "*")
			w.Header().Set("Content-Type", contentType)
			_, _ = io.WriteString(w, body(r))
		})
	}
	fixed := func(text string) func(*http.Request) string { return func(*http.Request) string { return text } }
	answer("/api/", "application/json", func(r *http.Request) string { return fmt.Sprintf(`{"path":%q}`, r.URL.Path) })
	answer("/brief", "text/event-stream", fixed("retry: 10\ndata: é\n\n"))
	answer("/plain", "text/plain", fixed("你好 é"))
	answer("/cyrillic", "text/plain; charset=windows-1251", fixed("\xcf\xf0\xe8\xe2\xe5\xf2"))
	answer("/gbk", "application/json; charset=gbk", fixed("\"\xc4\xe3\xba\xc3\""))
	answer("/wide", "application/json; charset=utf-16le", fixed("[\x001\x00]\x00"))
	answer("/marked", "application/json", fixed("\xfe\xff\x00[\x00\xe9\x00]"))
	answer("/binary", "application/octet-stream", fixed("\x00\xff\xfe"))
	answer("/mislabelled", "application/octet-stream", fixed(`{"token":"abc"}`))
	answer("/long", "text/plain", func(r *http.Request) string {
		var megabytes int
		_, _ = fmt.Sscan(r.URL.RawQuery, &megabytes)
		return strings.Repeat("long text ", megabytes<<20/10)
	})
	mux.HandleFunc("/gzip", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		_, _ = io.WriteString(packed, `{"packed":true}`)
		_ = packed.Close()
	})
	mux.HandleFunc("/tagged", func(w http.ResponseWriter, r *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack() // net/http leaves the length out of a 304
		status, body := "200 OK", "kept"
		if r.Header.Get("If-None-Match") != "" {
			status, body = "304 Not Modified", ""
		}
		_, _ = fmt.Fprintf(conn, "HTTP/1.1 %s\r\nETag: \"a\"\r\nCache-Control: no-cache\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s", status, len(body), body)
		_ = conn.Close()
	})
	mux.HandleFunc("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	mux.HandleFunc("/broken", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	mux.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: sessionCookie, Path: "/", HttpOnly: true})
		http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusSeeOther)
	})
	mux.HandleFunc("/stream", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", r.URL.RawQuery)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		text := []byte("data: 你好😀\n\ndata: two\n\n")
		split := bytes.Index(text, []byte("😀")) + 2
		for _, chunk := range [][]byte{text[:split], text[split:]} {
			_, _ = w.Write(chunk)
			_ = http.NewResponseController(w).Flush()
			time.Sleep(20 * time.Millisecond) // so that they travel as two chunks
		}
		<-r.Context().Done()
	})
	tick := make(chan bool, 1)
	mux.HandleFunc("/tick", func(http.ResponseWriter, *http.Request) { tick <- true })
	mux.HandleFunc("/ticks", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for http.NewResponseController(w).Flush() == nil {
			select {
			case <-tick:
				_, _ = io.WriteString(w, "event: tick\ndata: a\ndata: b\n\n")
			case <-r.Context().Done():
				return
			}
		}
	})
	mux.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		conn, err := (&websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}).Upgrade(w, r, nil)
		for err == nil {
			var kind int
			var data []byte
			if kind, data, err = conn.ReadMessage(); err == nil {
				err = conn.WriteMessage(kind, data)
			}
		}
	})
	return mux
}

func (s *shop) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// run runs the body of an async function in the page. {{port}} stands for the server's port, with its colon.
func (s *shop) run(body string, into ...any) {
	s.Helper()
	result, err := cdp.Do(s.Context(), s.page.Session(), runtime.Evaluate, runtime.EvaluateParams{
		Expression:   "(async () => {" + strings.ReplaceAll(body, "{{port}}", s.port) + "})()",
		AwaitPromise: new(true), ReturnByValue: new(true),
	})
	if s.must(err); result.ExceptionDetails != nil {
		s.Fatal(page.ExceptionText(result.ExceptionDetails))
	}
	for _, out := range into {
		s.must(jsonx.Unmarshal(result.Result.Value, out))
	}
}

// click clicks as a user does, without sitehand's own actions.
func (s *shop) click(element string) {
	s.Helper()
	var at [2]float64
	s.run(`const r = `+element+`.getBoundingClientRect(); return [r.x + r.width / 2, r.y + r.height / 2]`, &at)
	for _, kind := range []input.DispatchMouseEventType{"mousePressed", "mouseReleased"} {
		_, err := cdp.Do(s.Context(), s.page.Session(), input.DispatchMouseEvent,
			input.DispatchMouseEventParams{Type: kind, X: at[0], Y: at[1], Button: "left", ClickCount: 1})
		s.must(err)
	}
}

// export waits until each of the paths has been answered or has failed.
func (s *shop) export(paths ...string) Export {
	s.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; {
		changed := s.recorder.monitor.changed.Next()
		out, err := s.recorder.Export(s.Context(), 7)
		s.must(err)
		missing := slices.IndexFunc(paths, func(path string) bool {
			found := find(out, path)
			return len(found) == 0 || found[0].Status == 0 && found[0].Failed == ""
		})
		if missing < 0 {
			return out
		}
		select {
		case <-changed:
		case <-time.After(time.Until(deadline)):
			s.Fatalf("%s is not among %+v", paths[missing], out.Log.Entries)
		}
	}
}

func find(out Export, path string) []netlog.Entry {
	return slices.DeleteFunc(slices.Clone(out.Log.Entries), func(e netlog.Entry) bool { return !strings.HasSuffix(e.URL, path) })
}

func (s *shop) one(out Export, path string) *netlog.Entry {
	s.Helper()
	found := find(out, path)
	if len(found) != 1 {
		s.Fatalf("%d entries for %s among %+v", len(found), path, out.Log.Entries)
	}
	return &found[0]
}

func (s *shop) equal(what string, got, want any) {
	s.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.Errorf("%s: got %.300v, want %v", what, fmt.Sprint(got), want)
	}
}

func (s *shop) gap(out Export, words string) {
	s.Helper()
	if !strings.Contains(strings.Join(out.Gaps, "\n"), words) {
		s.Errorf("no gap says %q: %q", words, out.Gaps)
	}
}

// awaitTaps waits until the recorder has by itself begun to read every open response.
func (s *shop) awaitTaps() {
	s.Helper()
	deadline := time.Now().Add(30 * time.Second)
	for waiting := true; waiting; time.Sleep(trickleTime) {
		s.recorder.locked(func() {
			waiting = slices.ContainsFunc(s.recorder.openInOrder(), func(x *exchange) bool { return x.stream == nil })
		})
		if time.Now().After(deadline) {
			s.Fatal("an open response is not being read")
		}
	}
	s.recorder.owed.wait(s.Context())
}
