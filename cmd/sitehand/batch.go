package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/sitehand/sitehand/runtime/batch"
	"github.com/sitehand/sitehand/runtime/client"
	"github.com/sitehand/sitehand/runtime/wire"
)

const maxParallel = 32

// batchFlags are those of a command that takes many items.
type batchFlags struct {
	list     string
	parallel int
}

func (b *batchFlags) add(command *cobra.Command, items string) {
	command.Flags().StringVar(&b.list, "list", "", "file of "+items+", one a line, or - for standard input; # starts a comment")
	command.Flags().IntVar(&b.parallel, "parallel", 1, "how many to work on at once")
}

// job is what a command does to each item.
type job struct {
	noun string
	do   func(ctx context.Context, a lane, item string) (wire.Reply, error)
}

// lane is the app as a job sees it. In a batch the bar takes the place of each item's progress.
type lane struct {
	*app
	inBatch bool
}

func (l lane) progress(format string, args ...any) {
	if !l.inBatch {
		l.app.progress(format, args...)
	}
}

// runEach does the job to each argument and each line of the list. A single argument gets its tool's own reply.
func (a *app) runEach(command *cobra.Command, flags batchFlags, items []string, job job) error {
	if flags.list != "" {
		text, err := readText(flags.list)
		if err != nil {
			return err
		}
		items = append(items, batch.ParseList(text)...)
	}
	if len(items) == 0 {
		return usageError("no %s was given. Name one or more, or a file of them with --list. See `%s --help`.", job.noun, command.CommandPath())
	}
	if flags.parallel < 1 || flags.parallel > maxParallel {
		return usageError("--parallel is %d. Give a number from 1 to %d.", flags.parallel, maxParallel)
	}
	ctx, stop := interruptible(command.Context())
	defer stop()
	a.headlessByDefault()
	var results []batch.Result
	var err error
	if flags.list == "" && len(items) == 1 {
		var reply wire.Reply
		if reply, err = job.do(ctx, lane{app: a}, items[0]); err == nil {
			results, err = []batch.Result{{Reply: reply}}, a.print(reply)
		}
	} else if results, err = a.runBatch(ctx, flags.parallel, items, job); err == nil {
		err = a.show(batch.Summary(results), batch.Fields(results, job.noun))
	}
	if err == nil && slices.ContainsFunc(results, func(result batch.Result) bool { return !result.OK() }) {
		return errSilent
	}
	return err
}

func (a *app) runBatch(ctx context.Context, parallel int, items []string, job job) ([]batch.Result, error) {
	config, err := a.config()
	if err != nil {
		return nil, err
	}
	config.Settings.Structured = true
	start := func(waiting context.Context, work func(batch.Do)) error {
		own := *a
		own.client = nil
		if config.Settings.Grid != "" {
			own.client = client.New(config, "") // a session, and so a slot, that ends with this lane
			defer own.client.Close()
		}
		// The blank page holds the lane's browser between items.
		return own.withPage(waiting, "about:blank", func(string) error {
			work(func(ctx context.Context, item string) (wire.Reply, error) { return job.do(ctx, lane{&own, true}, item) })
			return nil
		})
	}
	done, problems, terminal := 0, 0, terminalOrNothing()
	fmt.Fprint(terminal, batch.Bar(0, len(items), 0))
	defer fmt.Fprintln(terminal)
	return batch.Run(ctx, items, parallel, start, func(result batch.Result) {
		if done++; !result.OK() {
			problems++
		}
		fmt.Fprint(terminal, batch.Bar(done, len(items), problems))
	}), nil
}

// terminalOrNothing is where progress goes: standard error, if a person is reading it.
func terminalOrNothing() io.Writer {
	if term.IsTerminal(int(os.Stderr.Fd())) {
		return os.Stderr
	}
	return io.Discard
}
