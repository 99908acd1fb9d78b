package main

import (
	"context"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	callTimeout = time.Minute
	stopTimeout = 15 * time.Second
)

// A session is one contender with its own folder and browser. It starts on its first verb.
type session struct {
	*contender
	rig    *rig
	vars   map[string]string
	server *mcp.ClientSession
	bare   *bareBrowser
	opened bool
}

func (r *rig) newSession(c *contender) (*session, error) {
	s := &session{contender: c, rig: r, vars: maps.Clone(r.vars)}
	s.vars["id"] = fmt.Sprintf("%08x", rand.Uint32())
	s.vars["dir"] = s.expand("$root/$id")
	return s, os.MkdirAll(s.expand("$dir/work"), 0o700)
}

// expand fills in a template: $1 and $2 are the inputs, and any other name is one of s.vars.
// What is filled in is not expanded again.
func (s *session) expand(template string, inputs ...string) string {
	return os.Expand(template, func(name string) string {
		if n, err := strconv.Atoi(name); err == nil {
			return inputs[n-1]
		}
		return s.vars[name]
	})
}

func (s *session) command(ctx context.Context, arguments []string, inputs ...string) *exec.Cmd {
	var line []string
	for _, template := range slices.Concat(s.program, arguments) {
		line = append(line, s.expand(template, inputs...))
	}
	return s.run(ctx, line[0], line[1:]...)
}

// run prepares any program, in the session's folder and environment.
func (s *session) run(ctx context.Context, program string, arguments ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, arguments...)
	cmd.Dir = s.expand("$dir/work")
	// The user's own settings could point a contender at another browser.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		return slices.ContainsFunc([]string{"SITEHAND_", "PLAYWRIGHT_", "CHROME_DEVTOOLS_", "AGENT_BROWSER_"},
			func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	for _, template := range append([]string{"TMPDIR=$root"}, s.env...) {
		cmd.Env = append(cmd.Env, s.expand(template))
	}
	return cmd
}

// do follows the session's recipe for v.
func (s *session) do(ctx context.Context, v verb, inputs ...string) (reply, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if s.serve != nil && s.server == nil {
		if err := s.connect(ctx, &mcp.CommandTransport{Command: s.command(context.WithoutCancel(ctx), s.serve)}); err != nil {
			return reply{}, fmt.Errorf("start the server: %w", err)
		}
	}
	return v[s.contender](ctx, s, inputs)
}

func (s *session) connect(ctx context.Context, transport mcp.Transport) (err error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1"}, nil)
	// Asking for a version that every contender speaks spares them all a round of negotiation.
	s.server, err = client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: "2025-06-18"})
	return err
}

// disconnect ends the session's MCP server. How that exits is no part of any measurement.
func (s *session) disconnect() {
	if s.server != nil {
		_ = s.server.Close()
	}
}

// close ends all that the session started.
func (s *session) close() {
	s.disconnect()
	if s.bare != nil {
		s.bare.Close()
	}
	if s.stop != nil {
		ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
		defer cancel()
		if _, err := command(s.stop...)(ctx, s, nil); err != nil {
			log.Printf("  stopping %s: %v", s.name, err)
		}
	}
}
