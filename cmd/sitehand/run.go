package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/spf13/cobra"

	"github.com/sitehand/sitehand/hostapi/inject"
	"github.com/sitehand/sitehand/internal/fault"
)

func init() { register(runCommand) }

// savePause is the quiet after which an editor has finished writing a file.
const savePause = 50 * time.Millisecond

type scriptRun struct {
	app       *app
	file, url string
	world     string
	limit     time.Duration
	watch     bool
	pageID    string
}

func runCommand(app *app) *cobra.Command {
	r := &scriptRun{app: app}
	command := &cobra.Command{
		Use:   "run FILE --url URL",
		Short: "Run a script, userscript or style sheet on a page",
		Example: `  sitehand run prices.js --url example.com/shop
  sitehand run tidy.user.js --url localhost:3000 --watch`,
		Args: cobra.MatchAll(cobra.ExactArgs(1), func(command *cobra.Command, _ []string) error { return command.ValidateRequiredFlags() }),
		RunE: func(command *cobra.Command, args []string) error {
			r.file = args[0]
			if r.watch && r.file == "-" {
				return usageError("standard input cannot be watched. Name a file.")
			}
			source, err := readText(r.file)
			if err != nil {
				return err
			}
			ctx, stop := interruptible(command.Context())
			defer stop()
			return app.withPage(ctx, r.url, func(pageID string) error {
				if r.pageID = pageID; r.watch {
					return r.runOnSave(ctx)
				}
				return r.run(ctx, source, false)
			})
		},
	}
	flags := command.Flags()
	flags.StringVar(&r.url, "url", "", "page to open")
	flags.BoolVar(&r.watch, "watch", false, "load the page and run the file again each time it is saved")
	flags.StringVar(&r.world, "world", "", "sandbox, page or isolated (default: decided from the source)")
	flags.DurationVar(&r.limit, "time-limit", 2*time.Minute, "how long one run may take")
	cobra.CheckErr(command.MarkFlagRequired("url"))
	return command
}

// run starts from a new document if an earlier run has been in this one, or if the script must be there first.
func (r *scriptRun) run(ctx context.Context, source string, again bool) error {
	header, err := inject.ParseHeader(inject.Tidy(source))
	if err != nil {
		return err
	}
	script := inject.Script{Source: source, Header: header}
	args := map[string]any{"pageId": r.pageID, "timeoutMs": r.limit.Milliseconds(), "reload": again || script.NeedsNewDocument()}
	kind := "js"
	if strings.EqualFold(filepath.Ext(r.file), ".css") {
		kind = "css"
	}
	args[kind] = source
	if r.world != "" {
		args["world"] = r.world
	}
	if r.watch && (header != nil || kind == "css") {
		args["persist"] = filepath.Base(r.file) // so that it stays with a person who looks around
	}
	if again {
		if _, err := r.app.call(ctx, "browser_navigate", map[string]any{"pageId": r.pageID, "url": r.url}); err != nil {
			return err
		}
	}
	reply, err := r.app.call(ctx, "site_inject", args)
	if err != nil {
		return err
	}
	return r.app.print(reply)
}

// runOnSave goes on after a script's failure, and ends at Ctrl-C or when the page is closed.
func (r *scriptRun) runOnSave(ctx context.Context) error {
	path, err := filepath.EvalSymlinks(r.file)
	if err != nil {
		return usageError("%w. Name a file that exists.", err)
	}
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		defer watcher.Close()
		err = watcher.Add(filepath.Dir(path)) // the folder, since many editors save by replacing the file
	}
	if err != nil {
		return fault.New(fault.Limit, "%s cannot be watched: %w. Run it without --watch.", r.file, err)
	}
	for again := false; ; again = true {
		source, err := readText(r.file)
		if err == nil {
			err = r.run(ctx, source, again)
		}
		switch {
		case ctx.Err() != nil:
			return nil
		case fault.Is(err, fault.PageNotFound):
			return err
		case err != nil:
			fmt.Fprintln(os.Stderr, fault.From(err))
		}
		r.app.progress("Waiting for %s to change. Ctrl-C ends.", r.file)
		if !awaitSave(ctx, watcher, filepath.Base(path)) {
			return nil
		}
	}
}

func awaitSave(ctx context.Context, watcher *fsnotify.Watcher, name string) bool {
	var quiet <-chan time.Time
	for {
		select {
		case event := <-watcher.Events:
			if filepath.Base(event.Name) == name && event.Has(fsnotify.Write|fsnotify.Create) {
				quiet = time.After(savePause)
			}
		case <-watcher.Errors: // events were lost, and a save may be among them
			quiet = time.After(savePause)
		case <-quiet:
			return true
		case <-ctx.Done():
			return false
		}
	}
}
