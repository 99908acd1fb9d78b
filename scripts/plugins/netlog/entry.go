// Package netlog is a page's recorded traffic and the API inferred from it, as wasm modules get them.
// docs/abi-traffic.md specifies the section. Modules link this package, so it imports nothing heavy.
package netlog

import (
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// Tag is the section that holds a Log.
const Tag = "NETW"

// Log is the traffic of one capture, already redacted.
type Log struct {
	Entries     []Entry // in the order in which they ended
	Endpoints   []Endpoint
	Credentials []Credential
}

// The values of Entry.Type.
const (
	XHR         = "xhr"
	Fetch       = "fetch"
	Beacon      = "beacon"
	Form        = "form"
	Document    = "document" // where a form's redirect leads
	EventSource = "eventsource"
	WebSocket   = "websocket"
)

// Entry is one request and its response. Each hop of a redirect is an entry of its own.
type Entry struct {
	ID         string `json:"id"`
	Start      int64  `json:"ts"` // milliseconds since 1970
	DurationMs int    `json:"durationMs"`
	TabID      int    `json:"tabId"`
	Type       string `json:"type"`
	Method     string `json:"method"`
	URL        string `json:"url"`
	Frame      string `json:"frame"`  // the URL of the cross-origin frame that sent it
	Worker     string `json:"worker"` // the URL of the worker that sent or served it
	Status     int    `json:"status"` // 0 without a response
	MimeType   string `json:"mimeType"`
	Failed     string `json:"failed"`
	// RedirectedFrom is the ID of the previous hop.
	RedirectedFrom string    `json:"redirectedFrom"`
	Trigger        *Trigger  `json:"trigger"`
	Request        Side      `json:"request"`
	Response       Side      `json:"response"`
	Messages       []Message `json:"messages"`
}

// Side is a request's or a response's headers and body.
type Side struct {
	Headers []Header `json:"-"`
	Body    string   `json:"body"`
	// HasBody tells an empty Body from one that is absent, binary, lost or in BodyRef.
	HasBody     bool   `json:"-"`
	Chars       int    `json:"bodyChars"`
	BodyRef     string `json:"bodyRef"`
	Base64Chars int    `json:"base64Chars"`
	Truncated   bool   `json:"truncated"`
	TruncatedAt int    `json:"truncatedAt"`
	Partial     bool   `json:"partial"` // more was still to come
	Note        string `json:"note"`    // why the body is not there, or not whole
}

// Header is one HTTP header. Line breaks separate the values of a repeated one.
type Header struct{ Name, Value string }

// Message is one WebSocket message. The Data of a binary one is empty.
type Message struct {
	Sent        bool   `json:"sent"`
	Time        int64  `json:"ts"`
	Data        string `json:"data"`
	BinaryBytes int    `json:"binaryBytes"`
}

// Trigger is the action that caused a request.
type Trigger struct {
	Action   string `json:"action"` // click, fill, press, select, upload or drag
	Selector string `json:"selector"`
	Name     string `json:"name"`
	Role     string `json:"-"`
}

// String reads: click on button 'Pay now'.
func (t Trigger) String() string {
	text := t.Action + " on"
	if t.Role != "" {
		text += " " + t.Role
	}
	if t.Name == "" {
		return text + " " + t.Selector
	}
	return text + " '" + t.Name + "'"
}

// Header returns the value of a header, whatever the case of its name.
func (s *Side) Header(name string) string {
	for _, header := range s.Headers {
		if strings.EqualFold(header.Name, name) {
			return header.Value
		}
	}
	return ""
}

// Code describes the section.
func (l *Log) Code(c *record.Codec) {
	record.Slice(c, &l.Entries, (*Entry).code)
	record.Slice(c, &l.Endpoints, (*Endpoint).code)
	record.Slice(c, &l.Credentials, (*Credential).code)
}

func (e *Entry) code(c *record.Codec) {
	codeStrings(c, &e.ID, &e.Type, &e.Method, &e.URL, &e.Frame, &e.Worker, &e.MimeType, &e.Failed, &e.RedirectedFrom)
	c.Int64(&e.Start)
	codeInts(c, &e.DurationMs, &e.TabID, &e.Status)
	record.Optional(c, &e.Trigger, (*Trigger).code)
	e.Request.code(c)
	e.Response.code(c)
	record.Slice(c, &e.Messages, (*Message).code)
}

func (s *Side) code(c *record.Codec) {
	record.Slice(c, &s.Headers, func(h *Header, c *record.Codec) { codeStrings(c, &h.Name, &h.Value) })
	codeStrings(c, &s.Body, &s.BodyRef, &s.Note)
	codeInts(c, &s.Chars, &s.Base64Chars, &s.TruncatedAt)
	c.Bool(&s.HasBody)
	c.Bool(&s.Truncated)
	c.Bool(&s.Partial)
}

func (m *Message) code(c *record.Codec) {
	c.Bool(&m.Sent)
	c.Int64(&m.Time)
	c.String(&m.Data)
	c.Int(&m.BinaryBytes)
}

func (t *Trigger) code(c *record.Codec) { codeStrings(c, &t.Action, &t.Selector, &t.Name, &t.Role) }

func codeStrings(c *record.Codec, texts ...*string) {
	for _, text := range texts {
		c.String(text)
	}
}

func codeInts(c *record.Codec, numbers ...*int) {
	for _, number := range numbers {
		c.Int(number)
	}
}
