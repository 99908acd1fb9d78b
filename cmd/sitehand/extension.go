package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/sitehand/sitehand/drivers/relay"
	"github.com/sitehand/sitehand/extension"
	"github.com/sitehand/sitehand/hostapi/settings"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/runtime/client"
	"github.com/sitehand/sitehand/runtime/config"
)

// portNotChosen stands in for the default port, so that a pairing keeps its own unless the user names another.
const portNotChosen = -1

const pairingSteps = `To let agents work in your own Chrome or Edge:

1. Open chrome://extensions (in Edge, edge://extensions) and turn on Developer mode.
2. Press "Load unpacked" and choose this folder:
     %s
3. Open sitehand from the toolbar's extensions menu, press "Choose bridge.json", and in the tab that opens choose this file:
     %s

sitehand is listening on 127.0.0.1:%d. If the extension is loaded already, press Reload on its card: it stays paired.`

func init() { register(extensionCommand) }

func extensionCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "extension",
		Short: "Set up the extension that lets agents work in your own Chrome or Edge",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return app.setUpExtension(command.Context()) },
	}
}

func (a *app) setUpExtension(ctx context.Context) error {
	a.defaults.Port = portNotChosen
	config, err := a.config()
	if err != nil {
		return err
	}
	dir, err := stage(config.Home, "extension", extension.Chrome(), nil)
	if err != nil {
		return err
	}

	pairing, err := relay.ReadPairing(config.Home)
	if err != nil {
		pairing = relay.NewPairing(settings.Defaults().Port)
	}
	chosen := config.Settings.Port
	// Any port will do for 0, but the one that is paired does best.
	if chosen > 0 || chosen == 0 && err != nil {
		pairing.Port = chosen
	}
	port, err := offerPairing(ctx, config, pairing)
	if err != nil && chosen == 0 {
		pairing.Port = 0
		port, err = offerPairing(ctx, config, pairing)
	}
	if err != nil {
		return err
	}
	tokenFile := relay.PairingFile(config.Home)
	return a.show(fmt.Sprintf(pairingSteps, dir, tokenFile, port), map[string]any{"dir": dir, "tokenFile": tokenFile, "port": port})
}

// offerPairing saves the pairing, and has the hub act on it by asking for its status.
func offerPairing(ctx context.Context, config config.Config, pairing relay.Pairing) (port int, err error) {
	pairing.Offered = time.Now()
	if err := pairing.Save(config.Home); err != nil {
		return 0, fault.New(fault.Denied, "the pairing cannot be saved (%w). Make %s writable.", err, config.Home)
	}
	config.Settings = settings.Defaults()
	config.Settings.Browser, config.Settings.Structured, config.Settings.Workspace = "extension", true, config.WorkingDir
	hub := client.New(config, "")
	defer hub.Close()
	reply, err := hub.Call(ctx, "site_status", map[string]any{}, nil)
	if err != nil {
		return 0, err
	}
	var status struct {
		Port    int    `json:"port"`
		Problem string `json:"problem"`
	}
	if err = jsonx.Unmarshal(reply.Fields, &status); err == nil && status.Port == 0 {
		err = fault.New(fault.BrowserUnavailable, "%s", status.Problem)
	}
	return status.Port, err
}
