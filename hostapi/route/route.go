// Package route pauses a page's requests, so that a script can change, answer or fail them.
package route

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

// Header is one line of a request's or response's headers.
type Header = fetch.HeaderEntry

// Paused is a request that waits for one call of Continue, Fulfill or Abort.
type Paused struct {
	*fetch.EventRequestPaused
	session *cdp.Session
}

// Intercept hands each request to the listener, which must not block, until stop is called.
// Stop is never nil, and lets go of the requests that are still paused.
func Intercept(ctx context.Context, p *page.Page, listener func(*Paused)) (stop func(), err error) {
	stopListening := page.OnEachTarget(p, fetch.RequestPaused, func(session *cdp.Session, e *fetch.EventRequestPaused) {
		paused := &Paused{e, session}
		switch {
		case paused.isPreflight():
			paused.allowPreflight()
		case e.RedirectedRequestID != "":
			// As in Playwright, a handler sees only the first request of a chain of redirects.
			cdp.Start(session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
		default:
			listener(paused)
		}
	})
	// What comes from the cache is never paused.
	useCache := p.BypassCache()
	release, err := page.Broadcast(ctx, p, fetch.Enable, fetch.EnableParams{}, func(session *cdp.Session, _ cdp.Empty) {
		cdp.Start(session, fetch.Disable, cdp.Empty{})
	})
	return func() {
		release()
		useCache()
		stopListening()
	}, err
}

// Header returns the request's header of that name, or nothing.
func (p *Paused) Header(name string) string {
	for key, value := range p.Request.Headers {
		if text, ok := value.(string); ok && strings.EqualFold(key, name) {
			return text
		}
	}
	return ""
}

func (p *Paused) isPreflight() bool {
	return p.Request.Method == http.MethodOptions && p.Header("Access-Control-Request-Method") != ""
}

// allowPreflight lets the real request reach the handlers, since its server may not exist.
func (p *Paused) allowPreflight() {
	headers := append(p.corsHeaders(),
		&Header{Name: "Access-Control-Allow-Methods", Value: p.Header("Access-Control-Request-Method")},
		&Header{Name: "Access-Control-Allow-Headers", Value: p.Header("Access-Control-Request-Headers")},
		&Header{Name: "Access-Control-Max-Age", Value: "0"})
	cdp.Start(p.session, fetch.FulfillRequest, fetch.FulfillRequestParams{RequestID: p.RequestID, ResponseCode: http.StatusNoContent, ResponseHeaders: headers})
}

func (p *Paused) corsHeaders() []*Header {
	return []*Header{{Name: "Access-Control-Allow-Origin", Value: p.Header("Origin")}, {Name: "Access-Control-Allow-Credentials", Value: "true"}}
}

func (p *Paused) isCrossOrigin() bool {
	address, err := url.Parse(p.Request.URL)
	return err == nil && p.Header("Origin") != "" && p.Header("Origin") != address.Scheme+"://"+address.Host
}

// Changes are what a script has changed in a request. The browser adds its cookies afterwards.
type Changes struct {
	URL     string    `json:"url"`
	Method  string    `json:"method"`
	Headers []*Header `json:"headers"`
	Body    []byte    `json:"body"`
}

// Continue sends the request on. The caller has checked that a new URL is allowed.
func (p *Paused) Continue(ctx context.Context, changes Changes) error {
	// cdproto leaves out an empty body, and the browser would then send the page's own.
	type continueParams struct {
		fetch.ContinueRequestParams
		PostData []byte `json:"postData,omitzero"`
	}
	command := cdptypes.Command[continueParams, cdp.Empty]{Method: fetch.ContinueRequest.Method}
	_, err := cdp.Do(ctx, p.session, command, continueParams{
		fetch.ContinueRequestParams{RequestID: p.RequestID, URL: changes.URL, Method: changes.Method, Headers: changes.Headers}, changes.Body,
	})
	return p.outcome(err)
}

// Answer is a response that a script has made.
type Answer struct {
	Status      int       `json:"status"`
	Headers     []*Header `json:"headers"`
	ContentType string    `json:"contentType"`
	Body        []byte    `json:"body"`
}

// Fulfill answers the request in the server's place.
func (p *Paused) Fulfill(ctx context.Context, answer Answer) error {
	named := func(name string) func(*Header) bool {
		return func(header *Header) bool { return strings.EqualFold(header.Name, name) }
	}
	set := func(name, value string) {
		answer.Headers = append(slices.DeleteFunc(answer.Headers, named(name)), &Header{Name: name, Value: value})
	}
	set("Content-Length", strconv.Itoa(len(answer.Body)))
	if answer.ContentType != "" {
		set("Content-Type", answer.ContentType)
	}
	if p.isCrossOrigin() && !slices.ContainsFunc(answer.Headers, named("Access-Control-Allow-Origin")) {
		answer.Headers = append(answer.Headers, p.corsHeaders()...)
	}
	_, err := cdp.Do(ctx, p.session, fetch.FulfillRequest, fetch.FulfillRequestParams{
		RequestID:       p.RequestID,
		ResponseCode:    int64(answer.Status),
		ResponsePhrase:  cmp.Or(http.StatusText(answer.Status), "Unknown"),
		ResponseHeaders: answer.Headers,
		Body:            answer.Body,
	})
	return p.outcome(err)
}

// Abort fails the request with one of Playwright's error codes, which are the browser's in lower case.
func (p *Paused) Abort(ctx context.Context, code string) error {
	const reasons = "Aborted AccessDenied AddressUnreachable BlockedByClient BlockedByResponse ConnectionAborted ConnectionClosed " +
		"ConnectionFailed ConnectionRefused ConnectionReset Failed InternetDisconnected NameNotResolved TimedOut"
	for reason := range strings.FieldsSeq(reasons) {
		if strings.EqualFold(reason, code) {
			_, err := cdp.Do(ctx, p.session, fetch.FailRequest, fetch.FailRequestParams{RequestID: p.RequestID, ErrorReason: network.ErrorReason(reason)})
			return p.outcome(err)
		}
	}
	return fault.New(fault.InvalidArgument, "%q is not an error code. Use one of: %s.", code, strings.ToLower(reasons))
}

// outcome takes a request that the page has given up, or a page that has gone, as handled.
func (p *Paused) outcome(err error) error {
	refusal, refused := errors.AsType[*cdp.Error](err)
	switch {
	case p.session.Err() != nil, refused && strings.Contains(refusal.Message, "Invalid InterceptionId"):
		return nil
	case refused:
		return fault.New(fault.InvalidArgument, "the browser refused this: %s. Check the status, URL and headers.", refusal.Message)
	}
	return err
}
