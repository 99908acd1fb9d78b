package redact

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

const jwt = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJlLWJ5dGVz"

// Each case marks its secrets with ‹ and ›; every other byte must stay.
var cases = []string{
	`https://shop.test/a?token=‹abc›&page=2#access_token=‹x.y›&state=on`,
	`see [it](https://shop.test/?api_key=‹k1›), or https://bob:‹pw›@shop.test/`,
	`/cb?code=‹4f9a1c77be02d3a8e1›&code=DE&key=Enter&next=%2Fhome%3Ftoken%3D‹abc›&x=1`,
	`<a href="/x;jsessionid=‹A1›?a=1&amp;csrf=‹zz›&amp;b=2">`,
	`password=‹hunter›&user=bob&user%5Bpassword%5D=‹p%26w›`,
	`{"z":1,"author":"Ann","sessionCount":3,"id":12345678901234567890,"password":"‹a \"b\"›","max_tokens":4096}`,
	`{"Incorrect user name or password.":"Falsches Passwort."}`,
	`{"card":{"number":"‹4111111111111111›","brand":"visa"},"number":"7","set-cookie":"a=‹1›; Path=/\nb=‹\"2\"›"}`,
	`{"tokens":["‹a›","‹b›"],"auth":true,"secret":null,"token":"","token_type":"Bearer","key":"PROJ-12"}`,
	`{"session":{"id":"‹s1›","user":{"id":"0b0e7c9e-5f0a-4c1b-9d53-1f6a2b3c4d5e","name":"Ann"}}}`,
	`{"headers":[{"name":"X-CSRF-Token","value":"‹abc›"},{"name":"Accept","value":"*/*"}]}`,
	`{"body":"{\"inner\":\"{\\\"pwd\\\":\\\"‹abc›\\\"}\"}","n":1}`,
	`{"note":"\"token\":","next":"ok"}`,
	`{"a":[1,2],"refresh_token":"‹cut he›`,
	`{"cookie":"a=‹1›; b=‹2›","authorization":"Bearer ‹abc›"}`,
	`)]}',` + "\n" + `{"apiKey": "‹abc›", "tokens": ["‹d›"]}`,
	"event: login\ndata: {\"jwt\":\"‹abc›\"}\n\n",
	`window.config = {csrfToken: '‹abc›', lang: 'en'}; const API_KEY = "‹def›"; h["X-Auth-Token"] = "‹g›";`,
	`localStorage.setItem("token", "‹abcd1234›"); pick(["password", "confirmPassword"])`,
	`fetch(u, {credentials: "include", headers: {Authorization: "Bearer " + token, "X-CSRF": meta.content}})`,
	`type = shown ? "password" : "text"; url = "/x?token=" + t + "&a"; this.token=e.token; if (token=="x") f("Password:" + a + "b")`,
	`e.CancellationToken=e.RAL=e.isIdForKey=void 0; props = [{key: "getIdsForKeyOrAll", value: f}]`,
	`<meta content="‹abc›" name="csrf-token"><meta name="author" content="Ann"><meta name="csrf-param" content="_csrf">`,
	`<input value='‹p w›' type=password><input type=hidden name=_csrf value=‹abc›><input type="hidden" name="qty" value="2">`,
	`<input type="hidden" name="state" value="‹Zx81kQp0Lm3Vb7Ty›"><input autocomplete="cc-number" value="‹4111 1111›">`,
	`<div data-token="‹abc›" data-props="{&quot;secret&quot;:&quot;‹def›&quot;,&quot;a&quot;:1}">Password</div>`,
	`<user><name>Ann</name><ns:Password> ‹a b› </ns:Password><apikey><![CDATA[‹x›]]></apikey></user> pass <token> here`,
	"--b\r\nContent-Disposition: form-data; name=\"password\"\r\n\r\n‹a\r\nb›\r\n--b\r\nContent-Disposition: form-data; name=\"user\"\r\n\r\nbob\r\n--b--",
	"Authorization: Basic ‹Ym9iOnB3›\nCookie: a=‹1›; b=‹2›\nSet-Cookie: c=‹3›; Path=/\nX-Api-Key: ‹abc123›\n",
	"signed in with ‹" + jwt + "›. Then Bearer ‹abcd1234efgh› and ‹ghp_" + "a1B2c3D4e5F6g7H8i9J0a1B2c3D4e5F6g7H8›",
	"-----BEGIN RSA PRIVATE KEY-----\n‹MIIB\nAAAA›\n-----END RSA PRIVATE KEY-----",
	"- textbox \"Password:\" [ref=e24]: \"x\"\n- heading \"Session\": 2024\n- text: Session: Morning keynote. Token: a sign. Basic information",
	"Bearer tokens are common. The secret: patience. sk-learn-is-a-library-for-python, risk-free, 100% & more\\",
}

func TestTextRedactsSecretsAndNothingElse(t *testing.T) {
	for _, marked := range cases {
		input := strings.NewReplacer("‹", "", "›", "").Replace(marked)
		want := regexp.MustCompile(`(?s)‹.*?›`).ReplaceAllString(marked, Marker)
		r := New()
		if got := r.Text(input); got != want {
			t.Errorf("Text(%s)\n got %s\nwant %s", input, got, want)
		}
		if again := r.Text(want); again != want {
			t.Errorf("a second pass changed\n%s to\n%s", want, again)
		}
	}
}

func TestHeadersKeepNamesSchemesAndAttributes(t *testing.T) {
	for _, c := range [][3]string{
		{"Authorization", "Bearer abc", "Bearer «redacted»"},
		{"authorization", "abc", "«redacted»"},
		{"Cookie", "sid=1; theme=dark", "sid=«redacted»; theme=«redacted»"},
		{"Cookie", "nameless", "«redacted»"},
		{"Set-Cookie", "a=1; Path=/; Priority=High\nb=2; HttpOnly", "a=«redacted»; Path=/; Priority=High\nb=«redacted»; HttpOnly"},
		{"X-Shop-Secret", "abc", "«redacted»"},
		{"X-CSRF-Token-ABC12", "Zx81kQp0Lm3Vb7Ty", "«redacted»"},
		{"Location", "/cb#id_token=abc&a=1", "/cb#id_token=«redacted»&a=1"},
		{"Access-Control-Allow-Credentials", "true", "true"},
		{"X-Request-Id", "4f9a1c77be02d3a8e1", "4f9a1c77be02d3a8e1"},
	} {
		if got := New().Header(c[0], c[1]); got != c[2] {
			t.Errorf("%s: %q became %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestASecretNumberBecomesAStringAtItsOwnDepth(t *testing.T) {
	got := New().Text(`{"otp":123456,"body":"{\"cvv\":123,\"n\":123}"}`)
	if want := `{"otp":"«redacted»","body":"{\"cvv\":\"«redacted»\",\"n\":123}"}`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestShortOrPlainValuesAreNotLearned(t *testing.T) {
	r := New()
	for _, value := range []string{"e2", "e24", "password", "Welcome", "1234", "123456"} {
		r.LearnPassword(value)
	}
	r.Header("Cookie", "lang=en-US; tz=America/Los_Angeles; seen=1767225600000; day=2027-01-02; user=demo_1")
	r.Text(`{"password":"Password","token":"undefined"}`)
	text := `- button "Welcome" [ref=e24] password Password 123456 en-US America/Los_Angeles 1767225600000 2027-01-02 demo_1 undefined`
	if got := r.Text(text); got != text {
		t.Errorf("got %s", got)
	}
}

func TestATypedPasswordOutlivesAFloodOfTokens(t *testing.T) {
	r := New()
	r.LearnPassword("hunter2")
	for i := range 3 * generationValues {
		r.Learn(fmt.Sprintf("token-%08d-x", i))
	}
	got := r.Text("hunter2 token-00000000-x token-00012000-x")
	if got != Marker+" token-00000000-x "+Marker {
		t.Errorf("got %s", got)
	}
}

func TestFieldsAreJudgedByTypeHintAndName(t *testing.T) {
	for element, want := range map[Element]string{
		{Tag: "input", Type: "PASSWORD"}:                      Marker,
		{Tag: "input", Autocomplete: "billing cc-csc"}:        Marker,
		{Tag: "input", Name: "user[card_number]"}:             Marker,
		{Tag: "meta", Name: "csrf-token"}:                     Marker,
		{Tag: "input", Type: "hidden", Name: "page"}:          "417",
		{Tag: "input", Type: "checkbox", Name: "newPassword"}: "417",
	} {
		if got := New().Value(element, "417"); got != want {
			t.Errorf("%+v: got %s, want %s", element, got, want)
		}
	}
}

func TestAnAllowedLabelSurvivesASecretName(t *testing.T) {
	r := New()
	r.Allow("mcp-AB12CD34")
	if got := r.Text(`{"session":"mcp-AB12CD34","text":"session: mcp-AB12CD34","token":"other"}`); strings.Count(got, Marker) != 1 {
		t.Errorf("got %s", got)
	}
}

// Each of these would take a thousand times as long if a look-ahead read the same bytes again for each repeat.
func TestRepeatsAndDepthCostLinearTime(t *testing.T) {
	for _, unit := range []string{
		"[", `{"a":`, "key=", "?key=", "token:[", `<input a="`, "<token>", "<a ", "token:'", "://", "Bearer ", "eyJ", ".eyJ", `\`, "%25",
		"&amp;", "sk-", " sk-a", "cookie: ", "cookie:", "Content-Disposition: form-data; name=key\n\n", "-BEGIN PRIVATE KEY-----", `("token","`,
		"<key><![CDATA[", "key:", `"key":1,`, "AKIA", "/AIza",
	} {
		text := strings.Repeat(unit, 1<<17/len(unit)) + "\n" + `{"token":"abc"}`
		if strings.Contains(New().Text(text), "abc") {
			t.Errorf("a secret after many %s was missed", unit)
		}
	}
	deep := strings.Repeat(`{"a":[`, 100_000) + `{"token":"abc"}` + strings.Repeat("]}", 100_000)
	if got := New().Text(deep); got != strings.Replace(deep, "abc", Marker, 1) {
		t.Error("a secret deep in JSON was missed")
	}
}

func FuzzText(f *testing.F) {
	for _, marked := range cases {
		f.Add(strings.NewReplacer("‹", "", "›", "").Replace(marked))
	}
	f.Fuzz(func(t *testing.T, text string) {
		r := New()
		r.LearnPassword(`p4ss"w\rd &`)
		clean := r.Text(text)
		r.Header("set-cookie", text)
		if json.Valid([]byte(text)) && !json.Valid([]byte(clean)) {
			t.Errorf("%s no longer parses", clean)
		}
		if utf8.ValidString(text) && !utf8.ValidString(clean) {
			t.Errorf("%q has half a character", clean)
		}
	})
}

func BenchmarkText(b *testing.B) {
	r := New()
	for i := range 200 {
		r.Learn(fmt.Sprintf("%x", sha256.Sum256([]byte{byte(i)})))
	}
	for name, text := range map[string]string{
		"short":    "btn btn-primary",
		"snapshot": strings.Repeat("    - link \"History of the encyclopedia\" [ref=e1234]\n    - text: It was founded in 2001, and is written by volunteers.\n", 10_000),
		"json":     "[" + strings.Repeat(`{"id":12345,"title":"Green tea, 100 g","price":4.5,"tags":["tea","green"],"url":"https://shop.test/p/12345"},`, 10_000) + "0]",
		"html":     strings.Repeat(`<li class="nav-item"><a href="/wiki/Tea?a=1&amp;b=2" title="Tea">Green tea is made from leaves.</a></li>`+"\n", 10_000),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				r.Text(text)
			}
		})
	}
}
