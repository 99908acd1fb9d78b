package batch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
)

// The states of a result.
const (
	ok          = "ok"
	drifted     = "drift"
	failed      = "failed"
	interrupted = "interrupted"
)

func (r Result) state() string {
	var fields struct {
		Drift bool `json:"drift"`
	}
	switch {
	case errors.Is(r.Err, context.Canceled):
		return interrupted
	case r.Err != nil:
		return failed
	case jsonx.Unmarshal(r.Reply.Fields, &fields) == nil && fields.Drift:
		return drifted
	}
	return ok
}

// OK reports whether the item was done, and had no drift.
func (r Result) OK() bool { return r.state() == ok }

// name is the item without any secret that its URL holds.
func (r Result) name() string {
	if strings.Contains(r.Item, "://") {
		return redact.New().URL(r.Item)
	}
	return strings.TrimPrefix(redact.New().URL("https://"+r.Item), "https://")
}

// gist is a reply's first line, and those that say something is wrong with the result.
func gist(reply string) string {
	lines := strings.Split(reply, "\n")
	warnings := slices.DeleteFunc(lines[1:], func(line string) bool {
		return !strings.HasPrefix(line, "Gap (") && !strings.Contains(line, "HTTP status")
	})
	return strings.Join(slices.Concat(lines[:1], warnings), "\n")
}

// Summary is a line for each item, the whole reply of those that drifted, and the totals.
func Summary(results []Result) string {
	var text strings.Builder
	counts := map[string]int{}
	for _, result := range results {
		state := result.state()
		counts[state]++
		detail := gist(result.Reply.Text)
		switch state {
		case interrupted:
			continue
		case failed:
			detail = fault.From(result.Err).Error()
		case drifted:
			detail = result.Reply.Text
		}
		fmt.Fprintf(&text, "%-6s %s\n       %s\n", state, result.name(), strings.ReplaceAll(detail, "\n", "\n       "))
	}
	fmt.Fprintf(&text, "%d of %d ok", counts[ok], len(results))
	for _, state := range []string{drifted, failed, interrupted} {
		if counts[state] > 0 {
			fmt.Fprintf(&text, ", %d %s", counts[state], state)
		}
	}
	return text.String() + "."
}

// Fields are the results for a program: each has its item under the noun, its state, and its tool's fields or its error.
func Fields(results []Result, noun string) map[string]any {
	rows, failures := []map[string]any{}, 0
	for _, result := range results {
		row := map[string]any{}
		_ = jsonx.Unmarshal(result.Reply.Fields, &row) // a failure may have no fields
		row[noun], row["state"] = result.name(), result.state()
		if result.Err != nil {
			row["error"] = fault.From(result.Err)
			failures++
		}
		rows = append(rows, row)
	}
	return map[string]any{"results": rows, "total": len(results), "failed": failures}
}

// Bar is a progress bar that redraws its line.
func Bar(done, total, problems int) string {
	const width = 30
	filled := width * done / total
	bar := fmt.Sprintf("\r[%s%s] %d/%d", strings.Repeat("#", filled), strings.Repeat("-", width-filled), done, total)
	if problems > 0 {
		bar += fmt.Sprintf(", %d not ok", problems)
	}
	return bar
}
