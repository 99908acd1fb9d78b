package main

import (
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/sitehand/sitehand/runtime/client"
)

func init() { register(mcpCommand) }

func mcpCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the tools to an MCP client on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			config, err := app.config()
			if err != nil {
				return err
			}
			app.progress("Serving MCP on standard input and output. Add this command to an MCP client; Ctrl-C ends it.")
			runtime.GOMAXPROCS(1) // passing lines on is one job, and each hand-over to another thread delays it
			return client.Relay(config, os.Stdin, os.Stdout)
		},
	}
}
