// Package jsonx is JSON as sitehand exchanges it with browsers and scripts:
// fast, without HTML escapes, and with half a surrogate pair read as U+FFFD.
package jsonx

import (
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/go-json-experiment/json"
)

var (
	tolerant = jsonv2.AllowInvalidUTF8(true)
	sorted   = json.Deterministic(true)
)

// Marshal encodes value. A nil slice or map becomes an empty one, and a map's keys are sorted.
func Marshal(value any) ([]byte, error) { return jsonv2.Marshal(value, tolerant, sorted) }

// Unmarshal decodes data, matching field names by exact case.
func Unmarshal(data []byte, into any) error { return jsonv2.Unmarshal(data, into, tolerant) }
