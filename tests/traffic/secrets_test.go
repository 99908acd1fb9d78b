package traffic

import (
	"encoding/base64"
	"flag"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
	"pgregory.net/rapid"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/property"
	"github.com/sitehand/sitehand/internal/sitetest"
)

// In these texts $name is a secret and ~name an ordinary value. Each name gets a value of its own.
var plantedSite = map[string]string{
	"/": `<!doctype html><meta charset="utf-8"><title>Account ~title</title>
		<meta name="csrf-token" content="$meta"><meta name="author" content="~author">
		<script>window.boot = {apiKey: "$inline", sessionCount: "~count"};</script>
		<script type="application/json">{"refresh_token": "$embedded", "orderId": "~order"}</script>
		<!-- password: "$comment" -->
		<a href="/reset?token=$link&amp;order=~link#access_token=$fragment">Reset</a><img alt="Me" src="/me.png?signature=$image">
		<p data-token="$attribute" data-id="~attribute" style="background: url('/bg.png?token=$style')">Your key is $meta, and ~text is your number.</p>
		<p>eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.$jwt</p><p>Cookie echo: $cookie</p><p>Stored: $storage</p>
		<form><input type="hidden" name="authenticity_token" value="$hidden"><input type="hidden" name="product_id" value="~hidden">
		<input type="password" value="$prefilled" aria-label="Old"><input autocomplete="cc-number" value="$card" aria-label="Card">
		<input id="pw" type="password" aria-label="New" oninput="console.log('typed', this.value); echo.textContent = btoa(this.value); this.type = 'text'">
		</form><output id="echo"></output>
		<div><template shadowrootmode="closed"><input type="hidden" name="csrf" value="$shadow"></template></div>
		<iframe src="//frame.test:{{port}}/frame?session=$frame"></iframe>`,
	"/frame":      `<input type="hidden" name="token" value="$inframe"><p>~inframe</p>`,
	"/api/json":   `{"z":"~json","user":{"password":"$json","tokens":["$array"]},"raw":"{\"secret\":\"$nested\"}","note":"sent $bearer"}`,
	"/api/cut":    `{"id":"~cut","access_token":"$cut`,
	"/api/xml":    `<user id="~xml"><apiKey>$xml</apiKey></user>`,
	"/api/text":   "id: ~plain\nAuthorization: Bearer $text\n",
	"/api/long":   `{"pad":"` + strings.Repeat("x ", 110_000) + `","token":"$long","id":"~long"}`,
	"/api/events": "data: {\"token\":\"$event\",\"id\":\"~event\"}\n\n",
}

const plantedTraffic = `
	localStorage.setItem("auth", '{"access_token":"$storage"}');
	const send = (url, init) => fetch(url, init).then((r) => r.text());
	await send("/api/json?api_key=$query&id=~query", {headers: {Authorization: "Bearer $bearer", "X-Shop-Token": "$header", "X-Request-Id": "~header"}});
	await send("/api/cut", {method: "POST", body: new URLSearchParams({password: "$form", user: "~form"})});
	const form = new FormData(); form.append("client_secret", "$multipart"); form.append("id", "~multipart");
	await send("/api/xml", {method: "POST", body: form});
	await send("/api/text", {method: "POST", body: JSON.stringify({again: encodeURIComponent(pw.value), id: "~body"}), headers: {Authorization: "Basic " + btoa("ann:$basic")}});
	await send("/api/long"); await send("/moved");
	navigator.sendBeacon("/api/text", '{"sessionid":"$beacon"}');
	await new Promise((done) => { const events = new EventSource("/api/events"); events.onmessage = () => done(events.close()); });
	const socket = new WebSocket("ws://" + location.host + "/socket?token=$socket");
	await new Promise((done) => { socket.onopen = () => socket.send('{"auth":"$message","id":"~message"}'); socket.onmessage = done; });
	console.log("debug", {password: "$console"}, "$basic", "~console");
	return {cookie: document.cookie, bare: document.cookie.split("=")[1], token: "$result", id: "~result"};`

// planter gives each name its value on first use.
type planter struct {
	t      *rapid.T
	values map[string]string
}

func (p planter) fill(text string) string {
	return regexp.MustCompile(`[$~][a-z]+`).ReplaceAllStringFunc(text, func(name string) string {
		if p.values[name] == "" {
			// The number keeps values apart although rapid favours equal ones.
			pattern := fmt.Sprintf(`S%02dq[A-Za-z0-9]{8,24}x7Z`, len(p.values))
			if name[0] == '~' {
				pattern = fmt.Sprintf(`%02d[0-9a-f]{6}-[0-9a-f]{4}-4[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}|9%02[1]d[0-9]{10,20}`, len(p.values))
			}
			p.values[name] = rapid.StringMatching(pattern).Draw(p.t, name)
		}
		return p.values[name]
	})
}

func (p planter) serve(t *testing.T) string {
	files := map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(plantedSite)) {
		files[path] = p.fill(plantedSite[path])
	}
	cookies, location := []string{p.fill("prefs=$cookie"), p.fill("sid=$httponly; HttpOnly")}, p.fill("/api/text?code=1&id_token=$location")
	pages := browsertest.Files(files)
	return browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			w.Header()["Set-Cookie"] = cookies
		case "/moved":
			http.Redirect(w, r, location, http.StatusFound)
			return
		case "/api/events":
			w.Header().Set("Content-Type", "text/event-stream")
			_, _ = io.WriteString(w, files[r.URL.Path])
			return
		case "/socket":
			if conn, err := (&websocket.Upgrader{}).Upgrade(w, r, nil); err == nil {
				kind, data, _ := conn.ReadMessage()
				_ = conn.WriteMessage(kind, data)
				_ = conn.Close()
			}
			return
		}
		pages.ServeHTTP(w, r) // as HTML, which is the wrong type for every /api/ body
	}))
}

func TestPlantedSecretsReachNoOutputAndOrdinaryValuesSurvive(t *testing.T) {
	for name, value := range map[string]string{"rapid.checks": "2", "rapid.shrinktime": "0s", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			_ = f.Value.Set(value)
		}
	}
	property.Check(t, func(rt *rapid.T) {
		p := planter{rt, map[string]string{}}
		c := sitetest.Start(t)
		defer c.Close()
		outputs := map[string]string{}
		call := func(tool string, arguments args) sitetest.Result {
			result := c.Send(tool, arguments).Wait()
			outputs[fmt.Sprint(len(outputs), " ", tool)] = result.Text + string(result.JSON)
			if result.Code != "" && arguments["js"] == nil {
				rt.Fatalf("%s: %s", tool, result.Text)
			}
			return result
		}
		id := call("browser_open", args{"url": p.serve(t) + p.fill("/?session_id=$address&order=~address")}).String("pageId")
		call("site_inject", args{"js": `return document.cookie.split("=")[1]`})
		call("site_network", args{"action": "start"})
		call("browser_fill", args{"pageId": id, "ref": "#pw", "text": p.fill(`$typed "&/é`)})
		call("site_inject", args{"js": p.fill(plantedTraffic), "world": "page", "timeoutMs": 60_000})
		call("site_inject", args{"js": `return JSON.parse(localStorage.auth).access_token`})
		call("site_inject", args{"js": `throw new Error("bad " + pw.value)`})
		call("site_capture", args{"settleMs": 0})
		call("browser_snapshot", args{"pageId": id, "urls": true})
		call("browser_console", args{"pageId": id})
		for _, tool := range []string{"site_text", "site_status", "site_tabs", "browser_list"} {
			call(tool, args{})
		}
		for _, item := range call("site_network", args{}).Fields["items"].([]any) {
			call("site_network", args{"action": "get", "id": item.(args)["id"]})
		}
		maps.Copy(outputs, readAll(t, c.Workspace))

		for name, value := range p.values {
			survives := false
			for where, text := range outputs {
				leaked := strings.Contains(text, value) || strings.Contains(text, base64.StdEncoding.EncodeToString([]byte(value[:12])))
				if survives = survives || leaked; leaked && name[0] == '$' {
					rt.Errorf("%s is in %s", name, where)
				}
			}
			if name[0] == '~' && !survives {
				rt.Errorf("%s is in no output", name)
			}
		}
	})
}
