package traffic

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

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
		"/mislabelled": `{"token":"«redacted»"}`, "/wide": "[1]", "/marked": "[é]",
	}
	for path := range want {
		s.run(`await (await fetch("` + path + `")).arrayBuffer()`)
	}
	s.run(`const body = await new Response(new Blob(['{"pw":"a"}']).stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
		await (await fetch("/api/packed", {method: "POST", headers: {"Content-Encoding": "gzip"}, body})).text()`)
	s.run(`for (const _ of [1, 2]) await (await fetch("/tagged")).text()`)
	out := s.export()
	s.equal("revalidated", find(out, "/tagged")[1].Response.Body, "kept")
	s.equal("packed request", s.one(out, "/api/packed").Request.Body, `{"pw":"«redacted»"}`)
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
			window.cancel = new AbortController();
			const reader = (await fetch("/stream?" + type, {signal: cancel.signal})).body.pipeThrough(new TextDecoderStream()).getReader();
			for (let text = ""; !text.endsWith("two\n\n"); ) text += (await reader.read()).value;
		}`)
	s.awaitTaps()
	s.run(`cancel.abort()`)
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
		fetch("/api/hop" + n, {method: "POST"}).then((r) => n < 4 && r.json()).then(() => {
			if (n < 8) location = "//" + (n % 2 ? "app.shop" : "other") + ".test:{{port}}/hop?" + (n + 1);
		});</script>`})
	s.run(`setTimeout(() => { location = "/hop?0"; })`)
	out := s.export("/api/hop8")
	for n := range 8 {
		path := fmt.Sprint("/api/hop", n)
		e := s.one(out, path)
		s.equal(path, []any{e.Response.Body, e.Response.Partial, e.Failed, e.Response.Note}, []any{`{"path":"` + path + `"}`, false, "", ""})
	}
}

func TestEachConnectionOfAnEventSourceIsAnEntry(t *testing.T) {
	s := openShop(t, map[string]string{})
	s.run(`const events = new EventSource("/brief");
		await new Promise((done) => { let errors = 0; events.onerror = () => ++errors === 3 && done(events.close()); });`)
	ids := map[string]bool{}
	for _, e := range find(s.export(), "/brief") {
		ids[e.ID] = true
		s.equal("body", e.Response.Body, "retry: 10\ndata: é\n\n")
	}
	s.equal("ids", len(ids), 3)
}

func TestScopeIsEachFramesSiteAndJSONElsewhere(t *testing.T) {
	s := openShop(t, map[string]string{"/widget": `<script>
		fetch("//cdn.widget.test:{{port}}/plain?frame").then((r) => r.text()).then(() => parent.postMessage("", "*"));</script>`})
	s.run(`for (const url of ["api.shop.test{{port}}/plain?sibling", "ads.test{{port}}/plain?ad", "maps.test{{port}}/api/map"])
			await (await fetch("//" + url)).text();
		for (const [host, text] of [["chat", '42["hello"]'], ["game", "move"]]) await new Promise((done) => {
			const socket = new WebSocket("ws://" + host + ".test{{port}}/socket?" + host);
			socket.onopen = () => socket.send(text);
			socket.onmessage = done;
		});
		await new Promise((done) => { onmessage = done; document.body.innerHTML = '<iframe src="//widget.test{{port}}/widget"></iframe>'; });`)
	out := s.export("?frame")
	s.one(out, "?sibling")
	s.one(out, "/api/map")
	inFrame := s.one(out, "?frame")
	s.equal("frame", []string{inFrame.Frame, inFrame.Response.Body}, []string{"http://widget.test" + s.port + "/widget", "你好 é"})
	s.equal("others", []int{len(s.one(out, "?chat").Messages), len(find(out, "?game")), len(find(out, "?ad"))}, []int{2, 0, 0})
	s.gap(out, "not stored: ads.test, game.test")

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
		"/shared.js": `const first = fetch("/api/shared").then((r) => r.text()); onconnect = async (e) => e.ports[0].postMessage(await first)`,
		"/service.js": `onactivate = (e) => e.waitUntil(clients.claim());
			onfetch = (e) => e.respondWith(fetch(e.request));`,
	})
	s.run(`await fetch("/login?to=/empty");
		await new Promise((done) => { new Worker("/own.js").onmessage = done; });
		await new Promise((done) => { new SharedWorker("/shared.js").port.onmessage = done; });`)
	s.run(`await new Promise((done) => { navigator.serviceWorker.oncontrollerchange = done; navigator.serviceWorker.register("/service.js"); });
		await (await fetch("/api/passed")).text();`)
	out := s.export("/api/dedicated", "/api/shared", "/api/passed")
	for path, worker := range map[string]string{"/api/dedicated": "/own.js", "/api/passed": "/service.js"} {
		e := s.one(out, path)
		s.equal(path, []any{e.Worker, e.Request.Header("cookie"), e.Response.Body},
			[]any{"http://127.0.0.1" + s.port + worker, "sid=«redacted»", `{"path":"` + path + `"}`})
	}
	s.equal("count", []int{s.recorder.Count(), s.recorder.List(t.Context(), Filter{}, 1).Matches}, []int{len(out.Log.Entries), len(out.Log.Entries)})
	first := s.one(out, "/api/shared")
	s.equal("shared", []string{first.Worker, first.Response.Body}, []string{"http://127.0.0.1" + s.port + "/shared.js", `{"path":"/api/shared"}`})
	s.gap(out, "shared worker")
}

func TestConnectionsOlderThanTheRecordingAreJoined(t *testing.T) {
	s := openShop(t, map[string]string{})
	s.recorder.Stop(t.Context())
	s.run(`window.connect = (name) => new Promise((done) => { new WebSocket("ws://app.shop.test{{port}}/socket?" + name).onopen = (e) => done(e.target); });
		window.say = (socket, text) => new Promise((done) => { socket.onmessage = done; socket.send(text); });
		window.old = await connect("old");
		window.ticks = new EventSource("/ticks");
		await new Promise((done) => { ticks.onopen = done; });`)
	s.must(s.recorder.Start(t.Context(), redact.New()))
	s.run(`await say(await connect("new"), "hello");
		await say(old, '{"token":"abc"}');
		await new Promise((done) => { ticks.addEventListener("tick", done); fetch("/tick"); });`)
	out := s.export()
	socket := s.one(out, "/socket?old")
	s.equal("socket", []any{socket.Type, len(socket.Messages), socket.Messages[0].Data}, []any{"websocket", 2, `{"token":"«redacted»"}`})
	s.equal("events", s.one(out, "/ticks").Response.Body, "event: tick\ndata: a\ndata: b\n\n")
	s.gap(out, "open before the recording began")

	s.run(`window.other = await connect("other")`)
	s.recorder.Stop(t.Context())
	s.must(s.recorder.Start(t.Context(), redact.New()))
	s.run(`await say(other, "which?")`)
	out = s.export()
	s.equal("one of several", len(s.one(out, unknownAddress).Messages), 2)
	s.gap(out, "/socket?other")
}

func TestNoneOfAThousandRequestsIsLost(t *testing.T) {
	s := openShop(t, map[string]string{})
	s.run(`await Promise.all(Array.from({length: 1000}, (_, i) => fetch("/api/items/" + i).then((r) => r.text())))`)
	out := s.export()
	for _, e := range out.Log.Entries {
		_, path, _ := strings.Cut(e.URL, s.port)
		s.equal(e.URL, e.Response.Body, `{"path":"`+path+`"}`)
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
		!strings.Contains(gaps, "5 of the oldest requests were dropped") || !strings.Contains(gaps, "41 requests lost") {
		t.Errorf("%d entries with %d bytes; %s", len(b.ended), kept, gaps)
	}
}

func TestQuietWaitsForRequestsButNotForStreamsOrPolling(t *testing.T) {
	s := openShop(t, map[string]string{})
	s.recorder.Stop(t.Context())
	answered := make(chan *Request, 1)
	w, err := Watch(t.Context(), s.page, func(e Event) {
		if e.Stage == Answered && strings.HasSuffix(e.Request.URL, "/api/second") {
			answered <- e.Request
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
	case request := <-answered:
		body, err := request.Body(t.Context())
		s.equal("body", []any{string(body), err}, []any{`{"path":"/api/second"}`, nil})
	default:
		t.Error("the page was called quiet before its request was answered")
	}
}
