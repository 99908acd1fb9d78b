package traffic

import (
	"testing"
	"unicode/utf8"
)

func FuzzAnyBodyDecodesToValidText(f *testing.F) {
	f.Add("text/plain; charset=utf-16le", "", "a\x00\x3d\xd8")
	f.Add("multipart/form-data; boundary=b", "gzip", "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff\x4b\x04")
	f.Add("application/json;;", "deflate", "{\"a\":\"\xf0\x9f\x98")
	f.Fuzz(func(t *testing.T, contentType, encoding, body string) {
		request := decodeRequest(body, headers{{Name: "Content-Type", Value: contentType}, {Name: "Content-Encoding", Value: encoding}})
		response := decode(withoutSplitRune([]byte(body)), contentType, true)
		if !utf8.ValidString(request.Body) || !utf8.ValidString(response.Body) {
			t.Errorf("got %q and %q", request.Body, response.Body)
		}
	})
}
