package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/sitehand/sitehand/drivers/launch"
	"github.com/sitehand/sitehand/hostapi/settings"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/internal/textfile"
	"github.com/sitehand/sitehand/runtime/client"
	"github.com/sitehand/sitehand/runtime/config"
	"github.com/sitehand/sitehand/runtime/wire"
)

// app is what all commands share. It reads no settings and starts no hub until one asks.
type app struct {
	json    bool
	home    string
	session string
	flags   *pflag.FlagSet

	stdout, stderr io.Writer
	// guest is set when the hub runs the command for another process.
	guest *guest

	// defaults may be changed by a command before its first call.
	defaults settings.Settings
	client   *client.Client
	// textOnly spares the hub the fields, for a command that will not read them.
	textOnly bool
	// started is false while cobra is still checking the command line.
	started bool
	printed bool
}

func (a *app) addFlags(flags *pflag.FlagSet) {
	a.flags = flags
	flags.BoolVar(&a.json, "json", false, "print the result's fields as JSON")
	flags.StringVar(&a.session, "session", "", "name of the session to use (default: one for each working directory)")
	flags.StringVar(&a.home, "home", "", "folder of all sitehand's state (default ~/.sitehand)")
	for _, key := range config.Keys {
		flags.AddFlag(settingFlag(key))
	}
}

func newApp(stdout, stderr io.Writer) *app {
	return &app{defaults: settings.Defaults(), stdout: stdout, stderr: stderr}
}

// process is the one that the command was typed in.
func (a *app) process() (config.Process, error) {
	switch {
	case a.guest == nil:
		return config.ThisProcess(a.home)
	case a.home != "":
		return config.Process{}, errNeedsOwnProcess
	}
	return a.guest.Process, nil
}

// config reads the settings.
func (a *app) config() (config.Config, error) {
	process, err := a.process()
	if err != nil {
		return config.Config{}, err
	}
	given := map[string]string{}
	for _, key := range config.Keys {
		given[key.Name] = a.flags.Lookup(key.Flag()).Value.String()
	}
	return config.Load(process, a.defaults, given)
}

// headlessByDefault keeps a window from opening unless the user asked for one. It must come before the first call.
func (a *app) headlessByDefault() { a.defaults.Headless = new(true) }

// hub returns the client of this command's session.
func (a *app) hub() (*client.Client, error) {
	if a.client == nil {
		config, err := a.config()
		if err != nil {
			return nil, err
		}
		config.Settings.Structured = !a.textOnly
		session := "shell:" + cmp.Or(a.session, launch.Env(config.Settings.Env).Get("SITEHAND_SESSION"), config.WorkingDir)
		a.client = client.New(config, session)
		if a.guest != nil {
			a.client.Dial = a.guest.dial
		}
	}
	return a.client, nil
}

// call runs a tool. A call that fails may still have a reply with fields.
func (a *app) call(ctx context.Context, tool string, args any) (wire.Reply, error) {
	hub, err := a.hub()
	if err != nil {
		return wire.Reply{}, err
	}
	return hub.Call(ctx, tool, args, nil)
}

// withPage opens a page for the time of use, and closes it even after Ctrl-C has ended ctx.
func (a *app) withPage(ctx context.Context, url string, use func(pageID string) error) error {
	// The user typed the URL, which is all the consent that their own browser needs.
	opened, err := a.call(ctx, "browser_open", map[string]any{"url": url, "confirmed": true})
	if err != nil {
		return err
	}
	var page struct {
		ID string `json:"pageId"`
	}
	if err := jsonx.Unmarshal(opened.Fields, &page); err != nil {
		return err
	}
	// A page that cannot be closed is gone already, or goes with its session.
	defer a.call(context.WithoutCancel(ctx), "browser_close", map[string]any{"pageId": page.ID}) //nolint:errcheck // see above
	return use(page.ID)
}

// print shows a reply's text or, with --json, its fields.
func (a *app) print(reply wire.Reply) error {
	if !a.json {
		_, err := fmt.Fprintln(a.stdout, reply.Text)
		return err
	}
	if reply.Fields == nil {
		return a.printJSON(struct{}{})
	}
	return a.printJSON(reply.Fields)
}

// show prints text or, with --json, fields.
func (a *app) show(text string, fields any) error {
	encoded, err := jsonx.Marshal(fields)
	return errors.Join(err, a.print(wire.Reply{Text: text, Fields: encoded}))
}

func (a *app) printJSON(value any) error {
	a.printed = true
	encoded, err := jsonx.Marshal(value)
	if err != nil {
		return err
	}
	indented := jsontext.Value(encoded)
	if err := indented.Indent(jsontext.WithIndent("  ")); err != nil {
		return err
	}
	_, err = a.stdout.Write(append(indented, '\n'))
	return err
}

// progress tells a person at a terminal what is going on.
func (a *app) progress(format string, args ...any) {
	if term.IsTerminal(int(os.Stderr.Fd())) {
		fmt.Fprintf(os.Stderr, format+"\n", args...)
	}
}

// readText reads a file, or standard input for "-".
func readText(path string) (string, error) {
	if path == "-" {
		return textfile.ReadFrom(os.Stdin, "standard input")
	}
	return textfile.ReadAny(path)
}
