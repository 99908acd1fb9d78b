package main

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sitehand/sitehand/runtime/config"
	"github.com/sitehand/sitehand/runtime/plugins"
	"github.com/sitehand/sitehand/runtime/plugins/scaffold"
	"github.com/sitehand/sitehand/runtime/wire"
)

func init() { register(pluginCommand) }

func pluginCommand(app *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "plugin",
		Short: "Write, add, list and remove your own tools, rankers and serializers",
		Example: `  sitehand plugin new hello --kind tool
  sitehand plugin add hello
  sitehand call hello`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(pluginNewCommand(app), &cobra.Command{
		Use:   "add DIR",
		Short: "Check a plugin, show its grants and copy it in; again to take up changes",
		Args:  cobra.ExactArgs(1),
		RunE:  func(command *cobra.Command, args []string) error { return app.addPlugin(command.Context(), args[0]) },
	}, &cobra.Command{
		Use:   "list",
		Short: "Show the plugins that have been added",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return app.listPlugins() },
	}, &cobra.Command{
		Use:   "remove NAME",
		Short: "Take a plugin out of use and delete sitehand's copy of it",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return app.changePlugin(command.Context(), wire.MethodRemovePlugin, args[0], "Removed ")
		},
	})
	return command
}

func pluginNewCommand(app *app) *cobra.Command {
	var kind string
	command := &cobra.Command{
		Use:   "new NAME",
		Short: "Write a small working plugin into NAME/",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			written, err := scaffold.Write(args[0], kind)
			if err != nil {
				return err
			}
			return app.show("Wrote "+written.Dir+". Next:\n  "+strings.Join(written.Next, "\n  "), written)
		},
	}
	command.Flags().StringVar(&kind, "kind", "tool", "tool (JavaScript), or rank or serialize (Go built for WebAssembly)")
	return command
}

func (a *app) addPlugin(ctx context.Context, dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if real, err := filepath.EvalSymlinks(dir); err == nil { // otherwise the hub says what is wrong with it
		dir = real
	}
	a.progress("Checking %s", dir)
	return a.changePlugin(ctx, wire.MethodAddPlugin, dir, "Added ")
}

func (a *app) changePlugin(ctx context.Context, method, plugin, done string) error {
	hub, err := a.hub()
	if err != nil {
		return err
	}
	reply, err := hub.ChangePlugin(ctx, method, plugin)
	if err != nil {
		return err
	}
	reply.Text = done + reply.Text
	return a.print(reply)
}

func (a *app) listPlugins() error {
	home, err := config.Home(a.home)
	if err != nil {
		return err
	}
	added, err := plugins.List(home)
	if err != nil {
		return err
	}
	entries := make([]string, len(added))
	for i, plugin := range added {
		entries[i] = plugin.String()
	}
	text := cmp.Or(strings.Join(entries, "\n"), "There are no plugins. Start one with `sitehand plugin new NAME`.")
	return a.show(text, map[string]any{"plugins": added})
}
