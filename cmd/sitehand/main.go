// Command sitehand gives AI agents a real browser. Its commands turn flags into calls and nothing more.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/runtime/wire"
)

const (
	exitFailure = 1
	exitUsage   = 2
)

var commands []func(*app) *cobra.Command

// register adds a command. Each command's file calls it from init.
func register(command func(*app) *cobra.Command) { commands = append(commands, command) }

// errSilent fails a command that has already printed why.
var errSilent = errors.New("the command failed")

// usageError is a mistake in how the command was typed.
func usageError(format string, args ...any) error {
	return fault.New(fault.InvalidArgument, format, args...)
}

func main() {
	cobra.MousetrapHelpText = "" // on Windows, it lists all processes at every start
	app := newApp(os.Stdout, os.Stderr)
	command, err := newRoot(app, commands...).ExecuteContextC(context.Background())
	os.Exit(app.report(command, err))
}

func newRoot(app *app, commands ...func(*app) *cobra.Command) *cobra.Command {
	root := &cobra.Command{
		Use:   "sitehand",
		Short: "A real browser for AI agents",
		Example: `  sitehand capture example.com
  sitehand call browser_open url=example.com
  sitehand call browser_snapshot`,
		Version:          wire.Version(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { app.started = true },
	}
	root.SetVersionTemplate("sitehand {{.Version}}\n")
	// Every setting is a flag, and they would bury a command's own.
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), "{{.InheritedFlags.FlagUsages | trimTrailingWhitespaces}}",
		"  --json, --session, --headless and the other settings: see `sitehand --help`", 1))
	app.addFlags(root.PersistentFlags())
	for _, command := range commands {
		root.AddCommand(command(app))
	}
	return root
}

// interruptible returns a context that ends at Ctrl-C, for a command that has to tidy up. A second Ctrl-C kills.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// report prints a command's failure and returns its exit code.
func (a *app) report(command *cobra.Command, err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errSilent):
		return exitFailure
	case !a.started:
		err = usageError("%w\nSee `%s --help`.", err, command.CommandPath())
	}
	failure := fault.From(err)
	fmt.Fprintln(a.stderr, failure)
	if a.json && !a.printed {
		_ = a.printJSON(map[string]any{"error": failure}) // the command has failed already
	}
	if failure.Code == fault.InvalidArgument {
		return exitUsage
	}
	return exitFailure
}
