package api

import (
	"strconv"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

// WriteEntry writes one line of network.jsonl, without its line break.
func WriteEntry(f *sdk.File, e *netlog.Entry) {
	f.Raw(`{"id":`).Quote(e.ID).Raw(`,"ts":`).Raw(strconv.FormatInt(e.Start, 10)).Raw(`,"tabId":`).Int(e.TabID)
	f.Raw(`,"type":`).Quote(e.Type).Raw(`,"method":`).Quote(e.Method).Raw(`,"url":`).Quote(e.URL)
	nullable(f.Raw(`,"frame":`), e.Frame)
	if f.Raw(`,"status":`); e.Status == 0 {
		f.Raw("null")
	} else {
		f.Int(e.Status)
	}
	nullable(f.Raw(`,"mimeType":`), e.MimeType)
	nullable(f.Raw(`,"failed":`), e.Failed)
	f.Raw(`,"durationMs":`).Int(e.DurationMs)
	optional(f, "worker", e.Worker)
	optional(f, "redirectedFrom", e.RedirectedFrom)
	if t := e.Trigger; t == nil {
		f.Raw(`,"trigger":null`)
	} else {
		f.Raw(`,"trigger":{"action":`).Quote(t.Action).Raw(`,"selector":`).Quote(t.Selector).Raw(`,"name":`).Quote(t.Name).Raw("}")
	}
	writeSide(f.Raw(`,"request":{`), &e.Request)
	writeSide(f.Raw(`},"response":{`), &e.Response)
	f.Raw(`,"bodyChars":`).Int(e.Response.Chars).Raw("}")
	if e.Type == netlog.WebSocket {
		writeMessages(f, e.Messages)
	}
	f.Raw("}")
}

func writeSide(f *sdk.File, s *netlog.Side) {
	f.Raw(`"headers":{`)
	for i, header := range s.Headers {
		comma(f, i).Quote(header.Name).Raw(":").Quote(header.Value)
	}
	if f.Raw(`},"body":`); s.HasBody {
		f.Quote(s.Body)
	} else {
		f.Raw("null")
	}
	optional(f, "bodyRef", s.BodyRef)
	if s.Base64Chars > 0 {
		f.Raw(`,"base64Chars":`).Int(s.Base64Chars)
	}
	if s.Truncated {
		f.Raw(`,"truncated":true,"truncatedAt":`).Int(s.TruncatedAt)
	}
	if s.Partial {
		f.Raw(`,"partial":true`)
	}
	optional(f, "note", s.Note)
}

func writeMessages(f *sdk.File, messages []netlog.Message) {
	f.Raw(`,"messages":[`)
	for i, m := range messages {
		comma(f, i).Raw(`{"sent":`).Bool(m.Sent).Raw(`,"ts":`).Raw(strconv.FormatInt(m.Time, 10))
		if m.BinaryBytes > 0 {
			f.Raw(`,"data":null,"binaryBytes":`).Int(m.BinaryBytes).Raw("}")
		} else {
			f.Raw(`,"data":`).Quote(m.Data).Raw("}")
		}
	}
	f.Raw("]")
}

func nullable(f *sdk.File, text string) {
	if text == "" {
		f.Raw("null")
	} else {
		f.Quote(text)
	}
}

// optional writes a further member of an object, unless it is empty.
func optional(f *sdk.File, name, text string) {
	if text != "" {
		f.Raw(`,"`).Raw(name).Raw(`":`).Quote(text)
	}
}

func comma(f *sdk.File, index int) *sdk.File {
	if index > 0 {
		f.Raw(",")
	}
	return f
}
