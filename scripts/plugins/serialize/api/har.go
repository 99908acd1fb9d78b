package api

import (
	"strconv"
	"strings"
	"time"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

// writeHAR writes HAR 1.2 with one entry a line. Names that start with "_" are those of Chrome's own export.
func writeHAR(f *sdk.File, log *netlog.Log) {
	f.Raw(`{"log":{"version":"1.2","creator":{"name":"sitehand","version":"1"},"entries":[`)
	for i := range log.Entries {
		e := &log.Entries[i]
		comma(f, i).Raw("\n").Raw(`{"startedDateTime":"`).Raw(isoTime(e.Start)).Raw(`","time":`).Int(e.DurationMs)
		writeHARRequest(f, e)
		writeHARResponse(f, e)
		f.Raw(`,"cache":{},"timings":{"send":0,"wait":`).Int(e.DurationMs).Raw(`,"receive":0},"_resourceType":`).Quote(e.Type)
		if e.Trigger != nil {
			optional(f, "comment", e.Trigger.String())
		}
		if e.Type == netlog.WebSocket {
			writeHARMessages(f, e.Messages)
		}
		f.Raw("}")
	}
	f.Raw("\n]}}\n")
}

func writeHARRequest(f *sdk.File, e *netlog.Entry) {
	url, _, _ := strings.Cut(e.URL, "#")
	// HAR readers want a valid URI, which the marker's brackets are not.
	f.Raw(`,"request":{"method":`).Quote(e.Method).Raw(`,"url":`).Quote(escapeURI(url))
	writeHARHeaders(f, e.Request.Headers)
	f.Raw(`,"queryString":[`)
	if _, query, _ := strings.Cut(url, "?"); query != "" {
		for i, pair := range strings.Split(query, "&") {
			name, value, _ := strings.Cut(pair, "=")
			writePair(comma(f, i), name, value)
		}
	}
	f.Raw("]")
	if e.Request.HasBody {
		f.Raw(`,"postData":{"mimeType":`).Quote(e.Request.Header("content-type")).Raw(`,"text":`).Quote(e.Request.Body).Raw("}")
	}
	f.Raw("}")
}

func writeHARResponse(f *sdk.File, e *netlog.Entry) {
	s := &e.Response
	f.Raw(`,"response":{"status":`).Int(e.Status).Raw(`,"statusText":"","redirectURL":`).Quote(s.Header("location"))
	writeHARHeaders(f, s.Headers)
	f.Raw(`,"content":{"size":`).Int(max(len(s.Body), s.Chars, s.Base64Chars/4*3)).Raw(`,"mimeType":`).Quote(e.MimeType)
	if s.HasBody {
		f.Raw(`,"text":`).Quote(s.Body)
	}
	optional(f, "_file", s.BodyRef)
	optional(f, "comment", s.Note)
	optional(f.Raw("}"), "_error", e.Failed)
	f.Raw("}")
}

func writeHARHeaders(f *sdk.File, headers []netlog.Header) {
	f.Raw(`,"httpVersion":"","headersSize":-1,"bodySize":-1,"cookies":[],"headers":[`)
	written := 0
	for _, header := range headers {
		for value := range strings.SplitSeq(header.Value, "\n") {
			writePair(comma(f, written), header.Name, value)
			written++
		}
	}
	f.Raw("]")
}

func writePair(f *sdk.File, name, value string) {
	f.Raw(`{"name":`).Quote(name).Raw(`,"value":`).Quote(value).Raw("}")
}

func writeHARMessages(f *sdk.File, messages []netlog.Message) {
	f.Raw(`,"_webSocketMessages":[`)
	for i, m := range messages {
		direction, opcode := "receive", 1
		if m.Sent {
			direction = "send"
		}
		if m.BinaryBytes > 0 {
			opcode = 2
		}
		comma(f, i).Raw(`{"type":"`).Raw(direction).Raw(`","time":`).Float(float64(m.Time) / 1000)
		f.Raw(`,"opcode":`).Int(opcode).Raw(`,"data":`).Quote(m.Data).Raw("}")
	}
	f.Raw("]")
}

// isoTime spares the module time.Format and the time zone code behind it.
func isoTime(milliseconds int64) string {
	t := time.UnixMilli(milliseconds).UTC()
	padded := func(n, unit int) string { return strconv.Itoa(unit + n)[1:] }
	return padded(t.Year(), 10000) + "-" + padded(int(t.Month()), 100) + "-" + padded(t.Day(), 100) + "T" +
		padded(t.Hour(), 100) + ":" + padded(t.Minute(), 100) + ":" + padded(t.Second(), 100) + "." +
		padded(t.Nanosecond()/1e6, 1000) + "Z"
}

// escapeURI percent-encodes the bytes that browsers leave in a URL although RFC 3986 forbids them.
func escapeURI(url string) string {
	const hex = "0123456789ABCDEF"
	var escaped []byte
	inHost := true
	for i := range len(url) {
		c := url[i]
		inHost = inHost && (c != '/' || i < len("https://"))
		if c > ' ' && c < 0x7f && !strings.ContainsRune("\"<>\\^`{|}", rune(c)) && (inHost || c != '[' && c != ']') {
			escaped = append(escaped, c)
		} else {
			escaped = append(escaped, '%', hex[c>>4], hex[c&15])
		}
	}
	return string(escaped)
}
