package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A recipe is one contender's way to do a verb.
type recipe func(ctx context.Context, s *session, inputs []string) (reply, error)

// A reply is what a model would be shown.
type reply struct {
	text  string
	image []byte
	// ms is the call's time, where the benchmark's own way in is no part of the contender.
	ms float64
}

type args map[string]any

func (s *session) fillIn(template args, inputs []string) args {
	arguments := maps.Clone(template)
	for key, value := range template {
		if text, ok := value.(string); ok {
			arguments[key] = s.expand(text, inputs...)
		}
	}
	return arguments
}

// tool calls an MCP tool. Arguments that are strings are templates.
func tool(name string, template args) recipe {
	return func(ctx context.Context, s *session, inputs []string) (reply, error) {
		result, err := s.server.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: s.fillIn(template, inputs)})
		if err != nil {
			return reply{}, fmt.Errorf("%s: %w", name, err)
		}
		var got reply
		got.ms, _ = result.Meta["ms"].(float64)
		for _, content := range result.Content {
			switch content := content.(type) {
			case *mcp.TextContent:
				got.text += content.Text
			case *mcp.ImageContent:
				got.image = content.Data
			}
		}
		if result.IsError {
			return reply{}, fmt.Errorf("%s: %s", name, got.text)
		}
		return got, nil
	}
}

// command runs the contender's program to its end. The arguments are templates.
func command(arguments ...string) recipe {
	return func(ctx context.Context, s *session, inputs []string) (reply, error) {
		output, err := s.command(ctx, arguments, inputs...).Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			err = fmt.Errorf("%w: %s%s", err, exit.Stderr, output)
		}
		return reply{text: string(output)}, err
	}
}

// sequence follows each recipe in turn, and gives the last one's reply.
func sequence(steps ...recipe) recipe {
	return func(ctx context.Context, s *session, inputs []string) (last reply, err error) {
		for _, step := range steps {
			if last, err = step(ctx, s, inputs); err != nil {
				break
			}
		}
		return last, err
	}
}
