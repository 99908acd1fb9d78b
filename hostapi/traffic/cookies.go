package traffic

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/network"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/apimodel"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/redact"
)

// storagePatience keeps a page that is navigating, and so answers nothing, from holding up a reply.
const storagePatience = 250 * time.Millisecond

// LearnCookies teaches the redactor the cookies of the page's frames, and the tokens in its web
// storage. It takes one round trip and needs no Watcher, but a deadline: the page may be stuck.
func LearnCookies(ctx context.Context, p *page.Page, redactor *redact.Redactor) error {
	var storage sync.WaitGroup
	defer storage.Wait()
	storage.Go(func() {
		ctx, cancel := ctx, func() {}
		if p.Main().Navigating() {
			ctx, cancel = context.WithTimeout(ctx, storagePatience)
		}
		defer cancel()
		var entries []apimodel.Place
		_ = p.Main().Call(ctx, "storageWithSecrets", &entries) // The cookies are worth having without it.
		learnStorage(redactor, entries)
	})
	_, err := learnCookies(ctx, p, redactor, nil)
	return err
}

func learnStorage(redactor *redact.Redactor, places []apimodel.Place) {
	for _, place := range places {
		if strings.HasSuffix(place.Kind, "Storage") {
			redactor.Named(place.Name, strings.Trim(place.Value, `"`))
		}
	}
}

func learnCookies(ctx context.Context, p *page.Page, redactor *redact.Redactor, urls []string) ([]*network.Cookie, error) {
	for _, frame := range p.Frames() {
		urls = append(urls, frame.URL())
	}
	result, err := cdp.Do(ctx, p.Session(), network.GetCookies, network.GetCookiesParams{URLs: urls})
	for _, cookie := range result.Cookies {
		redactor.LearnCookie(cookie.Name, cookie.Value)
	}
	return result.Cookies, err
}
