package workspace

import (
	"net"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/sitehand/sitehand/internal/fault"
)

const maxURLLength = 16384

// CheckURL returns the address to load for what a caller typed, or refuses it.
func (w Workspace) CheckURL(typed string) (string, error) {
	// Browsers drop these anywhere in a URL, so the checks must see it without them.
	typed = strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(strings.TrimFunc(typed, func(r rune) bool { return r <= ' ' || r == '\ufeff' }))
	switch {
	case typed == "":
		return "", fault.New(fault.InvalidArgument, "the URL is empty. Give one like https://example.com.")
	case len(typed) > maxURLLength:
		return "", fault.New(fault.Limit, "the URL has %d characters. Give one of at most %d.", len(typed), maxURLLength)
	}
	switch scheme := schemeOf(typed); {
	case scheme == "":
		return checkWebURL(withScheme(typed))
	case scheme == "http" || scheme == "https":
		return checkWebURL(typed)
	case scheme == "file":
		return typed, w.checkFileURL(typed)
	case strings.EqualFold(typed, "about:blank"):
		return "about:blank", nil
	default:
		return "", fault.New(fault.Denied, "%s: URLs are not opened. Use http, https, or a file inside the workspace.", scheme)
	}
}

// schemeOf tells mailto:x from localhost:3000/x.
func schemeOf(address string) string {
	scheme, rest, found := strings.Cut(strings.ToLower(address), ":")
	if !found || scheme == "" || strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz0123456789+-.") != "" {
		return ""
	}
	afterPort := strings.TrimLeft(rest, "0123456789")
	if afterPort != rest && scheme != "javascript" && (afterPort == "" || strings.ContainsAny(afterPort[:1], "/?#")) {
		return ""
	}
	return scheme
}

func withScheme(address string) string {
	address = strings.TrimPrefix(address, "//")
	parsed, err := parseOrigin("http://" + address)
	if err == nil && IsLoopback(parsed.Hostname()) {
		return "http://" + address
	}
	return "https://" + address
}

// IsLoopback reports whether a host name means this machine.
func IsLoopback(host string) bool {
	host, ip := strings.ToLower(host), net.ParseIP(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || ip.IsLoopback() || ip.IsUnspecified()
}

// parseOrigin reads only as far as the host, since browsers accept paths that Go does not, such as /100%.
func parseOrigin(address string) (*url.URL, error) {
	scheme, rest, _ := strings.Cut(address, "://")
	if end := strings.IndexAny(rest, `/?#\`); end >= 0 {
		rest = rest[:end]
	}
	return url.Parse(scheme + "://" + rest)
}

// Host returns a URL's host and port, or "" if it has none.
func Host(address string) string {
	parsed, err := parseOrigin(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(parsed.Host)
}

func checkWebURL(address string) (string, error) {
	parsed, err := parseOrigin(address)
	switch {
	case err == nil && parsed.User != nil:
		return "", fault.New(fault.InvalidArgument, "the URL holds a user name or password. Remove it, and sign in on the page.")
	case err != nil || parsed.Hostname() == "":
		return "", fault.New(fault.InvalidArgument, "%q is not a URL. Give one like https://example.com/path.", address)
	}
	return address, nil
}

func (w Workspace) checkFileURL(address string) error {
	parsed, err := url.Parse(strings.ReplaceAll(address, `\`, "/"))
	if err != nil || parsed.Opaque != "" || parsed.Host != "" && parsed.Host != "localhost" {
		return fault.New(fault.Denied, "%q is not a file on this machine. Write file:// and an absolute path inside %s.", address, w.Root)
	}
	path := parsed.Path
	if runtime.GOOS == "windows" {
		path = strings.TrimPrefix(path, "/")
	}
	_, err = w.Resolve(filepath.FromSlash(path))
	return err
}

// MayRead refuses a document that a frame has reached by itself, if a session must not see it.
func (w Workspace) MayRead(address string) error {
	if w.Confine != nil {
		if err := w.Confine(address); err != nil {
			return err
		}
	}
	switch scheme, _, _ := strings.Cut(address, ":"); scheme {
	case "http", "https", "about", "data", "blob", "":
		return nil
	case "file":
		return w.checkFileURL(address)
	default:
		return fault.New(fault.Denied, "%s: documents are the browser's own, and are not read. Navigate to a web page.", scheme)
	}
}
