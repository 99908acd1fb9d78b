package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

//go:embed dsh.mjs
var dshServer []byte

// sitehandDSH is the plugin in a real DeepSeek Harness, which must be on PATH. No model is ever asked.
var sitehandDSH = &contender{
	name: "sitehand-dsh", product: ours, program: sitehand.program, stop: sitehand.stop,
	env: slices.Concat(sitehandEnv, []string{
		"DSH_HOME=$dir/dsh", "DSH_AGENTS_HOME=$dir/agents", "DSH_TELEMETRY_DISABLED=1", "DSH_PERMISSION_MODE=danger-full-access",
	}),
}

// startDSH gives the session a server whose tools are DSH's. DSH ends with the rig's other descendants.
func startDSH(ctx context.Context, s *session, _ []string) (reply, error) {
	if _, err := command("dsh")(ctx, s, nil); err != nil {
		return reply{}, err
	}
	socket, server, patch := s.expand("$dir/dsh.sock"), s.expand("$dir/dsh.mjs"), s.expand("$dir/patch.yml")
	rows, err := json.Marshal([]args{
		{"insert": []args{
			{"id": "sitehand", "name": s.expand("$dir/home/dsh-sitehand/index.js")},
			{"id": "bench", "name": server, "config": args{"socket": socket}},
		}},
		// So that DSH takes in each picture.
		{"id": "llm-deepseek", "config": args{"models": []args{{"id": "deepseek-v4-flash", "inputModalities": []string{"text", "image"}}}}},
	})
	if err := errors.Join(err, os.WriteFile(server, dshServer, 0o600), os.WriteFile(patch, rows, 0o600)); err != nil {
		return reply{}, err
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return reply{}, err
	}
	defer listener.Close()
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()

	dsh := s.run(context.WithoutCancel(ctx), "dsh", "--profile", "web", "--patch", patch, "--no-open", "--host", "127.0.0.1", "--port", "0")
	dsh.Stderr = os.Stderr
	if err := dsh.Start(); err != nil {
		return reply{}, err
	}
	conn, err := listener.Accept()
	if err != nil {
		return reply{}, fmt.Errorf("DSH did not offer sitehand's tools: %w", err)
	}
	return reply{}, s.connect(ctx, &mcp.IOTransport{Reader: conn, Writer: conn})
}
