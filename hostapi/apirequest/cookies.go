package apirequest

import (
	"cmp"
	"context"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"golang.org/x/net/publicsuffix"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/redact"
)

// cookieTransport gives each hop of a request the tab's cookies, and the tab those that come back. The redactor
// learns each, as a server may echo it. An http.CookieJar would not do: net/http drops the quotes, backslashes
// and non-ASCII bytes that browsers keep in a value, as they do in JSON.
type cookieTransport struct {
	http.RoundTripper
	tab      *cdp.Session
	redactor *redact.Redactor
}

func (t cookieTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	if header := t.header(ctx, request.URL); header != "" {
		request = request.Clone(ctx)
		request.Header.Set("Cookie", header)
	}
	response, err := t.RoundTripper.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	for _, line := range response.Header.Values("Set-Cookie") {
		t.store(ctx, request.URL, line)
	}
	return response, nil
}

func (t cookieTransport) header(ctx context.Context, address *url.URL) string {
	// A tab that has closed has none.
	stored, _ := cdp.Do(ctx, t.tab, network.GetCookies, network.GetCookiesParams{URLs: []string{address.String()}})
	// Servers take the first of two with one name, and browsers put the longer path first.
	slices.SortStableFunc(stored.Cookies, func(a, b *network.Cookie) int { return len(b.Path) - len(a.Path) })
	pairs := make([]string, len(stored.Cookies))
	for i, cookie := range stored.Cookies {
		t.redactor.LearnCookie(cookie.Name, cookie.Value)
		pairs[i] = strings.TrimPrefix(cookie.Name+"="+cookie.Value, "=")
	}
	return strings.Join(pairs, "; ")
}

func (t cookieTransport) store(ctx context.Context, address *url.URL, line string) {
	pair, rest, _ := strings.Cut(line, ";")
	name, value, named := strings.Cut(pair, "=")
	if !named {
		name, value = "", name
	}
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	t.redactor.LearnCookie(name, value)
	attributes, err := http.ParseSetCookie("name=value;" + rest)
	if err != nil || !mayAssign(address, attributes.Domain) {
		return
	}
	sameSite := map[http.SameSite]network.CookieSameSite{http.SameSiteLaxMode: "Lax", http.SameSiteStrictMode: "Strict", http.SameSiteNoneMode: "None"}
	param := &network.CookieParam{
		URL: address.String(), Name: name, Value: value, Path: attributes.Path,
		Secure: attributes.Secure, HTTPOnly: attributes.HttpOnly, SameSite: sameSite[attributes.SameSite],
	}
	if !strings.HasPrefix(param.Path, "/") {
		param.Path = path.Dir(cmp.Or(address.EscapedPath(), "/")) // the debugger's default is the whole site
	}
	if attributes.Domain != "" {
		param.Domain = "." + strings.TrimPrefix(attributes.Domain, ".")
	}
	expires := attributes.Expires
	if attributes.MaxAge != 0 {
		expires = time.Now().Add(time.Duration(min(attributes.MaxAge, maxCookieSeconds)) * time.Second)
	}
	if !expires.IsZero() {
		param.Expires = cdptypes.TimeSinceEpoch(max(1, expires.Unix()))
	}
	// One at a time, since the browser refuses a whole list for one bad cookie.
	_, _ = cdp.Do(ctx, t.tab, network.SetCookies, network.SetCookiesParams{Cookies: []*network.CookieParam{param}})
}

// maxCookieSeconds is the 400 days for which browsers keep a cookie at most. A Max-Age of centuries overflows a Duration.
const maxCookieSeconds = 400 * 24 * 60 * 60

// mayAssign keeps a server from setting another site's cookie, which the browser would let a debugger do.
func mayAssign(address *url.URL, domain string) bool {
	trial, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // never fails
	trial.SetCookies(address, []*http.Cookie{{Name: "trial", Domain: domain, Path: "/"}})
	return len(trial.Cookies(address)) > 0
}
