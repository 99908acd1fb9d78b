package hostapi

import (
	"cmp"
	"context"
	"slices"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/internal/fault"
)

// Purpose is the kind of call that needs a browser. The default browser depends on it.
type Purpose int

// The purposes.
const (
	ForOpen  Purpose = iota // browser_open
	ForClaim                // browser_claim
	ForTabs                 // site_tabs
)

// Connector reaches one kind of browser.
type Connector struct {
	Kind string
	// Rank orders the connectors: the first that is preferred is the default.
	Rank      int
	Preferred func(s *Session, purpose Purpose) bool
	// Plan says how to connect. Sessions whose plans have the same key share one browser.
	Plan func(s *Session) (Plan, error)
	// Status adds to the kind's row in browser_status. It may be nil.
	Status func(ctx context.Context, s *Session, row *BrowserStatus)
}

// Plan is a way to one browser.
type Plan struct {
	Key     string
	Connect func(ctx context.Context) (drivers.Browser, error)
}

var connectors []Connector

// RegisterConnector adds a kind of browser. Call it from init.
func RegisterConnector(connector Connector) {
	connectors = append(connectors, connector)
	slices.SortStableFunc(connectors, func(a, b Connector) int { return a.Rank - b.Rank })
}

// connectorFor never falls back: a page in the wrong browser would be signed out, and look like success.
func (s *Session) connectorFor(kind string, purpose Purpose) (Connector, error) {
	kind = cmp.Or(kind, s.Settings().Browser)
	for _, connector := range connectors {
		if connector.Kind == kind || kind == "" && connector.Preferred(s, purpose) {
			return connector, nil
		}
	}
	var kinds []string
	for _, connector := range connectors {
		kinds = append(kinds, connector.Kind)
	}
	return Connector{}, fault.New(fault.InvalidArgument, "%q is not a kind of browser. Choose one of %v.", kind, kinds)
}
