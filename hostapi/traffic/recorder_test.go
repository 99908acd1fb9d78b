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
	answer("/plain", "text/plain", fixed("你好 é"))
	answer("/cyrillic", "text/plain; charset=windows-1251", fixed("\xcf\xf0\xe8\xe2\xe5\xf2"))
	answer("/gbk", "application/json; charset=gbk", fixed("\"\xc4\xe3\xba\xc3\""))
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
	mux.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		conn, err := (&websocket.Upgrader{}).Upgrade(w, r, nil)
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

func TestEveryKindOfRequestIsRecorded(t *testing.T) {
	s := openShop(t, map[string]string{})
	s.run(`await (await fetch("/login?to=/api/me")).text();
		await new Promise((done) => { const x = new XMLHttpRequest(); x.open("PUT", "/api/xhr"); x.onload = done; x.send("a=1"); });
		await fetch("/api/blob", {method: "POST", body: new Blob(['{"n":1}'])}).then((r) => r.text());
		const form = new FormData(); form.append("password", "pw"); form.append("f", new File([new Uint8Array([0, 255])], "a.bin"));
		await fetch("/api/upload", {method: "POST", body: form}).then((r) => r.text());
		await fetch("/api/unread", {cache: "no-store"});
		navigator.sendBeacon("/api/beacon", "bye");
		await fetch("/empty", {method: "DELETE"});
		await fetch("/broken").catch(() => {});
		await new Promise((done) => { new Image().src = "/binary"; done(); });
		const socket = new WebSocket("ws://app.shop.test{{port}}/socket");
		await new Promise((done) => { socket.onopen = done; });
		socket.send(new Uint8Array(5));
		await new Promise((done) => { socket.onmessage = (e) => typeof e.data === "string" && done(); socket.send('{"token":"abc"}'); });`)
	out := s.export("/api/beacon", "/broken")

	login, me := s.one(out, "/login?to=/api/me"), s.one(out, ":"+s.port[1:]+"/api/me")
	s.equal("redirect", []any{login.Status, login.Response.Header("set-cookie"), me.RedirectedFrom == login.ID},
		[]any{303, "sid=«redacted»; Path=/; HttpOnly", true})
	s.equal("cookies sent", []string{login.Request.Header("cookie"), me.Request.Header("cookie")}, []string{"", "sid=«redacted»"})
	s.equal("fetch", []any{me.Type, me.Status, me.MimeType, me.Response.Body, me.TabID, me.Frame}, []any{"fetch", 200, "application/json", `{"path":"/api/me"}`, 7, ""})
	xhr := s.one(out, "/api/xhr")
	s.equal("xhr", []any{xhr.Type, xhr.Method, xhr.Request.Body}, []any{"xhr", "PUT", "a=1"})
	s.equal("blob", s.one(out, "/api/blob").Request.Body, `{"n":1}`)
	s.equal("upload", strings.Contains(s.one(out, "/api/upload").Request.Body, "name=\"password\"\r\n\r\n«redacted»\r\n"), true)
	beacon := s.one(out, "/api/beacon")
	s.equal("beacon", []any{beacon.Type, beacon.Request.Body}, []any{"beacon", "bye"})
	s.equal("no content", []any{s.one(out, "/empty").Status, s.one(out, "/empty").Failed}, []any{204, ""})
	s.equal("failure", s.one(out, "/broken").Failed, "net::ERR_EMPTY_RESPONSE")
	s.equal("unread", []any{s.one(out, "/api/unread").Response.Body, s.one(out, "/api/unread").Response.Partial}, []any{`{"path":"/api/unread"}`, false})
	s.equal("images", len(find(out, "/binary")), 0)

	socket := s.one(out, "/socket")
	var messages []string
	for _, m := range socket.Messages {
		messages = append(messages, fmt.Sprint(m.Sent, " ", m.BinaryBytes, m.Data))
	}
	slices.Sort(messages)
	s.equal("socket", []any{socket.Status, socket.Response.Partial, messages},
		[]any{101, true, []string{`false 0{"token":"«redacted»"}`, "false 5", `true 0{"token":"«redacted»"}`, "true 5"}})
}

func TestBodiesAreUnpackedAndDecoded(t *testing.T) {
	s := openShop(t, map[string]string{})
	want := map[string]string{
		"/plain": "你好 é", "/cyrillic": "Привет", "/gbk": `"你好"`, "/gzip": `{"packed":true}`, "/binary": "",
		"/mislabelled": `{"token":"«redacted»"}`,
	}
	for path := range want {
		s.run(`await (await fetch("` + path + `")).arrayBuffer()`)
	}
	out := s.export()
	for path, body := range want {
		s.equal(path, s.one(out, path).Response.Body, body)
	}
	binary := s.one(out, "/binary").Response
	s.equal("binary", []any{binary.HasBody, binary.Base64Chars}, []any{false, 4})
	s.equal("gaps", out.Gaps, []string{})
}

func TestOpenStreamsAreKeptAsPartial(t *testing.T) {
	s := openShop(t, map[string]string{})
	s.run(`await new Promise((done) => { new EventSource("/stream?text/event-stream").onmessage = (e) => e.data === "two" && done(); });
		for (const type of ["text/plain", "text/csv"]) {
			const stop = new AbortController();
			const reader = (await fetch("/stream?" + type, {signal: stop.signal})).body.pipeThrough(new TextDecoderStream()).getReader();
			for (let text = ""; !text.endsWith("two\n\n"); ) text += (await reader.read()).value;
			if (type === "text/csv") stop.abort();
		}`)
	s.recorder.Stop(t.Context())
	out := s.export()
	for _, path := range []string{"?text/event-stream", "?text/plain", "?text/csv"} {
		response := s.one(out, path).Response
		s.equal(path, []any{response.Body, response.Partial}, []any{"data: 你好😀\n\ndata: two\n\n", true})
	}
	s.gap(out, "3 responses had not ended")
}

func TestBodiesSurviveTheNavigationThatFollowsThem(t *testing.T) {
	s := openShop(t, map[string]string{"/hop": `<script>
		const n = Number(location.search.slice(1));
		fetch("/api/hop" + n, {method: "POST"}).then((r) => r.json()).then(() => {
			if (n < 8) location = "//" + (n % 2 ? "app.shop" : "other") + ".test:{{port}}/hop?" + (n + 1);
		});</script>`})
	s.run(`setTimeout(() => { location = "/hop?0"; })`)
	out := s.export("/api/hop8")
	for n := range 8 {
		path := fmt.Sprint("/api/hop", n)
		s.equal(path, s.one(out, path).Response.Body, `{"path":"`+path+`"}`)
	}
}

func TestScopeIsEachFramesSiteAndJSONElsewhere(t *testing.T) {
	s := openShop(t, map[string]string{"/widget": `<script>
		fetch("//cdn.widget.test:{{port}}/plain?frame").then((r) => r.text()).then(() => parent.postMessage("", "*"));</script>`})
	s.run(`for (const url of ["api.shop.test{{port}}/plain?sibling", "ads.test{{port}}/plain?ad", "maps.test{{port}}/api/map"])
			await (await fetch("//" + url)).text();
		await new Promise((done) => { onmessage = done; document.body.innerHTML = '<iframe src="//widget.test{{port}}/widget"></iframe>'; });`)
	out := s.export("?frame")
	s.one(out, "?sibling")
	s.one(out, "/api/map")
	inFrame := s.one(out, "?frame")
	s.equal("frame", []string{inFrame.Frame, inFrame.Response.Body}, []string{"http://widget.test" + s.port + "/widget", "你好 é"})
	s.equal("ad", len(find(out, "?ad")), 0)
	s.gap(out, "not stored: ads.test")

	for address, site := range map[string]string{
		"https://api.shop.co.uk/x": "shop.co.uk", "https://ann.github.io": "ann.github.io", "http://127.0.0.1:80/%": "127.0.0.1",
		"ws://[::1]:9/": "::1", "http://u:p@localhost?a": "localhost", "blob:https://a.b.test/1": "b.test",
	} {
		s.equal(address, siteOf(address), site)
	}
}

func TestWorkersAreRecordedOnceWithTheirSource(t *testing.T) {
	s := openShopAt(t, "127.0.0.1", map[string]string{
		"/own.js":    `fetch("/api/dedicated").then((r) => r.text()).then(postMessage)`,
		"/shared.js": `onconnect = ({ports: [port]}) => { port.onmessage = () => fetch("/api/shared").then((r) => r.text()).then((t) => port.postMessage(t)); }`,
		"/service.js": `onactivate = (e) => e.waitUntil(clients.claim());
			onfetch = (e) => e.respondWith(fetch(e.request));`,
	})
	s.run(`await fetch("/login?to=/empty");
		await new Promise((done) => { new Worker("/own.js").onmessage = done; });
		const {port} = new SharedWorker("/shared.js");
		port.start();
		setInterval(() => port.postMessage(0), 100);`)
	shared := find(s.export("/api/shared"), "/api/shared")[0]
	s.run(`await new Promise((done) => { navigator.serviceWorker.oncontrollerchange = done; navigator.serviceWorker.register("/service.js"); });
		await (await fetch("/api/passed")).text();`)
	out := s.export("/api/dedicated", "/api/shared", "/api/passed")
	for path, worker := range map[string]string{"/api/dedicated": "/own.js", "/api/passed": "/service.js"} {
		e := s.one(out, path)
		s.equal(path, []any{e.Worker, e.Request.Header("cookie"), e.Response.Body},
			[]any{"http://127.0.0.1" + s.port + worker, "sid=«redacted»", `{"path":"` + path + `"}`})
	}
	s.equal("shared", shared.Worker, "http://127.0.0.1"+s.port+"/shared.js")
	s.gap(out, "shared worker")
}

func TestRequestsAreTracedToTheirActionsButPollingIsNot(t *testing.T) {
	s := openShop(t, map[string]string{"/": `
		<button id="pay"><b>Pay now</b></button><button class="later">Search</button>
		<button onclick="setTimeout(() => fetch('/api/inline'), 30)">Inline</button><input aria-label="Name">
		<form method="post" action="/login?to=/done"><button>Sign in</button></form>
		<script>
			pay.onclick = async () => { await (await fetch("/api/pay")).text(); fetch("/api/receipt"); };
			document.addEventListener("click", (event) => {
				if (event.target.matches(".later")) { setTimeout(() => fetch("/api/debounced"), 50); event.target.remove(); }
			});
			document.querySelector("input").oninput = () => setTimeout(() => fetch("/api/suggest"), 200);
			setInterval(() => fetch("/api/poll-old"), 15);
		</script>`, "/done": "Done"})
	s.run(`setInterval(() => fetch("/api/poll-new"), 15);
		(function again() { fetch("/api/poll-chain"); setTimeout(again, 15); })();
		document.querySelector("input").focus();`)
	_, err := cdp.Do(t.Context(), s.page.Session(), input.InsertText, input.InsertTextParams{Text: "tea"})
	s.must(err)
	s.run(`setTimeout(() => fetch("/api/poll-once"), 100)`)
	s.click(`pay`)
	s.click(`document.querySelector(".later")`)
	s.export("/api/debounced")
	s.click(`document.querySelector("[onclick]")`)
	s.export("/api/receipt", "/api/inline", "/api/suggest", "/api/poll-once")
	s.click(`document.querySelector("form button")`)
	out := s.export(s.port + "/done")

	for path, want := range map[string]string{
		"/api/pay": "click on button 'Pay now' #pay", "/api/receipt": "click on button 'Pay now' #pay",
		"/api/debounced": "click on button 'Search' button.later", "/api/inline": "click on button 'Inline' body > button:nth-of-type(2)",
		"/api/suggest": `fill on textbox 'Name' input[aria-label="Name"]`, "?to=/done": "click on button 'Sign in' form > button:nth-of-type(1)",
	} {
		if trigger := s.one(out, path).Trigger; trigger == nil || trigger.String()+" "+trigger.Selector != want {
			t.Errorf("%s: got %#v, want %s", path, trigger, want)
		}
	}
	s.equal("type", s.one(out, "?to=/done").Type, "form")
	for _, e := range out.Log.Entries {
		if strings.Contains(e.URL, "poll") && e.Trigger != nil {
			t.Errorf("%s is blamed on %s", e.URL, e.Trigger)
		}
	}
}

func TestNoneOfAThousandRequestsIsLost(t *testing.T) {
	s := openShop(t, map[string]string{})
	s.run(`await Promise.all(Array.from({length: 1000}, (_, i) => fetch("/api/items/" + i).then((r) => r.text())))`)
	out := s.export()
	for _, e := range out.Log.Entries {
		s.equal(e.URL, e.Response.Body, `{"path":"`+e.URL[strings.Index(e.URL, "/api"):]+`"}`)
	}
	s.equal("requests", []any{len(out.Log.Entries), len(out.Log.Endpoints), out.Gaps}, []any{1000, 1, []string{}})
}

func TestLongBodiesGoToFilesOrAreCut(t *testing.T) {
	s := openShop(t, map[string]string{})
	s.run(`for (const size of [1, 6, 21]) await (await fetch("/long?" + size)).arrayBuffer()`)
	out := s.export()
	whole, cut, tooLong := s.one(out, "?1"), s.one(out, "?6").Response, s.one(out, "?21").Response
	s.equal("file", []any{whole.Response.HasBody, whole.Response.BodyRef, len(out.Bodies[0].Text)}, []any{false, "bodies/" + whole.ID + ".json", 1 << 20 / 10 * 10})
	s.equal("cut", []any{cut.Truncated, cut.TruncatedAt, cut.Chars}, []any{true, longestBodyChars, 6 << 20 / 10 * 10})
	s.equal("too long", []any{tooLong.Truncated, tooLong.HasBody, tooLong.Note != ""}, []any{true, false, true})
	s.gap(out, "2 bodies were too long")
}

func TestBufferDropsTheOldestAndSaysSo(t *testing.T) {
	var b buffer
	body := strings.Repeat("x", 1<<20)
	for i := range mostEntries + 5 {
		x := &exchange{Request: &Request{}}
		if b.add(x); i >= mostEntries-100 && b.reserve(x, len(body)) {
			x.response = netlog.Side{Body: body, HasBody: true}
		}
	}
	kept := 0
	for _, x := range b.ended {
		kept += len(x.response.Body)
	}
	gaps := strings.Join(b.gaps(nil), " ")
	if len(b.ended) != mostEntries || kept != mostBytes || b.ended[mostEntries-1].response.Body == "" ||
		!strings.Contains(gaps, "5 of the oldest requests were dropped") || !strings.Contains(gaps, "41 of the oldest requests lost") {
		t.Errorf("%d entries with %d bytes; %s", len(b.ended), kept, gaps)
	}
}

func TestQuietWaitsForRequestsButNotForStreamsOrPolling(t *testing.T) {
	s := openShop(t, map[string]string{})
	s.recorder.Stop(t.Context())
	finished := make(chan *Request, 1)
	w, err := Watch(t.Context(), s.page, func(e Event) {
		if e.Stage == Finished && strings.HasSuffix(e.Request.URL, "/api/second") {
			finished <- e.Request
		}
	})
	s.must(err)
	defer w.Close()
	s.run(`new EventSource("/stream?text/event-stream");
		setInterval(() => fetch("/api/poll?t=" + Date.now()), 200);
		await (await fetch("/api/first")).text();
		fetch("/api/second").then((r) => r.text());`)
	s.must(w.Quiet(t.Context(), time.Second))
	select {
	case request := <-finished:
		body, err := request.Body(t.Context())
		s.equal("body", []any{string(body), err, w.InFlight()}, []any{`{"path":"/api/second"}`, nil, 0})
	default:
		t.Error("the page was called quiet before its request ended")
	}
}
