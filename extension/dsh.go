package extension

import (
	"embed"
	"io/fs"
)

//go:generate go run ./toollist dsh/tools.json

//go:embed dsh
var dsh embed.FS

// DSH is the plugin for DeepSeek Harness: the npm package dsh-sitehand.
func DSH() fs.FS {
	files, _ := fs.Sub(dsh, "dsh") // the name is valid
	return files
}
