package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/sitehand/sitehand/extension"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/runtime/config"
)

func init() { register(dshCommand) }

func dshCommand(app *app) *cobra.Command {
	var install bool
	var profile string
	command := &cobra.Command{
		Use:     "dsh",
		Short:   "Set up the plugin that gives DeepSeek Harness every tool",
		Example: "  sitehand dsh --install --profile web",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return app.setUpDSH(command.Context(), install, profile)
		},
	}
	command.Flags().BoolVar(&install, "install", false, "add the plugin to a profile, by running dsh")
	// Here the word is DSH's, and hides the setting of that name.
	command.Flags().StringVar(&profile, "profile", "web", "the DSH profile to add it to")
	return command
}

func (a *app) setUpDSH(ctx context.Context, install bool, profile string) error {
	dir, err := a.stageDSH()
	if err != nil {
		return err
	}
	byHand := fmt.Sprintf(`dsh plugin --profile %s add "%s"`, profile, dir)
	fields := map[string]any{"dir": dir, "profile": profile, "installed": install}
	if !install {
		return a.show(fmt.Sprintf("The plugin is in %s\nAdd it to a profile with --install, or with:\n  %s", dir, byHand), fields)
	}
	a.progress("Running %s", byHand)
	output, err := exec.CommandContext(ctx, "dsh", "plugin", "--profile", profile, "add", dir).CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		return fault.New(fault.PluginError, "dsh is not on PATH. Where it is, run: %s", byHand)
	} else if err != nil {
		return fault.New(fault.PluginError, "DSH did not add the plugin (%w). Mend this, and run the command again:\n%s", err, output)
	}
	return a.show(fmt.Sprintf("Added dsh-sitehand to the profile %s. Restart DSH to load it.", profile), fields)
}

// stageDSH writes the plugin, and beside it where this program and its home are.
func (a *app) stageDSH() (dir string, err error) {
	home, err := config.Home(a.home)
	if err != nil {
		return "", err
	}
	binary, err := os.Executable()
	if err != nil {
		return "", err
	}
	staged, err := jsonx.Marshal(map[string]string{"binary": binary, "home": home})
	if err != nil {
		return "", err
	}
	return stage(home, "dsh-sitehand", extension.DSH(), map[string][]byte{"staged.json": staged})
}
