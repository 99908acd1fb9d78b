package main

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/sitehand/sitehand/hostapi/check"
	"github.com/sitehand/sitehand/runtime/wire"
)

func init() { register(checkCommand) }

// checkArgs are the arguments of site_check.
type checkArgs struct {
	Bundle string `json:"bundle"`
	URL    string `json:"url,omitzero"`
	Script string `json:"script,omitzero"`
	PageID string `json:"pageId"`
}

func checkCommand(app *app) *cobra.Command {
	var args checkArgs
	var steps string
	var many batchFlags
	command := &cobra.Command{
		Use:   "check BUNDLE...",
		Short: "Say which of a bundle's selectors and endpoints a redeploy broke, and how to mend them",
		Example: `  sitehand check captures/example.com/20260101-120000
  sitehand check BUNDLE --url staging.example.com --steps login.json
  sitehand check BUNDLE --script shop.user.js`,
		RunE: func(command *cobra.Command, bundles []string) (err error) {
			if steps, err = readSteps(steps); err != nil {
				return err
			}
			if args.Script != "" {
				if args.Script, err = readText(args.Script); err != nil {
					return err
				}
				args.Script += "\n" // which tells source text from a file's name
			}
			return app.runEach(command, many, bundles, job{noun: "bundle", do: args.checker(steps)})
		},
	}
	many.add(command, "bundles")
	command.Flags().StringVar(&args.URL, "url", "", "address to check (default: the one that was captured)")
	command.Flags().StringVar(&args.Script, "script", "", "check only the selectors that this script uses, or - for standard input")
	command.Flags().StringVar(&steps, "steps", "", stepsUsage)
	return command
}

func (args checkArgs) checker(steps string) func(context.Context, lane, string) (wire.Reply, error) {
	return func(ctx context.Context, a lane, bundle string) (reply wire.Reply, err error) {
		args, err := args.forBundle(bundle)
		if err != nil {
			return reply, err
		}
		err = a.withPage(ctx, "about:blank", func(pageID string) error {
			if args.PageID = pageID; steps != "" {
				if _, err := a.visit(ctx, pageID, args.URL, steps); err != nil {
					return err
				}
				args.URL = ""
			}
			a.progress("Checking")
			reply, err = a.call(ctx, "site_check", args)
			return err
		})
		return reply, err
	}
}

// forBundle finds most mistakes before a browser starts.
func (args checkArgs) forBundle(bundle string) (_ checkArgs, err error) {
	if args.Bundle, err = filepath.Abs(check.Folder(bundle)); err != nil {
		return args, err
	}
	meta, err := check.ReadMeta(args.Bundle)
	if err == nil && args.URL == "" {
		args.URL, err = meta.Address()
	}
	return args, err
}
