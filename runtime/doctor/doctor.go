// Package doctor checks, in the order that a call needs them, the things that keep sitehand from working.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/sitehand/sitehand/hostapi"
	"github.com/sitehand/sitehand/hostapi/workspace"
	"github.com/sitehand/sitehand/internal/build"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/runtime/client"
	"github.com/sitehand/sitehand/runtime/config"
	"github.com/sitehand/sitehand/runtime/registry"
	"github.com/sitehand/sitehand/runtime/wire"
)

// Finding is the result of one check. The detail of a failure says how to mend it.
type Finding struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

type check struct {
	name string
	// needs lists the checks whose failure would only be repeated by this one.
	needs []string
	run   func(context.Context, config.Config) (detail string, err error)
}

var checks = []check{
	{name: "settings", run: checkSettings},
	{name: "workspace", run: checkWorkspace},
	{name: "browser", run: checkBrowser},
	{name: "hub", run: checkHub},
	{name: "tools", needs: []string{"hub"}, run: checkTools},
	{name: "page", needs: []string{"browser", "hub"}, run: checkPage},
}

// Names lists the checks.
func Names() []string {
	names := make([]string, len(checks))
	for i, check := range checks {
		names[i] = check.name
	}
	return names
}

// Run makes the named checks under the settings that load gives.
func Run(ctx context.Context, load func() (config.Config, error), names []string) []Finding {
	config, err := load()
	if err != nil {
		return []Finding{{Name: "settings", Detail: fault.From(err).Message}}
	}
	var findings []Finding
	failed := map[string]bool{}
	for _, check := range checks {
		if !slices.Contains(names, check.name) || slices.ContainsFunc(check.needs, func(need string) bool { return failed[need] }) {
			continue
		}
		detail, err := check.run(ctx, config)
		if err != nil {
			detail, failed[check.name] = fault.From(err).Message, true
		}
		findings = append(findings, Finding{check.name, err == nil, detail})
	}
	return findings
}

func checkSettings(_ context.Context, loaded config.Config) (string, error) {
	if err := config.CheckVariables(loaded.Settings.Env); err != nil {
		return "", err
	}
	return fmt.Sprintf("sitehand %s, home %s", wire.Version(), loaded.Home), nil
}

// checkWorkspace tries the folder or, as it is made on first need, the nearest one above it.
func checkWorkspace(_ context.Context, config config.Config) (string, error) {
	for dir := config.Settings.Workspace; ; dir = filepath.Dir(dir) {
		probe, err := os.MkdirTemp(dir, ".sitehand-")
		if err == nil {
			// A full disk may still have room for a folder.
			return config.Settings.Workspace, workspace.FileError(cmp.Or(os.WriteFile(filepath.Join(probe, "probe"), []byte("."), 0o600), os.RemoveAll(probe)))
		}
		if !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
			return "", fault.New(fault.Denied, "%s cannot be written to (%w). Set SITEHAND_WORKSPACE to a folder that can.", dir, errors.Unwrap(err))
		}
	}
}

func checkBrowser(_ context.Context, config config.Config) (string, error) {
	settings := config.Settings
	switch {
	case settings.Browser == "extension", settings.Browser == "desktop":
		return settings.Browser + ", so none is launched", nil
	case settings.Browser != "launched" && (settings.CDP != "" || settings.Grid != ""):
		return "remote, so none is launched", nil
	}
	options, err := hostapi.LaunchOptions(config.Home, settings)
	return options.Executable, err
}

func checkHub(ctx context.Context, config config.Config) (string, error) {
	hub := client.New(config, "")
	defer hub.Close()
	running, err := hub.Hub(ctx)
	if err != nil {
		return "", err
	}
	if running.Build < build.Stamp() {
		return "", fault.New(fault.BrowserUnavailable,
			"process %d is an older build, and still has clients or pages. Run `sitehand stop` when they can go.", running.PID)
	}
	return fmt.Sprintf("process %d, %d goroutines, log %s", running.PID, running.Goroutines, wire.LogPath(config.Home)), nil
}

func checkTools(ctx context.Context, config config.Config) (string, error) {
	disabled := config.Settings.DisabledTools
	config.Settings.DisabledTools = nil
	hub := client.New(config, "")
	defer hub.Close()
	var tools []registry.Definition
	if err := hub.Tools(ctx, &tools); err != nil {
		return "", err
	}
	for _, name := range disabled {
		if _, err := registry.FindDefinition(tools, name); err != nil {
			return "", fault.New(fault.InvalidArgument, "in disabledTools, %s", fault.From(err).Message)
		}
	}
	return fmt.Sprintf("%d, of which %d are turned off", len(tools), len(disabled)), nil
}

// checkPage uses a session of the connection's own, which takes its page with it.
func checkPage(ctx context.Context, config config.Config) (string, error) {
	config.Settings.DisabledTools, config.Settings.Structured = nil, true
	hub := client.New(config, "")
	defer hub.Close()
	reply, err := hub.Call(ctx, "browser_open", map[string]any{"url": "about:blank"}, nil)
	if err != nil {
		return "", err
	}
	var page struct {
		Browser string `json:"browser"`
	}
	err = jsonx.Unmarshal(reply.Fields, &page)
	return fmt.Sprintf("opened one in the %s browser", page.Browser), err
}
