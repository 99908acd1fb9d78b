package plugins

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/nlnwa/whatwg-url/url"

	"github.com/sitehand/sitehand/internal/fault"
)

const (
	everySite = "*"
	maxSites  = 100

	readFiles  = "read"
	writeFiles = "write"
)

// Grants are all that a plugin may touch.
type Grants struct {
	// Sites are hosts, each perhaps with `*.` before it or a port after it, or `*` alone.
	Sites []string `json:"sites"`
	// Workspace is "read", "write" (which includes reading) or empty.
	Workspace string `json:"workspace,omitzero"`
}

func (g *Grants) tidy() error {
	switch {
	case !slices.Contains([]string{"", readFiles, writeFiles}, g.Workspace):
		return errors.New(`the workspace grant is neither "read" nor "write". Choose one, or leave it out.`)
	case len(g.Sites) > maxSites:
		return fmt.Errorf("it asks for more than %d sites. Use patterns such as *.example.com.", maxSites)
	}
	for i, site := range g.Sites {
		tidied, ok := tidySite(site)
		if !ok {
			return fmt.Errorf("%.80q is not a site. Write example.com, *.example.com, localhost:3000 or *.", site)
		}
		g.Sites[i] = tidied
	}
	return nil
}

// tidySite spells the host as a browser does: in lower case and Punycode.
func tidySite(site string) (_ string, ok bool) {
	if site == everySite {
		return site, true
	}
	host, wild := strings.CutPrefix(site, "*.")
	// No port is the default of both schemes, and a default one is dropped.
	plain, plainErr := url.Parse("http://" + host)
	secure, secureErr := url.Parse("https://" + host)
	if plainErr != nil || secureErr != nil || strings.ContainsAny(host, `*/\@?#`) {
		return "", false
	}
	site = plain.Hostname()
	if port := cmp.Or(plain.Port(), secure.Port()); port != "" {
		site += ":" + port
	}
	if wild {
		site = "*." + site
	}
	return site, true
}

// cover reports whether the address is on one of the sites. It is read as a browser reads it.
func (g Grants) cover(address string) bool {
	if slices.Contains(g.Sites, everySite) {
		return true
	}
	parsed, err := url.Parse(strings.TrimPrefix(address, "blob:"))
	if err != nil || !slices.Contains([]string{"http", "https", "ws", "wss"}, parsed.Scheme()) {
		return false
	}
	host := parsed.Hostname()
	hostAndPort := host + ":" + strconv.Itoa(parsed.DecodedPort())
	return slices.ContainsFunc(g.Sites, func(site string) bool {
		domain, wild := strings.CutPrefix(site, "*.")
		matches := func(name string) bool { return name == domain || wild && strings.HasSuffix(name, "."+domain) }
		return matches(host) || matches(hostAndPort)
	})
}

// String is the grants as a person is shown them.
func (g Grants) String() string {
	sites := cmp.Or(strings.Join(g.Sites, ", "), "none")
	if slices.Contains(g.Sites, everySite) {
		sites = "all"
	}
	files := map[string]string{"": "no access", readFiles: "read", writeFiles: "read and write"}[g.Workspace]
	return fmt.Sprintf("sites: %s; workspace: %s", sites, files)
}

// MayVisit refuses an address that is on none of the plugin's sites. A blank or inline document is on no site.
func (m *Manifest) MayVisit(address string) error {
	if address == "" || strings.HasPrefix(address, "about:") || strings.HasPrefix(address, "data:") || m.Grants.cover(address) {
		return nil
	}
	site := "that address" // its path and query are not the plugin's to know
	if parsed, err := url.Parse(address); err == nil {
		site = cmp.Or(parsed.Host(), parsed.Protocol())
	}
	return m.refuse(site)
}

// rememberingGrants spare parsing a page's address again for each step of each call on it.
type rememberingGrants struct {
	*Manifest
	lastAllowed atomic.Pointer[string]
}

func (g *rememberingGrants) MayVisit(address string) error {
	if last := g.lastAllowed.Load(); last != nil && *last == address {
		return nil
	}
	err := g.Manifest.MayVisit(address)
	if err == nil {
		g.lastAllowed.Store(&address)
	}
	return err
}

// MayReadFiles refuses a plugin that has no workspace grant.
func (m *Manifest) MayReadFiles() error {
	if m.Grants.Workspace == "" {
		return m.refuse("reading the workspace")
	}
	return nil
}

// MayWriteFiles refuses a plugin that has no grant to write.
func (m *Manifest) MayWriteFiles() error {
	if m.Grants.Workspace != writeFiles {
		return m.refuse("writing to the workspace")
	}
	return nil
}

func (m *Manifest) refuse(what string) error {
	return fault.New(fault.Denied, "plugin %q has no grant for %s (%s). Stay within its grants, or widen them in its %s and add it again.",
		m.Name, what, m.Grants, ManifestFile)
}
