package hostapi

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/attach"
	"github.com/sitehand/sitehand/drivers/grid"
	"github.com/sitehand/sitehand/drivers/launch"
	"github.com/sitehand/sitehand/hostapi/settings"
	"github.com/sitehand/sitehand/hostapi/workspace"
	"github.com/sitehand/sitehand/internal/fault"
)

func init() {
	RegisterConnector(Connector{
		Kind: "remote", Rank: 1, Plan: planRemote, Status: remoteStatus,
		Preferred: func(s *Session, _ Purpose) bool { return s.Settings().CDP != "" || s.Settings().Grid != "" },
	})
	RegisterConnector(Connector{
		Kind: "launched", Rank: 4, Plan: planLaunched, Status: launchedStatus,
		Preferred: func(*Session, Purpose) bool { return true },
	})
}

// LaunchOptions says which browser these settings start, and how.
func LaunchOptions(home string, chosen settings.Settings) (launch.Options, error) {
	env := launch.Env(chosen.Env)
	if len(env) == 0 {
		env = os.Environ()
	}
	headless := !env.HasDisplay()
	if chosen.Headless != nil {
		headless = *chosen.Headless
	}
	if !headless && !env.HasDisplay() {
		return launch.Options{}, fault.New(fault.BrowserUnavailable,
			"a window was asked for, but there is no display. Set DISPLAY, or SITEHAND_HEADLESS=1.")
	}
	// The headless shell cannot read the cookies that a full browser has kept in a profile.
	executable, err := launch.Find(chosen.Executable, env, headless && chosen.Profile == "")
	return launch.Options{Executable: executable, Headless: headless, Home: home, Profile: chosen.Profile, Env: env}, err
}

func planLaunched(s *Session) (Plan, error) {
	options, err := LaunchOptions(s.Host.Home, s.Settings())
	key := fmt.Sprintf("launched %s %t %s", options.Executable, options.Headless, options.Env.Get("DISPLAY"))
	if options.Profile != "" {
		key = fmt.Sprintf("launched profile %s %t", strings.ToLower(options.Profile), options.Headless)
	}
	return Plan{key, func(ctx context.Context) (drivers.Browser, error) { return launch.Start(ctx, options) }}, err
}

func launchedStatus(_ context.Context, s *Session, row *BrowserStatus) {
	if options, err := LaunchOptions(s.Host.Home, s.Settings()); err == nil {
		row.Endpoint, row.Headless = options.Executable, options.Headless
	}
}

func planRemote(s *Session) (Plan, error) {
	switch chosen := s.Settings(); {
	case chosen.CDP == "" && chosen.Grid == "":
		return Plan{}, fault.New(fault.BrowserUnavailable, "no remote browser is set. Set SITEHAND_CDP or SITEHAND_GRID to its endpoint.")
	case chosen.CDP != "" && chosen.Grid != "":
		return Plan{}, fault.New(fault.InvalidArgument, "both cdp and grid are set. Unset one of them.")
	case chosen.Grid != "":
		return planGrid(s)
	}
	address, err := attach.ParseEndpoint(s.Settings().CDP)
	if err != nil {
		return Plan{}, err
	}
	// Even a loopback port may lead into a container or a tunnel.
	options := attach.Options{Info: drivers.Info{Kind: "remote", Endpoint: attach.Shown(address), OwnDisk: true}}
	if workspace.IsLoopback(address.Hostname()) {
		options.DownloadDir = filepath.Join(launch.ScratchRoot(s.Host.Home), "downloads")
	}
	return Plan{"remote " + address.String(), func(ctx context.Context) (drivers.Browser, error) {
		conn, err := attach.Dial(ctx, address)
		if err != nil {
			return nil, err
		}
		return attach.New(ctx, conn, options)
	}}, nil
}

// planGrid takes a slot for the session alone.
func planGrid(s *Session) (Plan, error) {
	chosen := s.Settings()
	address, err := attach.ParseEndpoint(chosen.Grid)
	if err != nil {
		return Plan{}, err
	}
	options := grid.Options{Address: address, Headless: chosen.Headless == nil || *chosen.Headless}
	options.AsRoot = os.Geteuid() == 0 && workspace.IsLoopback(address.Hostname())
	return Plan{fmt.Sprintf("grid %p %s", s, address), func(ctx context.Context) (drivers.Browser, error) { return grid.Take(ctx, options) }}, nil
}

func remoteStatus(_ context.Context, s *Session, row *BrowserStatus) {
	if address, err := attach.ParseEndpoint(cmp.Or(s.Settings().CDP, s.Settings().Grid)); err == nil {
		row.Endpoint = attach.Shown(address)
	}
}
