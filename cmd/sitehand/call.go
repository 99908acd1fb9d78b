package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/sitehand/sitehand/cmd/sitehand/early"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/runtime/client"
	"github.com/sitehand/sitehand/runtime/registry"
)

func init() { register(callCommand) }

func callCommand(app *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "call TOOL [JSON | @FILE | - | key=value | key@FILE]...",
		Short: "Run any tool",
		Long: `Run any tool. Pages stay open between calls from one working directory, and pageId defaults to the current page.

Arguments are a JSON object (typed, in @FILE, or on standard input with -) or key=value pairs.
key@FILE takes one value from a file, and key@- from standard input.
"sitehand call" lists the tools, and "sitehand call TOOL --help" a tool's arguments.`,
		Example: `  sitehand call browser_open url=example.com
  sitehand call browser_click ref=e12
  sitehand call browser_run_code code@script.js`,
		ValidArgsFunction: app.completeCall,
		RunE: func(command *cobra.Command, args []string) error {
			if early.Failure != nil {
				config, err := app.config()
				return cmp.Or(err, client.ExplainShortcut(config.Home, early.Failure))
			}
			if len(args) == 0 {
				return app.listTools(command.Context())
			}
			return app.callTool(command.Context(), args[0], args[1:])
		},
	}
	command.SetHelpFunc(func(command *cobra.Command, _ []string) {
		tool := command.Flags().Arg(0)
		if tool == "" {
			command.Root().HelpFunc()(command, nil)
		} else if err := app.describeTool(command.Context(), tool); err != nil {
			command.PrintErrln(err)
		}
	})
	return command
}

func (a *app) callTool(ctx context.Context, tool string, arguments []string) error {
	args, words := map[string]json.RawMessage{}, map[string]string{}
	for _, argument := range arguments {
		if err := a.parseArgument(argument, args, words); err != nil {
			return err
		}
	}
	a.textOnly = !a.json
	hub, err := a.hub()
	if err != nil {
		return err
	}
	reply, err := hub.Call(ctx, tool, args, words)
	if err == nil {
		return a.print(reply)
	}
	if reply.Fields != nil {
		_ = a.print(reply) // the call's own failure matters more
	}
	return err
}

// parseArgument adds a JSON object's members to args, or a key's text to words.
func (a *app) parseArgument(argument string, args map[string]json.RawMessage, words map[string]string) (err error) {
	object := argument
	split := strings.IndexAny(argument, "=@")
	switch {
	case strings.HasPrefix(strings.TrimSpace(argument), "{"):
	case argument == "-" || strings.HasPrefix(argument, "@"):
		if object, err = a.readArgument(strings.TrimPrefix(argument, "@")); err != nil {
			return err
		}
	case split < 1:
		return usageError("%q is neither a JSON object nor key=value. Write, for example, url=example.com.", argument)
	default:
		key, value := argument[:split], argument[split+1:]
		if argument[split] == '@' {
			value, err = a.readArgument(value)
			// The line break that ends a file or an echo is not part of a value such as a password.
			value = strings.TrimSuffix(strings.TrimSuffix(value, "\n"), "\r")
		}
		words[key] = value
		return err
	}
	var members map[string]json.RawMessage
	if err := jsonx.Unmarshal([]byte(object), &members); err != nil {
		return usageError("the arguments are not a JSON object (%w). If the shell took the quotes, use key=value or @FILE.", err)
	}
	maps.Copy(args, members)
	return nil
}

func (a *app) readArgument(path string) (string, error) {
	if a.guest != nil {
		return "", errNeedsOwnProcess
	}
	return readText(path)
}

func (a *app) tools(ctx context.Context) (tools []registry.Definition, err error) {
	hub, err := a.hub()
	if err == nil {
		err = hub.Tools(ctx, &tools)
	}
	return tools, err
}

func (a *app) listTools(ctx context.Context) error {
	tools, err := a.tools(ctx)
	if err != nil {
		return err
	}
	var rows [][]string
	for _, tool := range tools {
		summary, _, _ := strings.Cut(tool.Description, ". ")
		rows = append(rows, []string{tool.Name, strings.TrimSuffix(summary, ".")})
	}
	return a.show("Tools:\n"+columns(rows)+"\n`sitehand call TOOL --help` lists a tool's arguments.", map[string]any{"tools": tools})
}

func (a *app) describeTool(ctx context.Context, name string) error {
	tools, err := a.tools(ctx)
	if err != nil {
		return err
	}
	tool, err := registry.FindDefinition(tools, name)
	if err != nil {
		return err
	}
	parameters, err := tool.Parameters()
	if err != nil {
		return err
	}
	var rows [][]string
	for _, parameter := range parameters {
		if parameter.Name == "pageId" {
			parameter.Notes = "Default: the current page."
		}
		rows = append(rows, []string{parameter.Name, parameter.Type, parameter.Notes})
	}
	text := fmt.Sprintf("%s\n\nUsage:\n  sitehand call %s [key=value]...\n\n%s", tool.Description, name, columns(rows))
	return a.show(strings.TrimSpace(text), tool)
}

// columns aligns and indents rows of cells.
func columns(rows [][]string) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, "  "+strings.TrimSpace(strings.Join(row, "\t")))
	}
	table.Flush()
	return text.String()
}
