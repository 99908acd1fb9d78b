// Package report writes report.html, a bundle as one page that needs no network.
// Captured data enters it only as JSON, which its script shows as text.
package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"image/png"
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// FileName is the report's name in a bundle.
const FileName = "report.html"

var (
	//go:embed report.html
	markup string
	//go:embed report.css
	style string
	//go:embed report.js
	script string
)

// Render returns the report of a ranked record. The screenshot is a PNG of the whole page in CSS pixels, or nil.
func Render(r *record.Record, endpoints []netlog.Endpoint, screenshot []byte) ([]byte, error) {
	described := describe(r, endpoints)
	if size, err := png.DecodeConfig(bytes.NewReader(screenshot)); err == nil {
		described.Width = size.Width
	}
	captured, err := dataBlock("capture", described)
	if err != nil {
		return nil, err
	}
	hash := sha256.Sum256([]byte(script))
	fill := strings.NewReplacer("{{hash}}", base64.StdEncoding.EncodeToString(hash[:]), "{{style}}", "<style>"+style+"</style>")
	page := []byte(fill.Replace(markup) + captured + blockStart("drift") + "null" + blockEnd)
	if screenshot != nil {
		page = append(page, `<img id="screenshot" alt="The captured page" src="data:image/png;base64,`...)
		page = append(base64.StdEncoding.AppendEncode(page, screenshot), "\">\n"...)
	}
	return append(page, `<script type="module">`+script+blockEnd...), nil
}

const blockEnd = "</script>\n"

func blockStart(id string) string { return `<script type="application/json" id="` + id + `">` }

// dataBlock relies on encoding/json, which escapes `<`, so that no text can end the block or forge another.
func dataBlock(id string, value any) (string, error) {
	data, err := json.Marshal(value)
	return blockStart(id) + string(data) + blockEnd, err
}
