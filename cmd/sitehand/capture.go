package main

import (
	"context"

	"github.com/spf13/cobra"
)

func init() { register(captureCommand) }

// firstLoadSettleMs is longer than an agent's wait, as the page has only just begun its requests.
const firstLoadSettleMs = 10_000

type captureOptions struct {
	steps, selector, dir string
}

func captureCommand(app *app) *cobra.Command {
	var options captureOptions
	command := &cobra.Command{
		Use:   "capture URL",
		Short: "Save a page's DOM, selectors, API traffic and screenshot as a bundle",
		Example: `  sitehand capture example.com
  sitehand capture localhost:3000 --steps login.json`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if options.steps, err = readSteps(options.steps); err != nil {
				return err
			}
			ctx, stop := interruptible(command.Context())
			defer stop()
			app.headlessByDefault()
			app.defaults.SettleMs = firstLoadSettleMs
			// The page starts blank, so that recording begins before its first request.
			return app.withPage(ctx, "about:blank", func(pageID string) error { return app.capture(ctx, pageID, args[0], options) })
		},
	}
	command.Flags().StringVar(&options.steps, "steps", "", stepsUsage)
	command.Flags().StringVar(&options.selector, "selector", "", "capture only this element")
	command.Flags().StringVar(&options.dir, "dir", "", "folder to write the bundle under (default captures)")
	return command
}

func (a *app) capture(ctx context.Context, pageID, url string, options captureOptions) error {
	if err := a.visit(ctx, pageID, url, options.steps); err != nil {
		return err
	}
	a.progress("Capturing")
	reply, err := a.call(ctx, "site_capture", struct {
		PageID     string `json:"pageId"`
		Screenshot bool   `json:"screenshot"`
		Selector   string `json:"selector,omitzero"`
		Dir        string `json:"dir,omitzero"`
	}{pageID, true, options.selector, options.dir})
	if err != nil {
		return err
	}
	return a.print(reply)
}
