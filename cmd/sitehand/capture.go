package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sitehand/sitehand/runtime/wire"
)

func init() { register(captureCommand) }

// firstLoadSettleMs is longer than an agent's wait, as the page has only just begun its requests.
const firstLoadSettleMs = 10_000

type captureOptions struct {
	steps, selector, dir string
}

func captureCommand(app *app) *cobra.Command {
	var options captureOptions
	var many batchFlags
	command := &cobra.Command{
		Use:   "capture URL...",
		Short: "Save a page's DOM, selectors, API traffic and screenshot as a bundle",
		Example: `  sitehand capture example.com
  sitehand capture localhost:3000 --steps login.json
  sitehand capture --list urls.txt --parallel 4`,
		RunE: func(command *cobra.Command, args []string) (err error) {
			if options.steps, err = readSteps(options.steps); err != nil {
				return err
			}
			app.defaults.SettleMs = firstLoadSettleMs
			return app.runEach(command, many, args, job{noun: "url", do: options.capture})
		},
	}
	command.Flags().StringVar(&options.steps, "steps", "", stepsUsage)
	command.Flags().StringVar(&options.selector, "selector", "", "capture only this element")
	command.Flags().StringVar(&options.dir, "dir", "", "folder to write the bundle under (default captures)")
	many.add(command, "URLs")
	return command
}

func (options *captureOptions) capture(ctx context.Context, a lane, url string) (reply wire.Reply, err error) {
	// The page starts blank, so that recording begins before its first request.
	err = a.withPage(ctx, "about:blank", func(pageID string) error {
		notes, err := a.visit(ctx, pageID, url, options.steps)
		if err != nil {
			return err
		}
		a.progress("Capturing")
		reply, err = a.call(ctx, "site_capture", struct {
			PageID     string `json:"pageId"`
			Screenshot bool   `json:"screenshot"`
			Selector   string `json:"selector,omitzero"`
			Dir        string `json:"dir,omitzero"`
		}{pageID, true, options.selector, options.dir})
		reply.Text = strings.TrimSpace(reply.Text + "\n" + notes)
		return err
	})
	return reply, err
}
