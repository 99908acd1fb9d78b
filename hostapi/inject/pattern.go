package inject

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/net/idna"
)

// Pattern is a JavaScript regular expression for a page's address.
type Pattern struct {
	Source string `json:"source"`
	Flags  string `json:"flags"`
}

var errMatchSyntax = errors.New("is not scheme://host/path. Write one such as https://*.example.com/*")

// parseMatch reads an extension's match pattern. It matches any port unless it names one, and any fragment.
func parseMatch(pattern string) (Pattern, error) {
	if pattern == "<all_urls>" {
		return Pattern{Source: "^(?:https?|file):"}, nil
	}
	scheme, rest, _ := strings.Cut(pattern, "://")
	authority, path, hasPath := strings.Cut(rest, "/")
	switch scheme = strings.ToLower(scheme); scheme {
	case "*", "http*":
		scheme = "https?"
	case "http", "https", "file":
	default:
		return Pattern{}, errMatchSyntax
	}
	if !hasPath || (authority == "") != (scheme == "file") {
		return Pattern{}, errMatchSyntax
	}
	return Pattern{Source: "^" + scheme + "://" + authoritySource(scheme, authority) + "/" + globSource(path, "[^#]*") + "(?:#.*)?$"}, nil
}

func authoritySource(scheme, authority string) string {
	host, port := authority, "*"
	if colon := strings.LastIndexByte(authority, ':'); colon > strings.LastIndexByte(authority, ']') {
		host, port = authority[:colon], authority[colon+1:]
	}
	// A host that Punycode refuses stays as written, and matches nothing.
	host, _ = idna.ToASCII(strings.ToLower(host))
	host, anySubdomain := strings.CutPrefix(host, "*.")
	source := globSource(host, "[^/@]*")
	if anySubdomain {
		source = `(?:[^/@]*\.)?` + source
	}
	switch {
	case port == "*":
		return source + `(?::\d+)?`
	case port == "80" && scheme != "https", port == "443" && scheme != "http":
		return source + "(?::" + port + ")?"
	}
	return source + ":" + globSource(port, `\d*`)
}

// parseInclude reads a glob over the whole address, or a /regular expression/. Both ignore case.
func parseInclude(pattern string) (Pattern, error) {
	if pattern == "" {
		return Pattern{}, errors.New("is empty. Give it an address, in which * stands for anything")
	}
	if expression, ok := strings.CutPrefix(strings.TrimSuffix(pattern, "i"), "/"); ok && strings.HasSuffix(expression, "/") {
		return Pattern{Source: strings.TrimSuffix(expression, "/"), Flags: "i"}, nil
	}
	return Pattern{Source: "^" + globSource(pattern, ".*") + "(?:#.*)?$", Flags: "i"}, nil
}

// globSource spells what is not printable ASCII as the browser does in an address.
func globSource(glob, star string) string {
	var source strings.Builder
	for i, char := range []byte(glob) {
		switch {
		case char == '*' && i > 0 && glob[i-1] == '*':
		case char == '*':
			source.WriteString(star)
		case char <= ' ' || char > '~':
			fmt.Fprintf(&source, "%%%02X", char)
		default:
			source.WriteString(regexp.QuoteMeta(string(rune(char))))
		}
	}
	return source.String()
}
