package wire

import (
	"encoding/json"
	"strings"

	"github.com/sitehand/sitehand/internal/fault"
)

// ToolResult is the result of `tools/call`, with the fields left as the tool wrote them.
type ToolResult struct {
	Content []Content       `json:"content"`
	Fields  json.RawMessage `json:"structuredContent,omitzero"`
	IsError bool            `json:"isError,omitzero"`
}

// Content is a block of text or an image.
type Content struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitzero"`
	MIMEType string `json:"mimeType,omitzero"`
	Data     []byte `json:"data,omitzero"`
}

// Reply is what a client keeps of a tool's result.
type Reply struct {
	Text   string
	Fields json.RawMessage
	Images []Content
}

// Failure is the result of a call that failed before it reached a tool.
func Failure(err error) ToolResult {
	return ToolResult{Content: []Content{{Type: "text", Text: fault.From(err).Error()}}, IsError: true}
}

// Reply returns the result and, if the call failed, its fault as well.
func (r ToolResult) Reply() (Reply, error) {
	reply := Reply{Fields: r.Fields}
	for _, block := range r.Content {
		if block.Type == "image" {
			reply.Images = append(reply.Images, block)
		}
		reply.Text += block.Text
	}
	if !r.IsError {
		return reply, nil
	}
	code, message, _ := strings.Cut(reply.Text, ": ")
	return reply, &fault.Error{Code: fault.Code(code), Message: message}
}
