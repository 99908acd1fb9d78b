package sitetest

import (
	"maps"
	"net/url"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/fault"
)

// Tab is an open page and the client that owns it.
type Tab struct {
	*Client
	T  testing.TB
	ID string
	// Origin is that of the URL that was opened.
	Origin string
}

// OpenTab opens a page.
func (c *Client) OpenTab(address string) Tab {
	c.t.Helper()
	return c.Tab(c.Open(address), address)
}

// Tab is a page that the client already has, such as a popup or a claimed tab.
func (c *Client) Tab(id, address string) Tab {
	c.t.Helper()
	parsed, err := url.Parse(address)
	c.must(err)
	return Tab{c, c.t, id, parsed.Scheme + "://" + parsed.Host}
}

// With adds the page's id to the arguments.
func (p Tab) With(args Args) Args {
	all := Args{"pageId": p.ID}
	maps.Copy(all, args)
	return all
}

// Do runs a tool on the page, and ends the test if it fails.
func (p Tab) Do(tool string, args Args) Result {
	p.T.Helper()
	return p.Call(tool, p.With(args))
}

// Refuse expects the tool to fail on the page with the code, and with each phrase in its text.
func (p Tab) Refuse(tool string, args Args, code fault.Code, phrases ...string) {
	p.T.Helper()
	Has(p.T, p.Fail(tool, p.With(args), code).Text, phrases...)
}

// Has expects each part in the text.
func Has(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

// Lacks expects no part in the text.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%.3000s", part, text)
		}
	}
}
