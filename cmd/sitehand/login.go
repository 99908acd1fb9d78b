package main

import (
	"bufio"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/sitehand/sitehand/drivers/launch"
	"github.com/sitehand/sitehand/hostapi"
	"github.com/sitehand/sitehand/hostapi/workspace"
	"github.com/sitehand/sitehand/internal/fault"
)

func init() { register(loginCommand) }

func loginCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "login URL --profile NAME",
		Short: "Open a window to sign in once, for later use with the same --profile",
		Example: `  sitehand login example.com/login --profile work
  sitehand capture example.com/orders --profile work`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return app.login(command.Context(), args[0]) },
	}
}

func (a *app) login(ctx context.Context, typed string) error {
	config, err := a.config()
	if err != nil {
		return err
	}
	chosen := config.Settings
	if chosen.Profile == "" {
		return usageError("a login is kept in a named profile. Add --profile NAME.")
	}
	url, err := workspace.Workspace{Root: chosen.Workspace, Home: config.Home}.CheckURL(typed)
	if err != nil {
		return err
	}
	if !launch.Env(os.Environ()).HasDisplay() {
		return fault.New(fault.BrowserUnavailable,
			"signing in needs a window, but there is no display. Set DISPLAY, or sign in with `sitehand capture --steps` and the same --profile.")
	}
	chosen.Headless = new(false)
	options, err := hostapi.LaunchOptions(config.Home, chosen)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	go func() {
		if _, err := bufio.NewReader(os.Stdin).ReadString('\n'); err == nil {
			stop()
		}
	}()
	shown := func() { fmt.Fprintln(os.Stderr, "Sign in in the window. Then close it, or press Enter here.") }
	if err := launch.SignIn(ctx, options, url, shown); err != nil {
		return err
	}
	return a.show(fmt.Sprintf("Saved. Use it with --profile %q.", chosen.Profile), map[string]string{"profile": chosen.Profile})
}
