package apimodel

import (
	"bytes"
	"io/fs"
	"maps"
	"slices"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

// storedSide has what netlog.Side cannot read from JSON by itself.
type storedSide struct {
	netlog.Side
	Headers map[string]string `json:"headers"`
	Body    *string           `json:"body"`
}

// ParseEntries reads the lines of network.jsonl. bundle is the folder that it came from, for the
// bodies that are files of their own; one that is missing stays absent.
func ParseEntries(lines []byte, bundle fs.FS) ([]netlog.Entry, error) {
	var entries []netlog.Entry
	number := 0
	for line := range bytes.Lines(bytes.TrimPrefix(lines, []byte("\ufeff"))) {
		if number++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var stored struct {
			netlog.Entry
			Request  storedSide `json:"request"`
			Response storedSide `json:"response"`
		}
		if err := jsonx.Unmarshal(line, &stored); err != nil {
			return nil, fault.New(fault.InvalidArgument, "line %d of network.jsonl is not an entry (%w). Capture the page again.", number, err)
		}
		stored.Entry.Request, stored.Entry.Response = stored.Request.side(bundle), stored.Response.side(bundle)
		entries = append(entries, stored.Entry)
	}
	return entries, nil
}

func (s storedSide) side(bundle fs.FS) netlog.Side {
	side := s.Side
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		side.Headers = append(side.Headers, netlog.Header{Name: name, Value: s.Headers[name]})
	}
	if s.Body != nil {
		side.Body, side.HasBody = *s.Body, true
	} else if side.BodyRef != "" && isFile(bundle, side.BodyRef) {
		body, err := fs.ReadFile(bundle, side.BodyRef)
		side.Body, side.HasBody = string(body), err == nil
	}
	return side
}

// isFile keeps a pipe from being opened, which would wait for ever.
func isFile(bundle fs.FS, name string) bool {
	info, err := fs.Stat(bundle, name)
	return err == nil && info.Mode().IsRegular()
}
