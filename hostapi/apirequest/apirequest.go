// Package apirequest sends HTTP requests from the host with a tab's cookies, free of the page's CORS rules.
package apirequest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/fetch"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/internal/fault"
)

const (
	// MaxBodyBytes is the largest response that a script can be given.
	MaxBodyBytes        = 16 << 20
	defaultMaxRedirects = 20
)

// Header is one line of a request's or response's headers.
type Header = fetch.HeaderEntry

// Request is what to send.
type Request struct {
	URL string `json:"url"`
	// Query is added to the URL's own.
	Query   string    `json:"query"`
	Method  string    `json:"method"`
	Headers []*Header `json:"headers"`
	Body    []byte    `json:"body"`
	// Type is the body's content type, unless Headers give one.
	Type string `json:"type"`
	// Parts make a multipart body in place of Body.
	Parts             []Part `json:"parts"`
	FailOnStatusCode  bool   `json:"failOnStatusCode"`
	IgnoreHTTPSErrors bool   `json:"ignoreHTTPSErrors"`
	MaxRedirects      *int   `json:"maxRedirects"`
}

// Part is a field of a multipart form: a value, or a file.
type Part struct {
	Field string `json:"field"`
	Value string `json:"value"`
	File  *struct {
		Name     string `json:"name"`
		MimeType string `json:"mimeType"`
		Buffer   []byte `json:"buffer"`
	} `json:"file"`
}

// Response is what came back, without its Set-Cookie headers.
type Response struct {
	URL        string    `json:"url"`
	Status     int       `json:"status"`
	StatusText string    `json:"statusText"`
	Headers    []*Header `json:"headers"`
	Body       []byte    `json:"body"`
}

// Client sends requests on behalf of a tab.
type Client struct {
	Tab      *cdp.Session
	Redactor *redact.Redactor
	// Defaults are headers that a request has unless it sets them.
	Defaults map[string]string
	// Allow is asked about each URL, those of redirects too.
	Allow func(url string) error
}

// Send makes the request and reads the whole response.
func (c Client) Send(ctx context.Context, request Request) (*Response, error) {
	outgoing, err := c.build(ctx, request)
	if err != nil {
		return nil, err
	}
	transport := http.DefaultTransport
	if request.IgnoreHTTPSErrors {
		//nolint:gosec // the script asked for this
		transport = &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	}
	client := http.Client{
		Transport:     cookieTransport{transport, c.Tab, c.Redactor},
		CheckRedirect: c.redirectPolicy(*cmp.Or(request.MaxRedirects, new(defaultMaxRedirects))),
	}
	incoming, err := client.Do(outgoing)
	if err != nil {
		return nil, failure(ctx, request.URL, err)
	}
	defer incoming.Body.Close()
	body, err := io.ReadAll(io.LimitReader(incoming.Body, MaxBodyBytes+1))
	switch {
	case err != nil:
		return nil, failure(ctx, request.URL, err)
	case len(body) > MaxBodyBytes:
		return nil, fault.New(fault.Limit, "the response of %s is over %d MiB. Ask for a range of it, or download it.", request.URL, MaxBodyBytes>>20)
	case request.FailOnStatusCode && incoming.StatusCode >= http.StatusBadRequest:
		return nil, fault.New(fault.NavigationFailed, "%s from %s. Leave out failOnStatusCode to read the response.", incoming.Status, request.URL)
	}
	response := &Response{
		URL:        incoming.Request.URL.String(),
		Status:     incoming.StatusCode,
		StatusText: strings.TrimSpace(strings.TrimPrefix(incoming.Status, strconv.Itoa(incoming.StatusCode))),
		Body:       body,
	}
	incoming.Header.Del("Set-Cookie")
	for _, name := range slices.Sorted(maps.Keys(incoming.Header)) {
		for _, value := range incoming.Header[name] {
			response.Headers = append(response.Headers, &Header{Name: name, Value: value})
		}
	}
	return response, nil
}

func (c Client) build(ctx context.Context, request Request) (*http.Request, error) {
	if request.Parts != nil {
		request.Body, request.Type = encodeParts(request.Parts)
	}
	outgoing, err := http.NewRequestWithContext(ctx, strings.ToUpper(request.Method), request.URL, bytes.NewReader(request.Body))
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "%w. Check the URL and the method.", err)
	}
	if request.Query != "" {
		outgoing.URL.RawQuery = strings.TrimPrefix(outgoing.URL.RawQuery+"&"+request.Query, "&")
	}
	if request.Type != "" {
		outgoing.Header.Set("Content-Type", request.Type)
	}
	for name, value := range c.Defaults {
		outgoing.Header.Set(name, value)
	}
	for _, header := range request.Headers {
		outgoing.Header.Set(header.Name, header.Value)
	}
	outgoing.Host = cmp.Or(outgoing.Header.Get("Host"), outgoing.Host)
	// The transport undoes only the compression that it has asked for itself.
	outgoing.Header.Del("Accept-Encoding")
	return outgoing, c.check(outgoing.URL)
}

func (c Client) check(address *url.URL) error {
	if address.Scheme != "http" && address.Scheme != "https" {
		return fault.New(fault.Denied, "%s is not an http or https URL. Request one that is.", address)
	}
	return c.Allow(address.String())
}

func (c Client) redirectPolicy(limit int) func(*http.Request, []*http.Request) error {
	return func(next *http.Request, earlier []*http.Request) error {
		switch {
		case limit == 0:
			return http.ErrUseLastResponse
		case len(earlier) > limit:
			return fault.New(fault.Limit, "%s redirected more than %d times. Raise maxRedirects, or check for a loop.", earlier[0].URL, limit)
		}
		return c.check(next.URL)
	}
}

func encodeParts(parts []Part) (body []byte, contentType string) {
	// Writing to memory cannot fail.
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	for _, part := range parts {
		if part.File == nil {
			_ = form.WriteField(part.Field, part.Value)
			continue
		}
		file, _ := form.CreatePart(textproto.MIMEHeader{
			"Content-Disposition": {multipart.FileContentDisposition(part.Field, part.File.Name)},
			"Content-Type":        {cmp.Or(part.File.MimeType, "application/octet-stream")},
		})
		_, _ = file.Write(part.File.Buffer)
	}
	_ = form.Close()
	return buffer.Bytes(), form.FormDataContentType()
}

func failure(ctx context.Context, address string, err error) error {
	if coded, ok := errors.AsType[*fault.Error](err); ok {
		return coded
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return fault.New(fault.NavigationFailed, "the request to %s failed: %w. It is sent from sitehand's machine; fetch() sends one from the tab.", address, err)
}
