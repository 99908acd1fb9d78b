package launch

import (
	"os"
	"runtime"
	"slices"
	"strings"
)

// disabledFeatures are hidden pages and services that cost start-up time and memory, and two
// schedulers that would hold back input and timers until the next frame.
var disabledFeatures = []string{
	"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "Translate", "MediaRouter", "OptimizationHints",
	"PaintHolding", "DeferRendererTasksAfterInput",
}

// keepLargeScripts raises a renderer's memory cache from 15 to 64 MiB, and one file in it from 3 to 16.
// A session's own cookie jar has no code cache on disk, so a larger bundle would be compiled again at most loads.
const keepLargeScripts = "MemoryCacheStrongReference:" +
	"memory_cache_strong_ref_total_size_threshold/67108864/memory_cache_strong_ref_resource_size_threshold/16777216"

// PageFlags make a browser that is ours alone quick and predictable, wherever it runs. Site isolation stays on.
func PageFlags(headless, asRoot bool, features ...string) []string {
	list := []string{
		"--no-first-run", "--no-default-browser-check", "--disable-search-engine-choice-screen", "--hide-crash-restore-bubble",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad",
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
		"--disable-back-forward-cache", "--disable-hang-monitor", "--disable-ipc-flooding-protection", "--allow-pre-commit-input",
		"--site-per-process",
		"--enable-features=" + strings.Join(append(features, "CDPScreenshotNewSurface", keepLargeScripts), ","),
		"--disable-features=" + strings.Join(disabledFeatures, ","),
	}
	if headless {
		// A full-page screenshot would take the scrollbars away anyway, and so change the layout.
		list = append(list, "--headless", "--hide-scrollbars", "--mute-audio", "--window-size=1280,720")
	}
	if asRoot {
		list = append(list, "--no-sandbox") // Chrome does not start as root without it
	}
	return list
}

func flags(options Options, dataDir string) []string {
	list := []string{"--remote-debugging-pipe", "--user-data-dir=" + dataDir, "--no-startup-window"}
	if options.Profile == "" {
		// Nothing is kept, so do not ask the user's keyring for a key to protect it.
		list = append(list, "--password-store=basic", "--use-mock-keychain")
	}
	var features []string
	if runtime.GOOS == "linux" {
		// The network service has no sandbox here, so a process of its own only costs start-up time and a hop each request.
		features = append(features, "NetworkServiceInProcess2")
	}
	return slices.Concat(list, PageFlags(options.Headless, os.Geteuid() == 0, features...), options.Flags)
}
