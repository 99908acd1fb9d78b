package traffic

import (
	"context"

	"github.com/chromedp/cdproto/network"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/redact"
)

// LearnCookies teaches the redactor the cookies of the page's frames. It takes one round trip that
// the browser answers without the page, and needs no Watcher.
func LearnCookies(ctx context.Context, p *page.Page, redactor *redact.Redactor) error {
	_, err := learnCookies(ctx, p, redactor, nil)
	return err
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
