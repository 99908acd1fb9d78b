package launch

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/internal/fault"
)

// Env is a process environment, as os.Environ gives it.
type Env []string

// Get returns a variable's last value. Names on Windows have no case.
func (e Env) Get(name string) string {
	for _, entry := range slices.Backward(e) {
		key, value, _ := strings.Cut(entry, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// HasDisplay reports whether a window could open.
func (e Env) HasDisplay() bool {
	return runtime.GOOS == "windows" || runtime.GOOS == "darwin" || e.Get("DISPLAY") != "" || e.Get("WAYLAND_DISPLAY") != ""
}

var (
	shellNames   = []string{"chromium-headless-shell", "chrome-headless-shell"}
	browserNames = []string{
		"google-chrome-stable", "google-chrome", "chromium", "chromium-browser", "microsoft-edge-stable", "microsoft-edge",
		"chrome", "msedge",
	}
)

// Find returns the program to launch: executable if given, else the first browser installed.
// With allowShell the headless shell comes first, as it starts about three times as fast.
func Find(executable string, env Env, allowShell bool) (string, error) {
	if executable != "" {
		if found := firstProgram(onPath(env, executable)); found != "" {
			return found, nil
		}
		return "", fault.New(fault.BrowserUnavailable,
			"the executable setting names %s, which is not a program. Correct SITEHAND_EXECUTABLE, or unset it to search.", executable)
	}
	var candidates []string
	if allowShell {
		candidates = onPath(env, shellNames...)
	}
	if found := firstProgram(slices.Concat(candidates, onPath(env, browserNames...), installPaths(runtime.GOOS, env))); found != "" {
		return found, nil
	}
	return "", fault.New(fault.BrowserUnavailable,
		"no Chrome, Edge or Chromium was found. Install one, or set SITEHAND_EXECUTABLE to its path.")
}

func onPath(env Env, names ...string) []string {
	var paths []string
	for _, name := range names {
		if filepath.Base(name) != name {
			paths = append(paths, name)
			continue
		}
		for _, dir := range filepath.SplitList(env.Get("PATH")) {
			if filepath.IsAbs(dir) {
				paths = append(paths, filepath.Join(dir, name))
			}
		}
	}
	return paths
}

func installPaths(system string, env Env) []string {
	var roots, programs, paths []string
	switch system {
	case "darwin":
		roots = []string{"/Applications", filepath.Join(env.Get("HOME"), "Applications")}
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
			programs = append(programs, app+".app/Contents/MacOS/"+app)
		}
	case "windows":
		roots = []string{env.Get("ProgramFiles"), env.Get("ProgramFiles(x86)"), env.Get("LocalAppData")}
		programs = []string{
			"Google/Chrome/Application/chrome.exe", "Chromium/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe",
		}
	default:
		roots = []string{"/opt"}
		programs = []string{"google/chrome/chrome", "microsoft/msedge/msedge"}
	}
	for _, program := range programs {
		for _, root := range roots {
			if filepath.IsAbs(root) {
				paths = append(paths, filepath.Join(root, program))
			}
		}
	}
	return paths
}

func firstProgram(paths []string) string {
	for _, path := range paths {
		if found, err := exec.LookPath(path); err == nil {
			return found
		}
	}
	return ""
}
