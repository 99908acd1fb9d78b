package apirequest

import (
	"context"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"golang.org/x/net/publicsuffix"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/redact"
)

// TabJar is a tab's cookies for the length of one request. The redactor learns each, as a server may echo it.
// http.CookieJar has no way to report a failure, so a tab that has closed simply has none.
func TabJar(ctx context.Context, session *cdp.Session, redactor *redact.Redactor) http.CookieJar {
	return tabJar{ctx, session, redactor}
}

type tabJar struct {
	ctx      context.Context
	session  *cdp.Session
	redactor *redact.Redactor
}

func (j tabJar) Cookies(address *url.URL) (cookies []*http.Cookie) {
	stored, _ := cdp.Do(j.ctx, j.session, network.GetCookies, network.GetCookiesParams{URLs: []string{address.String()}})
	for _, cookie := range stored.Cookies {
		j.redactor.LearnCookie(cookie.Name, cookie.Value)
		cookies = append(cookies, &http.Cookie{Name: cookie.Name, Value: cookie.Value})
	}
	return cookies
}

func (j tabJar) SetCookies(address *url.URL, cookies []*http.Cookie) {
	sameSite := map[http.SameSite]network.CookieSameSite{http.SameSiteLaxMode: "Lax", http.SameSiteStrictMode: "Strict", http.SameSiteNoneMode: "None"}
	for _, cookie := range cookies {
		j.redactor.LearnCookie(cookie.Name, cookie.Value)
		if !mayAssign(address, cookie) {
			continue
		}
		param := &network.CookieParam{
			URL: address.String(), Name: cookie.Name, Value: cookie.Value, Path: cookie.Path,
			Secure: cookie.Secure, HTTPOnly: cookie.HttpOnly, SameSite: sameSite[cookie.SameSite],
		}
		if cookie.Domain != "" {
			param.Domain = "." + strings.TrimPrefix(cookie.Domain, ".")
		}
		expires := cookie.Expires
		if cookie.MaxAge != 0 {
			expires = time.Now().Add(time.Duration(cookie.MaxAge) * time.Second)
		}
		if !expires.IsZero() {
			param.Expires = cdptypes.TimeSinceEpoch(max(1, expires.Unix()))
		}
		// One at a time, since the browser refuses a whole list for one bad cookie.
		_, _ = cdp.Do(j.ctx, j.session, network.SetCookies, network.SetCookiesParams{Cookies: []*network.CookieParam{param}})
	}
}

// mayAssign keeps a server from setting another site's cookie, which the browser would let a debugger do.
func mayAssign(address *url.URL, cookie *http.Cookie) bool {
	trial, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // never fails
	trial.SetCookies(address, []*http.Cookie{{Name: "trial", Domain: cookie.Domain, Path: "/"}})
	return len(trial.Cookies(address)) > 0
}
