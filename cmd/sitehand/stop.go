package main

import (
	"github.com/spf13/cobra"

	"github.com/sitehand/sitehand/runtime/client"
	"github.com/sitehand/sitehand/runtime/config"
)

func init() { register(stopCommand) }

func stopCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "End the hub and the browsers that it launched",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			home, err := config.Home(app.home)
			if err != nil {
				return err
			}
			pid, err := client.Stop(command.Context(), home)
			if err != nil {
				return err
			}
			text := "Stopped the hub."
			if pid == 0 {
				text = "No hub is running."
			}
			return app.show(text, map[string]bool{"stopped": pid != 0})
		},
	}
}
