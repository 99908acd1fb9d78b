package check

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

// The states that only endpoints have.
const (
	Changed = "changed" // in status or schema
	Unseen  = "unseen"  // the page did not call it this time
	New     = "new"     // the bundle does not have it
)

// maxUnpaired bounds the search for endpoints that moved, which compares each with each.
const maxUnpaired = 200

// Endpoint is the outcome for one endpoint.
type Endpoint struct {
	Method    string   `json:"method"`
	Path      string   `json:"path"`
	Operation string   `json:"operation,omitzero"`
	State     string   `json:"state"`
	NewPath   string   `json:"newPath,omitzero"`
	Changes   []string `json:"changes"`
}

// Endpoints compares what the page called then with what it calls now. It sends no request of its own.
func Endpoints(old, live []netlog.Endpoint) []Endpoint {
	twins, taken := pairEndpoints(old, live)
	results := make([]Endpoint, 0, len(old))
	for i := range old {
		was := &old[i]
		result := Endpoint{Method: was.Method, Path: was.Path, Operation: was.Operation, State: Unseen}
		if now := twins[i]; now != nil {
			result.State, result.Changes = OK, endpointChanges(was, now)
			if len(result.Changes) > 0 {
				result.State = Changed
			}
			if !samePath(was.Path, now.Path) {
				result.State, result.NewPath = Moved, now.Path
				result.Changes = slices.Insert(result.Changes, 0, "the path is now "+now.Path)
			}
		}
		results = append(results, result)
	}
	for i := range live {
		if now := &live[i]; !taken[now] {
			results = append(results, Endpoint{Method: now.Method, Path: now.Path, Operation: now.Operation, State: New})
		}
	}
	return results
}

func pairEndpoints(old, live []netlog.Endpoint) (twins []*netlog.Endpoint, taken map[*netlog.Endpoint]bool) {
	twins, taken = make([]*netlog.Endpoint, len(old)), map[*netlog.Endpoint]bool{}
	byTitle := map[string]*netlog.Endpoint{}
	for i := range live {
		byTitle[live[i].Title] = &live[i]
	}
	var before []int
	for i := range old {
		if twins[i] = byTitle[old[i].Title]; twins[i] != nil {
			taken[twins[i]] = true
		} else if len(before) < maxUnpaired {
			before = append(before, i)
		}
	}
	var after []*netlog.Endpoint
	for i := range live {
		if !taken[&live[i]] && len(after) < maxUnpaired {
			after = append(after, &live[i])
		}
	}
	scores, outlines := make([][]float64, len(before)), make([]outline, len(after))
	for m, now := range after {
		outlines[m] = outlineOf(now)
	}
	for n, i := range before {
		was := outlineOf(&old[i])
		for _, now := range outlines {
			scores[n] = append(scores[n], kinship(was, now))
		}
	}
	// A pair must beat every other that either of its endpoints is in.
	for n, i := range before {
		m := soleBest(len(after), func(m int) float64 { return scores[n][m] })
		if m >= 0 && soleBest(len(before), func(n int) float64 { return scores[n][m] }) == n {
			twins[i], taken[after[m]] = after[m], true
		}
	}
	return twins, taken
}

// soleBest returns the index with the highest score above zero, or -1 if there is none or a tie.
func soleBest(count int, score func(int) float64) int {
	best, top := -1, 0.0
	for i := range count {
		if s := score(i); s > top {
			best, top = i, s
		} else if s == top {
			best = -1
		}
	}
	return best
}

// outline is an endpoint with the words of its path and the names of its fields.
type outline struct {
	*netlog.Endpoint
	words, fields []string
}

func outlineOf(e *netlog.Endpoint) outline { return outline{e, pathWords(e.Path), fieldNames(e)} }

// kinship rates the evidence that an endpoint took over from another. Zero means too little.
func kinship(was, now outline) float64 {
	if was.Method != now.Method || was.Operation != now.Operation {
		return 0
	}
	if samePath(was.Path, now.Path) {
		return 10
	}
	path, shape := overlap(was.words, now.words), overlap(was.fields, now.fields)
	sameCause := (len(was.Triggers) == 0) == (len(now.Triggers) == 0)
	switch {
	case slices.Equal(was.words, now.words),
		sameCause && shape >= 0.75 && (len(was.fields) >= 3 || path > 0 || len(was.fields) == 2 && shape == 1),
		sameCause && shape >= 0.5 && path >= 0.5:
		return 1 + path + 2*shape
	}
	return 0
}

// samePath lets a variable stand for any segment: one capture may have seen too few calls to know it for one.
func samePath(a, b string) bool {
	return slices.EqualFunc(strings.Split(a, "/"), strings.Split(b, "/"), func(x, y string) bool {
		return x == y || strings.HasPrefix(x, "{") && y != "" || strings.HasPrefix(y, "{") && x != ""
	})
}

// pathWords returns a path's segments, without the version and the prefix that every path of an API has.
func pathWords(path string) (words []string) {
	for segment := range strings.SplitSeq(strings.TrimSuffix(path, ".json"), "/") {
		switch isVersion := strings.HasPrefix(segment, "v") && strings.Trim(segment[1:], "0123456789.") == ""; {
		case strings.HasPrefix(segment, "{"):
			words = append(words, "{}")
		case segment != "" && segment != "api" && !isVersion:
			words = append(words, segment)
		}
	}
	return words
}

func overlap(a, b []string) float64 {
	common := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			common++
		}
	}
	return min(1, 2*float64(common)/float64(max(1, len(a)+len(b))))
}

func endpointChanges(was, now *netlog.Endpoint) []string {
	changes := payloadChanges("request", was.Request, now.Request)
	for _, response := range now.Responses {
		at := slices.IndexFunc(was.Responses, func(r netlog.Response) bool { return plainStatus(r.Status) == plainStatus(response.Status) })
		if at >= 0 {
			changes = append(changes, payloadChanges("response", was.Responses[at].Payload, response.Payload)...)
		} else if len(was.Responses) > 0 {
			changes = append(changes, fmt.Sprintf("the status is now %d, and was %d", response.Status, was.Responses[0].Status))
		}
	}
	// A request that the page itself gave up on says nothing about the server.
	if failed := slices.IndexFunc(now.Failures, func(f string) bool { return !strings.Contains(f, "ERR_ABORTED") }); failed >= 0 &&
		len(now.Responses) == 0 && len(was.Responses) > 0 {
		changes = append(changes, "it now fails with "+now.Failures[failed])
	}
	return changes
}

func plainStatus(status int) int {
	if status == http.StatusNotModified {
		return http.StatusOK
	}
	return status
}
