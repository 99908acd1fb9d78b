// Package api renders the files of a bundle that describe a site's traffic and API.
package api

import (
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

// Write adds network.jsonl, api.md, openapi.json, api.d.ts and network.har, also when there was no traffic.
func Write(bundle *sdk.Bundle, r *record.Record) error {
	var log netlog.Log
	if err := r.Sections.Decode(netlog.Tag, log.Code); err != nil {
		return err
	}
	lines := bundle.Create("network.jsonl")
	for i := range log.Entries {
		if i > 0 {
			lines.Raw("\n")
		}
		WriteEntry(lines, &log.Entries[i])
	}
	writeMarkdown(bundle.Create("api.md"), &log, &r.Meta)
	writeOpenAPI(bundle.Create("openapi.json"), &log, &r.Meta)
	writeTypes(bundle.Create("api.d.ts"), &log)
	writeHAR(bundle.Create("network.har"), &log)
	return nil
}
