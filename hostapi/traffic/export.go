package traffic

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sitehand/sitehand/hostapi/apimodel"
	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

// A response that is longer goes into a file of its own.
const longestInlineChars = 200_000

// Export is a recording, redacted and ready for a bundle.
type Export struct {
	Log    netlog.Log
	Bodies []File
	// Gaps say what was dropped, cut or out of sight.
	Gaps []string
}

// File is a body that an entry refers to. Its Name starts with bodies/.
type File struct{ Name, Text string }

// Export returns all that is in the buffer, with the API that it shows. The recording goes on.
// It also teaches the redactor the secrets in the page's cookies and web storage.
func (r *Recorder) Export(ctx context.Context, tabID int) (Export, error) {
	r.settle(ctx)
	r.mu.Lock()
	s := r.snapshot()
	raw := make([]netlog.Entry, len(s.stored))
	for i, x := range s.stored {
		raw[i] = x.entry()
	}
	r.mu.Unlock()
	places, err := readPlaces(ctx, r.page, s.redactor, raw)
	if ctx.Err() != nil || r.page.Err() != nil {
		return Export{}, err
	}
	if err != nil {
		s.gaps = append(s.gaps, "The page's storage could not be read, so some credentials may have no source: "+err.Error())
	}
	for i := range raw { // The browser may report a header after its request has ended.
		learnSecretHeaders(s.redactor, &raw[i])
	}
	c := newCleaner(s.redactor)
	clean := make([]netlog.Entry, len(raw))
	for i := range raw {
		clean[i] = c.entry(raw[i], tabID)
	}
	pageURL := s.redactor.URL(r.page.URL())
	tracer := apimodel.NewTracer(pageURL, raw, clean, places, s.redactor)
	if slices.ContainsFunc(tracer.Credentials, func(c netlog.Credential) bool {
		return c.In != netlog.InCookie && c.Source == apimodel.Untraced || c.In == netlog.InHeader && c.Read == ""
	}) {
		tracer = apimodel.NewTracer(pageURL, raw, clean, append(places, readGlobals(ctx, r.page)...), s.redactor)
	}
	out := Export{Log: netlog.Log{Entries: clean, Credentials: tracer.Credentials, Endpoints: apimodel.Endpoints(pageURL, clean, tracer)}}
	for i := range clean {
		if response := &clean[i].Response; response.HasBody && response.Chars > longestInlineChars {
			response.BodyRef = "bodies/" + strings.Map(fileNameRune, clean[i].ID) + ".json"
			out.Bodies = append(out.Bodies, File{response.BodyRef, response.Body})
			response.Body, response.HasBody = "", false
		}
	}
	for _, gap := range s.gaps {
		out.Gaps = append(out.Gaps, s.redactor.Text(gap))
	}
	return out, nil
}

func learnSecretHeaders(redactor *redact.Redactor, e *netlog.Entry) {
	redactor.Header("cookie", e.Request.Header("cookie"))
	redactor.Header("set-cookie", e.Response.Header("set-cookie"))
}

func fileNameRune(c rune) rune {
	if c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '.' || c == '-' {
		return c
	}
	return '_'
}

// cleaner redacts entries. It remembers headers, since most repeat from request to request.
type cleaner struct {
	redactor *redact.Redactor
	headers  map[netlog.Header]string
}

func newCleaner(redactor *redact.Redactor) cleaner {
	return cleaner{redactor, map[netlog.Header]string{}}
}

func (c cleaner) entry(e netlog.Entry, tabID int) netlog.Entry {
	e.TabID = tabID
	e.Request, e.Response = c.side(e.Request), c.side(e.Response)
	for _, text := range []*string{&e.URL, &e.Frame, &e.Worker, &e.Failed} {
		*text = c.redactor.URL(*text)
	}
	if t := e.Trigger; t != nil {
		e.Trigger = &netlog.Trigger{Action: t.Action, Role: t.Role, Selector: c.redactor.Text(t.Selector), Name: sdk.Cut(c.redactor.Text(t.Name), longestName)}
	}
	e.Messages = slices.Clone(e.Messages)
	for i := range e.Messages {
		e.Messages[i].Data = c.redactor.Text(e.Messages[i].Data)
	}
	return e
}

func (c cleaner) side(side netlog.Side) netlog.Side {
	side.Headers = slices.Clone(side.Headers)
	for i, header := range side.Headers {
		value, known := c.headers[header]
		if !known {
			value = c.redactor.Header(header.Name, header.Value)
			c.headers[header] = value
		}
		side.Headers[i].Value = value
	}
	if clean := c.redactor.Body(side.Header("content-type"), side.Body); clean != side.Body {
		if side.Body = clean; !side.Truncated {
			side.Chars = utf8.RuneCountInString(clean)
		}
	}
	return side
}
