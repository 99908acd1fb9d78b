// Command demoshop serves sitehand's sample site on loopback.
//
// With no arguments it serves until interrupted. Given a command, it serves while that runs,
// with {url} in the arguments replaced by the shop's address, and exits as the command did.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/sitehand/sitehand/cmd/demoshop/shop"
)

func main() {
	port := flag.Int("port", 0, "the port to listen on; 0 takes a free one")
	redeployed := flag.Bool("redeployed", false, "serve the shop as a later release has changed it")
	flag.Parse()
	site := shop.New()
	if *redeployed {
		site = shop.Redeployed()
	}
	err := run(site, *port, flag.Args())
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "demoshop:", err)
		os.Exit(1)
	}
}

func run(site http.Handler, port int, command []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return err
	}
	url := "http://" + listener.Addr().String()
	fmt.Fprintf(os.Stderr, "The sample shop is at %s (sign in as %s, password %s).\n", url, shop.Username, shop.Password)

	server := &http.Server{Handler: site, ReadHeaderTimeout: 10 * time.Second}
	ended := make(chan error, 2)
	go func() { ended <- server.Serve(listener) }()
	if len(command) > 0 {
		go func() { ended <- runCommand(ctx, command, url) }()
	}
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return server.Close()
	}
}

func runCommand(ctx context.Context, command []string, url string) error {
	var args []string
	for _, arg := range command[1:] {
		args = append(args, strings.ReplaceAll(arg, "{url}", url))
	}
	child := exec.CommandContext(ctx, command[0], args...)
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
	return child.Run()
}
