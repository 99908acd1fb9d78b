package traffic

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"

	"github.com/sitehand/sitehand/drivers/cdp"
)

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
			setInterval(() => fetch("/api/poll-old"), 60);
		</script>`, "/done": "Done"})
	s.run(`setInterval(() => fetch("/api/poll-new"), 60);
		(function again() { fetch("/api/poll-chain"); setTimeout(again, 60); })();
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

func TestTriggersCrossFramesShadowRootsAndRouters(t *testing.T) {
	s := openShop(t, map[string]string{
		"/": `<a href="#/orders">Orders</a><div id="host"></div><select name="size"><option>S<option>L</select>
			<iframe src="/frame" width="200" height="60"></iframe>
			<script>
				const router = new MessageChannel();
				router.port1.onmessage = () => fetch("/api/routed");
				onhashchange = () => router.port2.postMessage(0);
				host.attachShadow({mode: "open"}).innerHTML = "<p>Buy</p><p>Sell</p>";
				host.shadowRoot.lastChild.onclick = () => fetch("/api/shadow");
				document.querySelector("select").onchange = () => fetch("/api/select");
			</script>`,
		"/frame": `<body style="margin: 0"><button style="width: 100vw; height: 100vh" onclick="fetch('/api/frame')">Inner</button>`,
	})
	s.click(`document.querySelector("iframe")`)
	s.click(`host.shadowRoot.lastChild`)
	s.run(`document.querySelector("select").dispatchEvent(new Event("change", {bubbles: true}))`)
	s.click(`document.links[0]`)
	out := s.export("/api/frame", "/api/shadow", "/api/select", "/api/routed")
	for path, want := range map[string]string{
		"/api/frame": "click iframe >>> button", "/api/shadow": "click #host >>> p:nth-of-type(2):not(* > *)",
		"/api/select": `select select[name="size"]`, "/api/routed": `click a[href="#/orders"]`,
	} {
		if trigger := s.one(out, path).Trigger; trigger == nil || trigger.Action+" "+trigger.Selector != want {
			t.Errorf("%s: got %#v, want %s", path, trigger, want)
		}
	}
}

func TestWhatTheUserTypesAsAPasswordIsRedactedUnderAnyName(t *testing.T) {
	s := openShop(t, map[string]string{"/done": "Done", "/": `
		<form method="post" action="/done" enctype="multipart/form-data">
			<input name="who" value="summer"><input type="password" name="k"><input type="file" name="f"><button>Go</button>
		</form>
		<input type="password" id="other">
		<script>
			const picked = new DataTransfer();
			picked.items.add(new File(["text"], "a.txt"));
			document.forms[0].f.files = picked.files;
			document.forms[0].onsubmit = (e) => { navigator.sendBeacon("/api/audit?k=" + e.target.k.value + "&x=" + other.value); };
		</script>`})
	for field, text := range map[string]string{"document.forms[0].k": "summer", "other": "tea4two"} {
		s.click(field)
		_, err := cdp.Do(t.Context(), s.page.Session(), input.InsertText, input.InsertTextParams{Text: text})
		s.must(err)
	}
	s.click(`document.querySelector("button")`)
	out := s.export("/done")
	s.one(out, "/api/audit?k=«redacted»&x=«redacted»")
	for _, part := range []string{"name=\"who\"\r\n\r\nsummer\r\n", "name=\"k\"\r\n\r\n«redacted»\r\n", `filename="a.txt"`} {
		if request := s.one(out, "/done").Request; !strings.Contains(request.Body, part) {
			t.Errorf("%q is not in %+v", part, request)
		}
	}
}
