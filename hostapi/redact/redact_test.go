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

func TestAheadHeedsWhatIsLearnedLater(t *testing.T) {
	const text = "Zx81kQp0Lm3Vb7Ty, then word=abc"
	knowsAField := New()
	knowsAField.LearnField("word", "abc")
	for lesson, learn := range map[string]func(*Redactor){
		"a value":    func(r *Redactor) { r.Text("token=Zx81kQp0Lm3Vb7Ty") },
		"a password": func(r *Redactor) { r.LearnPassword("Zx81kQp0Lm3Vb7Ty") },
		"a field":    func(r *Redactor) { r.LearnField("word", "abc") },
		"another's":  func(r *Redactor) { r.LearnFrom(knowsAField) },
	} {
		r := New()
		redacted := r.Ahead(text)
		before := redacted()
		learn(r)
		if after := redacted(); before != text || after == text || after != r.Text(text) {
			t.Errorf("learning %s turned %q into %q", lesson, before, after)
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
		{"Cookie", "a=1; nameless; path=2", "a=«redacted»; «redacted»; path=«redacted»"},
		{"Authorization", "ApiKey abc", "ApiKey «redacted»"},
		{"Authorization", "user1:abc def", "«redacted»"},
		{"Authorization", `Token token="abc"`, `Token token="«redacted»"`},
		{"X-App-Key", "abc", "«redacted»"},
		{"X-CSRF-Token-ABC12", "abcdefghijkmnopqrstuvwxyz", "«redacted»"},
		{"X-Auth-Email", "ann.smith1990@shop.test", "ann.smith1990@shop.test"},
		{"Sec-WebSocket-Protocol", "graphql-transport-ws, Zx81kQp0Lm3Vb7Ty", "graphql-transport-ws, «redacted»"},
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
	r.Header("Cookie", "lang=en-US; tz=America/Los_Angeles; seen=1767225600000; day=2027-01-02; user=demo_1; ui_theme=dark-high-contrast")
	r.Text(`{"password":"Password","token":"undefined"}`)
	text := `- button "Welcome" [ref=e24] password Password 123456 en-US America/Los_Angeles 1767225600000 2027-01-02 demo_1 undefined dark-high-contrast`
	if got := r.Text(text); got != text {
		t.Errorf("got %s", got)
	}
}

func TestATokenInsideACookieIsLearned(t *testing.T) {
	r, token := New(), fmt.Sprintf("%x", sha256.Sum256(nil))
	r.Header("Set-Cookie", "flash=info%3D"+token+"%26success%3DGenerated; Path=/")
	if got := r.Text("<p>Generated</p><p>" + token + "</p>"); got != "<p>Generated</p><p>"+Marker+"</p>" {
		t.Errorf("got %s", got)
	}
}

func TestAWordIsLearnedByTheLabelBeforeIt(t *testing.T) {
	const word = "Zx81kQp0Lm3Vb7Ty"
	for label, want := range map[string]string{"Your API key: ": Marker, "Token": Marker, "Tokens": word, "Session": word, "Row key": word} {
		r := New()
		if r.LearnLabelled(label, " "+word+"\n"); r.Text(word) != want {
			t.Errorf("after %q it became %s", label, r.Text(word))
		}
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
	r.Allow("/work/shot-2027-01-02T10-00.png")
	if r.MayHoldSecret("Saved /work/shot-2027-01-02T10-00.png (1280x720) of /a.html?page=17 for mcp-AB12CD34") || !r.MayHoldSecret("Saved /work/a1b2c3d4.png") {
		t.Error("only a word that is not sitehand's own may be a secret")
	}
}

// Each of these would take a thousand times as long if a look-ahead read the same bytes again for each repeat.
func TestRepeatsAndDepthCostLinearTime(t *testing.T) {
	for _, unit := range []string{
		"[", `{"a":`, "key=", "?key=", "token:[", `<input a="`, "<token>", "<a ", "token:'", "://", "Bearer ", "eyJ", ".eyJ", `\`, "%25",
		"&amp;", "sk-", " sk-a", "cookie: ", "cookie:", "Content-Disposition: form-data; name=key\n\n", "-BEGIN PRIVATE KEY-----", `("token","`,
		"<key><![CDATA[", "key:", `"key":1,`, "AKIA", "/AIza", "<key>token</key>", "<a @", `["token",`, " token=", "token:\n", "SG.Zx81kQp0Lm3Vb7Ty.", "token/", "a", "/eyJh",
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
		for _, name := range []string{"cookie", "set-cookie", "authorization", "sec-websocket-protocol", "x-app-key"} {
			New().Header(name, text)
		}
		New().Body("application/x-www-form-urlencoded", text)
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
