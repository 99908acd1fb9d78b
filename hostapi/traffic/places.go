package traffic

import (
	"context"
	_ "embed"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/apimodel"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

// mostCookieURLs bounds the addresses whose cookies are asked for, besides the frames'.
const mostCookieURLs = 200

// readPlaces returns where the tab keeps credentials, and teaches the redactor those in cookies and web storage.
func readPlaces(ctx context.Context, p *page.Page, redactor *redact.Redactor, entries []netlog.Entry) ([]apimodel.Place, error) {
	var urls []string
	for _, e := range entries {
		if url, _, _ := strings.Cut(e.URL, "?"); len(urls) < mostCookieURLs && !slices.Contains(urls, url) {
			urls = append(urls, url)
		}
	}
	cookies, err := learnCookies(ctx, p, redactor, urls)
	if err != nil {
		return nil, err
	}
	var places, inCookies []apimodel.Place
	err = p.Main().Call(ctx, "credentialPlaces", &places, len(entries) > 0)
	learnStorage(redactor, places)
	for _, cookie := range cookies {
		place := apimodel.Place{Kind: "cookie", Name: cookie.Name, Value: cookie.Value}
		if cookie.HTTPOnly {
			place.Kind = "httpOnlyCookie"
		}
		inCookies = append(inCookies, place)
	}
	// A meta tag is the one place that is simpler to read than a cookie.
	metas := slices.IndexFunc(append(places, apimodel.Place{}), func(place apimodel.Place) bool { return place.Kind != "meta" })
	return slices.Insert(places, metas, inCookies...), err
}

//go:embed globals.js
var listGlobals string

// readGlobals returns the strings that the page's own variables hold, or none if it cannot say.
func readGlobals(ctx context.Context, p *page.Page) (places []apimodel.Place) {
	ctx, done := p.Guard(ctx)
	defer done()
	lexical, err := cdp.Do(ctx, p.Session(), runtime.GlobalLexicalScopeNames, runtime.GlobalLexicalScopeNamesParams{})
	if err != nil {
		return nil
	}
	var readers strings.Builder
	for _, name := range lexical.Names { // V8 gives identifiers only.
		readers.WriteString(`["` + name + `", () => ` + name + "],")
	}
	result, err := cdp.Do(ctx, p.Session(), runtime.Evaluate, runtime.EvaluateParams{
		Expression:    "(" + strings.TrimRight(listGlobals, ";\r\n") + ")([" + readers.String() + "])",
		ReturnByValue: new(true), Silent: new(true),
	})
	if err != nil || jsonx.Unmarshal(result.Result.Value, &places) != nil {
		return nil
	}
	return places
}
