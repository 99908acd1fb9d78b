package traffic

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

// entryType is the type under which a request is stored, or "" for a page or one of its assets.
func entryType(r *Request, submitted bool) string {
	switch r.Type {
	case netlog.XHR, netlog.Fetch, netlog.EventSource, netlog.WebSocket:
		return r.Type
	case "ping":
		return netlog.Beacon
	case "document":
		if r.Method != http.MethodGet || submitted {
			return netlog.Form
		}
	}
	return ""
}

// splitOrigin reads only the start of an address, since the rest may be something that net/url refuses.
func splitOrigin(address string) (origin, host string) {
	scheme, rest, _ := strings.Cut(strings.TrimPrefix(address, "blob:"), "://")
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	rest = rest[strings.LastIndexByte(rest, '@')+1:]
	return scheme + "://" + rest, (&url.URL{Host: rest}).Hostname()
}

// siteOf returns an address's registrable domain: shop.co.uk for api.shop.co.uk.
func siteOf(address string) string {
	_, host := splitOrigin(address)
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return site
	}
	return host
}

func isJSON(contentType string) bool { return strings.Contains(contentType, "json") }

// isAsset knows what a service worker fetches on behalf of a page's tags.
func isAsset(mimeType string) bool {
	kind, _, _ := strings.Cut(mimeType, "/")
	return kind == "image" || kind == "font" || kind == "audio" || kind == "video" ||
		strings.HasSuffix(mimeType, "javascript") || mimeType == "text/css" || mimeType == "text/html"
}
