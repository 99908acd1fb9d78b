// Command bench measures sitehand beside its peers and beside bare CDP, and prints a Markdown table.
// docs/benchmarks.md gives the method and says how to add an operation.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"syscall"
)

type options struct {
	operations, contenders regexp.Regexp
	rounds                 int
	browser, sitehand      string
	peers, pages, gitea    string
	apps                   []document
	list                   bool
}

func main() {
	log.SetFlags(0)
	var o options
	everything := regexp.MustCompile("")
	flag.TextVar(&o.operations, "operations", everything, "run the operations whose names match this `pattern`")
	flag.TextVar(&o.contenders, "contenders", everything, "run the contenders whose names match this `pattern`")
	flag.IntVar(&o.rounds, "rounds", 0, "samples of each operation (default: each operation's own number)")
	flag.StringVar(&o.browser, "browser", "", "the browser `program` (default: the one that sitehand finds)")
	flag.StringVar(&o.sitehand, "sitehand", "bin/sitehand", "the sitehand `program`")
	flag.StringVar(&o.peers, "peers", "cmd/bench/peers/node_modules", "the `folder` where the peers are installed")
	flag.StringVar(&o.pages, "pages", "", "a `folder` of saved .html pages to measure besides the generated ones")
	flag.Func("app", "`name=URL` of a running app on loopback, to measure besides the generated pages; may be repeated", o.addApp)
	flag.StringVar(&o.gitea, "gitea", "", "the `URL` of a throwaway Gitea on loopback, for the whole job")
	flag.BoolVar(&o.list, "list", false, "list the operations and their contenders, and measure nothing")
	flag.Parse()
	if flag.NArg() > 0 || o.rounds < 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(&o); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(o *options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	r, err := newRig(o)
	if err != nil {
		return err
	}
	defer r.close()

	chosen := slices.DeleteFunc(operations(r), func(op operation) bool {
		return !o.operations.MatchString(op.name) || len(r.entrants(op)) == 0
	})
	if len(chosen) == 0 {
		return errors.New("no operation matches. Run with -list alone to see the names")
	}
	var results table
	for i, op := range chosen {
		if o.list {
			fmt.Println(op.name, r.entrants(op))
			continue
		}
		// Otherwise one interface's page would carry what the other table's rows left in it.
		if i > 0 && op.perInterface != chosen[i-1].perInterface {
			r.endSessions()
		}
		log.Println(op.name)
		result := r.measure(ctx, op)
		if ctx.Err() != nil {
			break
		}
		results = append(results, result)
	}
	if len(results) > 0 {
		fmt.Printf("%s\n\n%s", r.describe(), results.markdown())
	}
	if slices.ContainsFunc(results, func(r row) bool { return len(r.failures) > 0 }) {
		return errors.New("some operations failed; the causes are under the table")
	}
	return ctx.Err()
}
