// Command durability measures how selectors, and `sitehand check`, fare across redeploys. docs/selectors.md has the method.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/sitehand/sitehand/runtime/worker"
)

type options struct {
	pages, cache, only string
	seeds              int
	verbose            bool
}

func main() {
	worker.ServeIfAsked()
	log.SetFlags(0)
	var o options
	flag.StringVar(&o.pages, "pages", "", "folder of saved .html pages to redeploy; without it, only the real apps run")
	flag.StringVar(&o.cache, "cache", ".cache/durability", "folder that the apps and @medv/finder are installed in")
	flag.StringVar(&o.only, "only", "", "run only the apps and pages whose name holds this")
	flag.IntVar(&o.seeds, "seeds", 3, "redeploys of each saved page")
	flag.BoolVar(&o.verbose, "verbose", false, "list each miss, and each control without a label")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, o)
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, o options) error {
	l, err := newLab(ctx, o)
	if err != nil {
		return err
	}
	defer l.close()
	var table table
	add := func(t *trial) error {
		tally, err := t.judge(ctx, o.verbose)
		table.add(t, tally)
		return err
	}
	if err := l.realPairs(ctx, add); err != nil {
		return err
	}
	if err := l.redeploys(ctx, add); err != nil {
		return err
	}
	table.print(os.Stdout)
	return nil
}
