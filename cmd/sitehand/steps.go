package main

import (
	"context"
	"strings"
)

const stepsUsage = "site_act steps to run first: a JSON array, a file, or - for standard input"

// readSteps returns the JSON that a --steps flag gives or names.
func readSteps(given string) (string, error) {
	if steps := strings.TrimSpace(given); steps == "" || steps[0] == '[' || steps[0] == '{' {
		return steps, nil
	}
	return readText(strings.TrimPrefix(given, "@"))
}

// visit loads an address in a blank page, recording from its first request, and runs the steps if there are any.
// It returns what the navigation had to say, such as an error status.
func (a lane) visit(ctx context.Context, pageID, url, steps string) (notes string, err error) {
	if _, err := a.call(ctx, "site_network", map[string]any{"pageId": pageID, "action": "start"}); err != nil {
		return "", err
	}
	a.progress("Opening %s", url)
	arrived, err := a.call(ctx, "browser_navigate", map[string]any{"pageId": pageID, "url": url})
	if _, notes, _ = strings.Cut(arrived.Text, "\n"); err != nil || steps == "" {
		return notes, err
	}
	a.progress("Running the steps")
	_, err = a.call(ctx, "site_act", map[string]any{"pageId": pageID, "steps": steps})
	return notes, err
}
