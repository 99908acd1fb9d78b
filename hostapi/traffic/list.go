package traffic

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
	"github.com/sitehand/sitehand/scripts/plugins/serialize/api"
)

// excerptChars is how much of a body is shown on each side of a match.
const excerptChars = 40

// Filter picks requests. An empty field picks all.
type Filter struct {
	// Query is a part of "METHOD url", of a body or of a WebSocket message, in any case.
	Query  string
	Method string
	// Status is a number, a class such as 4xx, or failed.
	Status string
}

// Check refuses a filter that can match nothing.
func (f Filter) Check() error {
	status := strings.ToLower(f.Status)
	if status == "" || status == "failed" || len(status) == 3 && strings.Trim(status, "0123456789x") == "" {
		return nil
	}
	return fault.New(fault.InvalidArgument, `status is %q. Give a number such as 404, a class such as "4xx", or "failed".`, f.Status)
}

func (f Filter) matchesStatus(e *netlog.Entry) bool {
	if strings.EqualFold(f.Status, "failed") {
		return e.Failed != ""
	}
	return f.Status == "" || e.Status > 0 && strings.HasPrefix(strconv.Itoa(e.Status), strings.TrimRight(f.Status, "xX"))
}

// Item is a request in brief, redacted.
type Item struct {
	ID      string `json:"id"`
	Method  string `json:"method"`
	URL     string `json:"url"`
	Status  *int   `json:"status"`
	Failed  string `json:"failed,omitzero"`
	Trigger string `json:"trigger,omitzero"`
	// Match is where the query was found, if not in the address.
	Match string `json:"match,omitzero"`
	Start int64  `json:"-"`
}

// Listing is the last requests that a filter picks.
type Listing struct {
	Items []Item
	// Total counts all in the buffer, and Assets the pages, scripts and images that were not stored.
	Matches, Total, Assets int
	Gaps                   []string
}

// List searches the redacted text, so it cannot be used to confirm a secret.
func (r *Recorder) List(ctx context.Context, filter Filter, limit int) Listing {
	r.settle(ctx)
	var s snapshot
	r.locked(func() { s = r.snapshot() })
	listing := Listing{Total: len(s.stored), Assets: s.assets, Gaps: s.gaps}
	c, spellings := newCleaner(s.redactor), spellingsOf(filter.Query)
	for _, x := range slices.Backward(s.stored) {
		if !r.mayMatch(x, filter, spellings) {
			continue
		}
		if filter.Query == "" && len(listing.Items) == limit {
			listing.Matches++
			continue
		}
		var e netlog.Entry
		if r.locked(func() { e = x.entry() }); filter.Query == "" {
			e.Request, e.Response, e.Messages = netlog.Side{}, netlog.Side{}, nil
		}
		e = c.entry(e, 0)
		match, found := search(&e, spellings)
		if !found {
			continue
		}
		if listing.Matches++; len(listing.Items) < limit {
			listing.Items = append(listing.Items, itemOf(&e, match))
		}
	}
	slices.Reverse(listing.Items)
	return listing
}

// mayMatch looks at the raw text, where the query may be found in a secret.
func (r *Recorder) mayMatch(x *exchange, filter Filter, spellings []string) (found bool) {
	if filter == (Filter{}) {
		return true
	}
	var e netlog.Entry
	r.locked(func() { e = x.outline() })
	if filter.Method != "" && !strings.EqualFold(filter.Method, e.Method) || !filter.matchesStatus(&e) {
		return false
	}
	_, found = search(&e, spellings)
	return found
}

func itemOf(e *netlog.Entry, match string) Item {
	item := Item{ID: e.ID, Method: e.Method, URL: e.URL, Failed: e.Failed, Match: match, Start: e.Start}
	if e.Status > 0 {
		item.Status = new(e.Status)
	}
	if e.Trigger != nil {
		item.Trigger = e.Trigger.String()
	}
	return item
}

// spellingsOf returns the query in lower case, also as JSON encoders write it.
func spellingsOf(query string) []string {
	ascii := strconv.QuoteToASCII(query)
	ascii = ascii[1 : len(ascii)-1]
	quoted, _ := jsonx.Marshal(query) // Any string can be encoded.
	all := []string{query, string(quoted[1 : len(quoted)-1]), ascii, strings.ReplaceAll(ascii, "/", `\/`)}
	for i := range all {
		all[i] = strings.ToLower(all[i])
	}
	return slices.Compact(all)
}

func search(e *netlog.Entry, spellings []string) (match string, found bool) {
	if strings.Contains(strings.ToLower(e.Method+" "+e.URL), spellings[0]) {
		return "", true
	}
	texts := [][2]string{{"response", e.Response.Body}, {"request", e.Request.Body}}
	for _, message := range e.Messages {
		texts = append(texts, [2]string{"message", message.Data})
	}
	for _, text := range texts {
		lower := strings.ToLower(text[1])
		for _, spelling := range spellings {
			if at := strings.Index(lower, spelling); at >= 0 {
				if len(lower) == len(text[1]) { // Else a letter changed its length, and offsets are the copy's.
					lower = text[1]
				}
				excerpt := lower[max(0, at-excerptChars):min(len(lower), at+len(spelling)+excerptChars)]
				return text[0] + ": " + strings.Join(strings.Fields(strings.ToValidUTF8(excerpt, "")), " "), true
			}
		}
	}
	return "", false
}

// Get returns a request's line of network.jsonl, or nil. A long body is cut, since it has no file to go to.
func (r *Recorder) Get(ctx context.Context, id string, tabID int) (line []byte) {
	r.settle(ctx)
	var e netlog.Entry
	r.mu.Lock()
	stored, redactor := r.stored(), r.redactor
	i := slices.IndexFunc(stored, func(x *exchange) bool { return x.ID == id })
	if i >= 0 {
		e = stored[i].entry()
	}
	r.mu.Unlock()
	if i < 0 {
		return nil
	}
	learnSecretHeaders(redactor, &e)
	e = newCleaner(redactor).entry(e, tabID)
	e.Response = cutSide(e.Response, longestInlineChars)
	bundle := sdk.NewBundle(func(_ string, data []byte) error {
		line = append(line, data...)
		return nil
	})
	api.WriteEntry(bundle.Create(""), &e)
	_ = bundle.Close() // It only returns the errors of the function above.
	return line
}
