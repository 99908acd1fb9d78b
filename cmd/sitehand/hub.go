package main

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/sitehand/sitehand/runtime/config"
	"github.com/sitehand/sitehand/runtime/hub"
	"github.com/sitehand/sitehand/runtime/wire"
)

func init() { register(hubCommand) }

func hubCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:    "hub",
		Short:  "Run the hub, which other commands start when they need it",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			home, err := config.Home(app.home)
			if err != nil {
				return err
			}
			ctx, stop := interruptible(command.Context())
			defer stop()
			// The client that started the hub reads one line, and may have gone by then.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			if err = hub.Run(ctx, home, runForGuest(home), func() { fmt.Println(wire.Ready) }); err != nil {
				fmt.Println(err)
			}
			return err
		},
	}
}
