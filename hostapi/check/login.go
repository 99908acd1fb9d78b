package check

import (
	"net/url"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// IsLoginPage reports whether the live page asks to sign in, where the captured one did not and showed something else.
func (c *Comparison) IsLoginPage() bool {
	if asksToSignIn(c.bundle.Tree, c.bundle.URL) || !asksToSignIn(c.live.Tree, c.live.Meta.URL) {
		return false
	}
	// A login page often keeps the site's header and footer, so those say nothing.
	old, shown, kept := c.bundle.Tree, 0, 0
	for i := int32(0); int(i) < len(old.Nodes); i++ {
		switch node := &old.Nodes[i]; {
		case slices.Contains([]string{"banner", "navigation", "contentinfo"}, old.Get(node.Role)):
			i = node.End - 1
		case node.Is(record.Visible) && (node.Is(record.Interactive) || node.Text != 0):
			if shown++; c.Twins[i] != record.None && c.live.Tree.Nodes[c.Twins[i]].Is(record.Visible) {
				kept++
			}
		}
	}
	return 2*kept <= shown || isLoginAddress(c.live.Meta.URL)
}

func asksToSignIn(tree *record.Tree, address string) bool {
	for i := range int32(len(tree.Nodes)) {
		if !tree.Nodes[i].Is(record.Visible) || tree.Tag(i) != "input" {
			continue
		}
		kind, _ := tree.Attr(i, "type")
		purpose, _ := tree.Attr(i, "autocomplete")
		if strings.EqualFold(kind, "password") && purpose != "new-password" || strings.HasPrefix(purpose, "username") {
			return true
		}
	}
	return isLoginAddress(address)
}

// isLoginAddress catches the pages that ask only for an email address, or only offer a button.
func isLoginAddress(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	route, _, _ := strings.Cut(parsed.Fragment, "?")
	subdomain, _, _ := strings.Cut(parsed.Host, ".")
	for word := range strings.FieldsFuncSeq(strings.ToLower(subdomain+"/"+parsed.Path+"/"+route), func(r rune) bool { return r == '/' || r == '.' }) {
		switch word {
		case "login", "log-in", "logon", "signin", "sign-in", "sign_in", "sso", "authorize":
			return true
		}
	}
	return false
}
