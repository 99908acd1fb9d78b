package main

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/sitehand/sitehand/hostapi/check"
	"github.com/sitehand/sitehand/internal/jsonx"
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
	command := &cobra.Command{
		Use:   "check BUNDLE",
		Short: "Say which of a bundle's selectors and endpoints a redeploy broke, and how to mend them",
		Example: `  sitehand check captures/example.com/20260101-120000
  sitehand check BUNDLE --url staging.example.com --steps login.json
  sitehand check BUNDLE --script shop.user.js`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, given []string) (err error) {
			if err := args.resolve(given[0]); err != nil {
				return err
			}
			if steps, err = readSteps(steps); err != nil {
				return err
			}
			ctx, stop := interruptible(command.Context())
			defer stop()
			app.headlessByDefault()
			return app.withPage(ctx, "about:blank", func(pageID string) error {
				args.PageID = pageID
				return app.check(ctx, args, steps)
			})
		},
	}
	command.Flags().StringVar(&args.URL, "url", "", "address to check (default: the one that was captured)")
	command.Flags().StringVar(&args.Script, "script", "", "check only the selectors that this script uses, or - for standard input")
	command.Flags().StringVar(&steps, "steps", "", stepsUsage)
	return command
}

// resolve turns what was typed into the tool's arguments, and finds most mistakes before a browser starts.
func (args *checkArgs) resolve(bundle string) (err error) {
	if args.Bundle, err = filepath.Abs(check.Folder(bundle)); err != nil {
		return err
	}
	meta, err := check.ReadMeta(args.Bundle)
	if err == nil && args.URL == "" {
		args.URL, err = meta.Address()
	}
	if err == nil && args.Script != "" {
		args.Script, err = readText(args.Script)
		args.Script += "\n" // which tells source text from a file's name
	}
	return err
}

func (a *app) check(ctx context.Context, args checkArgs, steps string) error {
	if steps != "" {
		if err := a.visit(ctx, args.PageID, args.URL, steps); err != nil {
			return err
		}
		args.URL = ""
	}
	a.progress("Checking")
	reply, err := a.call(ctx, "site_check", args)
	if err != nil {
		return err
	}
	var result struct {
		Drift bool `json:"drift"`
	}
	if err := jsonx.Unmarshal(reply.Fields, &result); err != nil {
		return err
	}
	if err := a.print(reply); err != nil || !result.Drift {
		return err
	}
	return errSilent
}
