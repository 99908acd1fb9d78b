package traffic

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"io"
	"mime"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/network"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

func decodeResponse(result network.GetResponseBodyResult, contentType string) netlog.Side {
	// The browser passes bytes on as text if they are valid UTF-8, which UTF-16 and ISO-2022-JP can be.
	if result.Base64encoded || bytes.IndexByte(result.Body, 0) >= 0 || bytes.IndexByte(result.Body, 0x1b) >= 0 && strings.Contains(contentType, "2022") {
		return decode(result.Body, contentType, false)
	}
	return textSide(string(result.Body), longestBodyChars, false)
}

func decodeRequest(data string, sent headers) netlog.Side {
	contentType := sent.get("content-type")
	data = unpacked(data, sent.get("content-encoding"))
	if strings.HasPrefix(contentType, "multipart/") { // A binary file must not hide the fields around it.
		data = strings.ReplaceAll(strings.ToValidUTF8(data, "\uFFFD"), "\x00", "\uFFFD")
	}
	if !utf8.ValidString(data) || strings.Contains(data, "\x00") {
		return decode([]byte(data), contentType, false)
	}
	return textSide(data, largestPostData, false)
}

// unpacked undoes what a script did with a CompressionStream. Data that is not what it claims stays as it is.
func unpacked(data, encoding string) string {
	var reader io.Reader
	var err error
	switch encoding {
	case "gzip":
		reader, err = gzip.NewReader(strings.NewReader(data))
	case "deflate":
		reader, err = zlib.NewReader(strings.NewReader(data))
	default:
		return data
	}
	if err != nil {
		return data
	}
	plain, _ := io.ReadAll(io.LimitReader(reader, largestBody)) // A cut one gives its start.
	return string(plain)
}

// decode reads bytes by their declared charset, else as UTF-8, else not at all.
func decode(data []byte, contentType string, cut bool) netlog.Side {
	mimeType, parameters, _ := mime.ParseMediaType(contentType)
	label := parameters["charset"]
	if label == "" && namesText(mimeType) && (bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))) {
		label = "utf-16"
	}
	if charset, err := htmlindex.Get(label); err == nil {
		if text, _, err := transform.Bytes(unicode.BOMOverride(charset.NewDecoder()), data); err == nil {
			return textSide(strings.ToValidUTF8(string(text), "\uFFFD"), longestBodyChars, cut)
		}
	}
	if bytes.IndexByte(data, 0) < 0 && (namesText(mimeType) || utf8.Valid(data)) {
		return textSide(strings.ToValidUTF8(string(data), "\uFFFD"), longestBodyChars, cut)
	}
	return netlog.Side{Base64Chars: base64.StdEncoding.EncodedLen(len(data)), Note: "binary, so not stored"}
}

func namesText(mimeType string) bool {
	return strings.HasPrefix(mimeType, "text/") || isJSON(mimeType) || strings.HasSuffix(mimeType, "xml")
}

func textSide(text string, limit int, cut bool) netlog.Side {
	return cutSide(netlog.Side{Body: text, HasBody: true, Chars: utf8.RuneCountInString(text), Truncated: cut}, limit)
}

func cutSide(side netlog.Side, limit int) netlog.Side {
	if side.Chars > limit || side.Truncated {
		side.Body = strings.Clone(cutBetweenWords(side.Body, limit))
		side.Truncated, side.TruncatedAt = true, utf8.RuneCountInString(side.Body)
	}
	return side
}

// cutBetweenWords does not leave the start of a token behind, which the redactor would not know.
func cutBetweenWords(text string, limit int) string {
	text = sdk.Cut(text, limit)
	tail := max(0, len(text)-2048)
	if i := strings.LastIndexAny(text[tail:], " \n\",&<>"); i >= 0 {
		return text[:tail+i+1]
	}
	return text
}
