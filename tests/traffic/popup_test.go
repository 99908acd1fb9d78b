package traffic

import (
	"regexp"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestAPopupIsRecordedFromItsFirstRequest(t *testing.T) {
	c := sitetest.Start(t)
	c.Open(browsertest.Serve(t, map[string]string{
		"/": `<form method="post" action="/pay" target="_blank" rel="opener"><input type="hidden" name="order" value="7"><button>Pay</button></form>
			<script>const paid = new Promise((done) => { onmessage = done; });</script>`,
		"/pay":     `<script>fetch("/receipt").then((r) => r.text()).then(() => opener.postMessage(""))</script>`,
		"/receipt": `{"state":"settled"}`,
	}))
	c.Call("site_network", args{"action": "start"})
	c.Call("site_act", args{"steps": []args{{"op": "click", "selector": "button"}}})
	inPage(c, "await paid")
	if sitetest.ThroughExtension() { // An extension reaches a popup only after its first requests.
		sitetest.Eventually(t, "the gap is named", func() bool {
			return strings.Contains(c.Call("site_network", nil).Text, "Gap: The popup's first requests")
		})
		return
	}
	for query, want := range map[string]string{"order=7": `POST \S+/pay → 200`, "settled": `GET \S+/receipt → 200`} {
		if text := c.Call("site_network", args{"query": query}).Text; !regexp.MustCompile(want).MatchString(text) {
			t.Errorf("%s is not in\n%s", want, text)
		}
	}
}
