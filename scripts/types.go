package scripts

import "embed"

// Types holds the declarations that the author of a plugin's tool is given.
//
//go:embed plugin.d.ts types/tool.d.ts types/page.d.ts
var Types embed.FS
