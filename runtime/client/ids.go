package client

import (
	"bytes"
	"encoding/json"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"
)

// responseID stops short of the result, which can be megabytes. The hub writes the id before it.
func responseID(line []byte) (id string, isResponse bool) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(line))
	_, err := decoder.ReadToken()
	for err == nil {
		var token jsontext.Token
		if token, err = decoder.ReadToken(); err != nil {
			break
		}
		name := token.String()
		if name == "method" { // the hub numbers its own requests, so their ids may equal the client's
			break
		}
		if name == "result" || name == "error" {
			return id, true
		}
		var value jsontext.Value
		if value, err = decoder.ReadValue(); name == "id" {
			id = idKey(value)
		}
	}
	return "", false
}

// cancelledID is the request that a cancellation names, or "".
func cancelledID(params json.RawMessage) string {
	var named struct {
		ID json.RawMessage `json:"requestId"`
	}
	if json.Unmarshal(params, &named) != nil || named.ID == nil {
		return ""
	}
	return idKey(named.ID)
}

// idKey spells an id in the one way that the client's and the hub's spelling share.
func idKey(id []byte) string {
	key := jsontext.Value(id).Clone()
	_ = key.Canonicalize() // it has been parsed once already
	return string(key)
}

// outerID finds the id of a request that has lost its middle, before or after its params. Without it the client
// could not tell which call was refused, and would wait for ever.
func outerID(line []byte) json.RawMessage {
	const (
		id    = `"id"\s*:\s*(-?\d+|"[^"\\]*")`
		other = `"(?:jsonrpc|method)"\s*:\s*"[^"]*"`
		reach = 256
	)
	match := regexp.MustCompile(`^\s*\{\s*(?:` + other + `\s*,\s*)*` + id).FindSubmatch(line[:min(len(line), reach)])
	if match == nil {
		match = regexp.MustCompile(`,\s*` + id + `(?:\s*,\s*` + other + `)*\s*\}\s*$`).FindSubmatch(line[max(0, len(line)-reach):])
	}
	if match == nil || !json.Valid(match[1]) {
		return json.RawMessage("null")
	}
	return match[1]
}
