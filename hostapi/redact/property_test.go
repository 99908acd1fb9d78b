package redact

import (
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"html"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/sitehand/sitehand/internal/property"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.checks", "500")
	m.Run()
}

func jsonString(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// places each hold a secret under a name, beside an ordinary value.
var places = []func(name, secret, plain string) string{
	func(n, s, p string) string { return `{"a":` + jsonString(p) + `,"` + n + `":` + jsonString(s) + `}` },
	func(n, s, p string) string {
		return `{"` + n + `": [` + jsonString(s) + `], "a": ` + jsonString(p) + `}`
	},
	func(n, s, p string) string { return "https://a.test/?" + n + "=" + url.QueryEscape(s) + "&a=" + p },
	func(n, s, p string) string { return "/x?a=" + p + "#" + n + "=" + url.QueryEscape(s) },
	func(n, s, p string) string { return "a=" + p + "&" + n + "=" + url.QueryEscape(s) },
	func(n, s, p string) string { return "var c = {" + n + ": " + jsonString(s) + ", a: '" + p + "'};" },
	func(n, s, p string) string {
		return "<" + n + ">" + html.EscapeString(s) + "</" + n + "><a>" + p + "</a>"
	},
	func(n, s, p string) string {
		return `<input value="` + html.EscapeString(s) + `" name="` + n + `" title="` + p + `">`
	},
	func(n, s, p string) string {
		return "--b\r\nContent-Disposition: form-data; name=\"" + n + "\"\r\n\r\n" + s + "\r\n--b\r\n\r\n" + p + "\r\n--b--"
	},
	func(n, s, p string) string { return "id: " + p + "\ndata: {\"" + n + "\":" + jsonString(s) + "}\n\n" },
}

// wrappers each put a text inside another, escaped.
var wrappers = []func(string) string{
	func(text string) string { return `{"payload":` + jsonString(text) + `}` },
	func(text string) string { return "run(" + strconv.QuoteToASCII(text) + ");" },
	func(text string) string { return "/go?next=" + strings.ReplaceAll(url.QueryEscape(text), "+", "%20") },
	func(text string) string { return `<p data-state="` + html.EscapeString(text) + `">` },
}

var (
	secretNames = rapid.SampledFrom([]string{
		"token", "access_token", "refreshToken", "password", "passwd", "client_secret", "apiKey", "api_key", "sessionid", "jwt", "csrf",
		"csrfmiddlewaretoken", "XSRFToken", "authorization", "signature", "credentials", "password_confirmation",
	})
	ordinaryValues = rapid.OneOf(
		rapid.StringMatching(`[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}`),
		rapid.StringMatching(`[1-9][0-9]{3,24}`), rapid.StringMatching(`[0-9a-f]{40}`), rapid.StringMatching(`e[0-9]{1,4}`),
	)
	// The two halves are looked for on their own, since what lies between them is escaped in many ways.
	secretValues = rapid.StringMatching(`Qz7[A-Za-z0-9]{4,12}[-+/=&"'<% é\\]{0,3}Xw9[A-Za-z0-9]{4,12}`)
)

func wrap(t *rapid.T, text string) string {
	for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(wrappers)-1), 0, 3).Draw(t, "wrappers") {
		text = wrappers[i](text)
	}
	return text
}

func check(t *rapid.T, r *Redactor, text, plain string) {
	clean := r.Text(text)
	switch {
	case strings.Contains(clean, "Qz7") || strings.Contains(clean, "Xw9"):
		t.Fatalf("the secret is left in\n%s\nfrom\n%s", clean, text)
	case !strings.Contains(clean, plain):
		t.Fatalf("%s is gone from\n%s\nfrom\n%s", plain, clean, text)
	case json.Valid([]byte(text)) && !json.Valid([]byte(clean)):
		t.Fatalf("%s no longer parses", clean)
	case r.Text(clean) != clean:
		t.Fatalf("a second pass changed\n%s to\n%s", clean, r.Text(clean))
	}
}

func TestASecretIsFoundInEveryPlaceUnderAnyEscapes(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		place, plain := places[rapid.IntRange(0, len(places)-1).Draw(t, "place")], ordinaryValues.Draw(t, "plain")
		check(t, New(), wrap(t, place(secretNames.Draw(t, "name"), secretValues.Draw(t, "secret"), plain)), plain)
	})
}

func TestALearnedValueIsFoundUnderAnyEscapes(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		r, secret, plain := New(), secretValues.Draw(t, "secret"), ordinaryValues.Draw(t, "plain")
		r.LearnPassword(secret)
		check(t, r, wrap(t, "typed "+secret+" into "+plain), plain)
	})
}

func TestALearnedValueIsFoundInBase64AtAnyOffset(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		r, secret := New(), secretValues.Draw(t, "secret")
		r.LearnPassword(secret)
		encoding := rapid.SampledFrom([]*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding}).Draw(t, "encoding")
		around := rapid.StringMatching(`[a-z:]{0,7}`)
		before, after := around.Draw(t, "before"), around.Draw(t, "after")
		encoded := encoding.EncodeToString([]byte(before + secret + after))
		if left := strings.Replace(r.Text(encoded), Marker, "", 1); len(left) > (len(before)+len(after))*4/3+6 {
			t.Fatalf("%s is left of %s", left, encoded)
		}
	})
}

func TestASecretIsFoundWhereverItsTextIsCut(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		text := places[rapid.SampledFrom([]int{0, 1, 2, 3, 4, 5, 8, 9}).Draw(t, "place")](secretNames.Draw(t, "name"), secretValues.Draw(t, "secret"), "1")
		check(t, New(), text[:rapid.IntRange(0, len(text)).Draw(t, "cut")], "")
	})
}

func TestOrdinaryDataStaysByteForByte(t *testing.T) {
	names := rapid.SampledFrom([]string{
		"id", "author", "authority", "sessionCount", "tokenizer", "token_type", "keyboard", "sha", "userId", "passenger", "compass", "etag",
		"sessionTimeout", "publicKey", "secretary", "cookiePolicy", "passwordLength", "zip_code",
	})
	property.Check(t, func(t *rapid.T) {
		place := places[rapid.IntRange(0, len(places)-1).Draw(t, "place")]
		text := wrap(t, place(names.Draw(t, "name"), ordinaryValues.Draw(t, "value"), ordinaryValues.Draw(t, "plain")))
		if got := New().Text(text); got != text {
			t.Fatalf("%s became\n%s", text, got)
		}
	})
}

func TestLearningAndRedactingAtOnce(t *testing.T) {
	r := New()
	var workers sync.WaitGroup
	for worker := range 8 {
		workers.Go(func() {
			for i := range 200 {
				secret := fmt.Sprintf("secret-%d-%d-end", worker, i)
				if r.Header("x-token", secret); r.Text("got "+secret) != "got "+Marker {
					t.Errorf("%s was not learned", secret)
				}
			}
		})
	}
	workers.Wait()
}
