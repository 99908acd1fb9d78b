package script

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/nlnwa/whatwg-url/url"
	"golang.org/x/text/collate"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/language"
)

// natives is `native` of scripts/types/sandbox.d.ts.
func (r *realm) natives() map[string]any {
	return map[string]any{
		"encode":       func(text, encoding string) goja.ArrayBuffer { return r.VM.NewArrayBuffer(encodeText(text, encoding)) },
		"decode":       decodeText,
		"encodingName": encodingName,
		"isUTF8":       utf8.Valid,
		"parseURL":     parseURL,
		"changeURL":    changeURL,
		"compare":      collators{}.compare,
		"randomize":    rand.Read,
		"readable":     r.Readable,
		"log":          r.log,
	}
}

// encodeText is as lenient as Node's Buffer.from: it keeps what comes before a fault.
func encodeText(text, encoding string) []byte {
	var data []byte
	switch encoding {
	case "hex":
		data, _ = hex.DecodeString(text)
	case "base64":
		data, _ = base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "", " ", "").Replace(text))
	case "utf16le":
		data, _ = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().Bytes([]byte(text))
	case "latin1":
		for _, unit := range utf16.Encode([]rune(text)) {
			data = append(data, byte(unit))
		}
	default:
		data = []byte(text)
	}
	return data
}

func decodeText(data []byte, name string) (string, error) {
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return "", err
	}
	if name == "latin1" { // which the web reads as windows-1252
		encoding = charmap.ISO8859_1
	}
	text, err := encoding.NewDecoder().Bytes(data)
	return string(text), err
}

func encodingName(label string) string {
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return ""
	}
	name, _ := htmlindex.Name(encoding)
	return name
}

func parseURL(raw string, base goja.Value) any {
	parsed, err := url.Parse(raw)
	if !goja.IsUndefined(base) {
		parsed, err = url.ParseRef(base.String(), raw)
	}
	if err != nil {
		return nil
	}
	return urlParts(parsed)
}

func changeURL(href, part, value string) (map[string]string, error) {
	u, err := url.Parse(href)
	if err != nil {
		return nil, err
	}
	map[string]func(string){
		"protocol": u.SetProtocol, "username": u.SetUsername, "password": u.SetPassword, "host": u.SetHost,
		"hostname": u.SetHostname, "port": u.SetPort, "pathname": u.SetPathname, "search": u.SetSearch, "hash": u.SetHash,
	}[part](value)
	return urlParts(u), nil
}

func urlParts(u *url.Url) map[string]string {
	return map[string]string{
		"href": u.Href(false), "protocol": u.Protocol(), "username": u.Username(), "password": u.Password(), "host": u.Host(),
		"hostname": u.Hostname(), "port": u.Port(), "pathname": u.Pathname(), "search": u.Search(), "hash": u.Hash(),
	}
}

type collation struct {
	locale, sensitivity string
	numeric             bool
}

// collators keeps what a sort would otherwise build for each comparison.
type collators map[collation]*collate.Collator

func (c collators) compare(a, b, locale, sensitivity string, numeric bool) int {
	key := collation{locale, sensitivity, numeric}
	if c[key] == nil {
		var options []collate.Option
		if numeric {
			options = append(options, collate.Numeric)
		}
		if sensitivity == "base" || sensitivity == "accent" {
			options = append(options, collate.IgnoreCase)
		}
		if sensitivity == "base" || sensitivity == "case" {
			options = append(options, collate.IgnoreDiacritics)
		}
		c[key] = collate.New(language.Make(locale), options...)
	}
	return c[key].CompareString(a, b)
}
