// Package scripts embeds sitehand's JavaScript and links its modules, so that it needs no build step.
package scripts

import "embed"

// Files holds tools/ (one handler a tool), lib/ (what runs in goja) and page/ (what runs in the browser).
//
//go:embed tools lib page
var Files embed.FS
