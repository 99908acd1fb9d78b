package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sitehand/sitehand/internal/suggest"
	"github.com/sitehand/sitehand/runtime/doctor"
)

func init() { register(doctorCommand) }

func doctorCommand(app *app) *cobra.Command {
	var only string
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Say what is wrong and how to mend it",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return app.diagnose(command.Context(), only) },
	}
	command.Flags().StringVar(&only, "only", "", "run one check: "+strings.Join(doctor.Names(), ", "))
	return command
}

func (a *app) diagnose(ctx context.Context, only string) error {
	names := doctor.Names()
	if only != "" {
		if !slices.Contains(names, only) {
			return usageError("%q is not a check. %s", only, suggest.Instead(only, names))
		}
		names = []string{only}
	}
	a.headlessByDefault()
	findings := doctor.Run(ctx, a.config, names)
	healthy := true
	var lines []string
	for _, finding := range findings {
		mark := "ok  "
		if !finding.OK {
			mark, healthy = "FAIL", false
		}
		lines = append(lines, fmt.Sprintf("%s %-10s %s", mark, finding.Name, finding.Detail))
	}
	if err := a.show(strings.Join(lines, "\n"), map[string]any{"ok": healthy, "checks": findings}); err != nil || healthy {
		return err
	}
	return errSilent
}
