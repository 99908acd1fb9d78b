package redact

import (
	"strings"
	"testing"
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
		want := ""
		for piece := range strings.SplitSeq(marked, "›") {
			kept, _, isSecret := strings.Cut(piece, "‹")
			if want += kept; isSecret {
				want += Marker
			}
		}
		r := New()
		if got := r.Text(input); got != want {
			t.Errorf("Text(%s)\n got %s\nwant %s", input, got, want)
		}
		if again := r.Text(want); again != want {
			t.Errorf("a second pass changed\n%s to\n%s", want, again)
		}
	}
}
