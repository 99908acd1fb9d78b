package main

import (
	"github.com/spf13/cobra"

	"github.com/sitehand/sitehand/runtime/worker"
)

func init() { register(workerCommand) }

func workerCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use:    worker.Command + " KIND",
		Short:  "Run jobs for the hub that started this process",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		Run:    func(_ *cobra.Command, args []string) { worker.Serve(args[0]) },
	}
}
