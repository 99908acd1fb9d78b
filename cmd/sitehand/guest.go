package main

import (
	"context"
	"errors"
	"io"
	"net"
	"os"

	"github.com/sitehand/sitehand/runtime/config"
	"github.com/sitehand/sitehand/runtime/hub"
	"github.com/sitehand/sitehand/runtime/shortcut"
)

// guest is a process that has handed its `sitehand call` to the hub.
type guest struct {
	config.Process
	dial func() (net.Conn, error)
}

// errNeedsOwnProcess ends a guest's command, before any effect, when it turns out to need files or another home.
var errNeedsOwnProcess = errors.New("the command must run in its own process")

func texts(items [][]byte) []string {
	converted := make([]string, len(items))
	for i, item := range items {
		converted[i] = string(item)
	}
	return converted
}

func runForGuest(home string) hub.CommandRunner {
	return func(ctx context.Context, typed shortcut.Command, dial func() (net.Conn, error), stdout, stderr io.Writer) int {
		app := newApp(stdout, stderr)
		app.guest = &guest{config.Process{Home: home, Dir: string(typed.Dir), Env: texts(typed.Env)}, dial}
		// Settings are read against the user's home folder.
		if app.guest.Env.Get("HOME") != os.Getenv("HOME") {
			return shortcut.Declined
		}
		root := newRoot(app, callCommand)
		root.CompletionOptions.DisableDefaultCmd = true // it would be built for every call
		root.SetArgs(texts(typed.Args))
		root.SetOut(stdout)
		root.SetErr(stderr)
		command, err := root.ExecuteContextC(ctx)
		if app.client != nil {
			app.client.Close()
		}
		if errors.Is(err, errNeedsOwnProcess) {
			return shortcut.Declined
		}
		return app.report(command, err)
	}
}
