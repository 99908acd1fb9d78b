// Package settings holds what a client chooses for its own sessions.
package settings

// Settings are one client's choices. The JSON names are the keys of config.toml.
type Settings struct {
	Workspace  string `json:"workspace"`
	CaptureDir string `json:"captureDir"`
	Structured bool   `json:"structured"`

	Browser    string `json:"browser"`
	Executable string `json:"executable"`
	// Headless is nil when the user has not said; a window then opens where there is a display.
	Headless *bool  `json:"headless"`
	Profile  string `json:"profile"`
	CDP      string `json:"cdp"`
	Grid     string `json:"grid"`
	Port     int    `json:"port"`

	CDPPortFile     string `json:"cdpPortFile"`
	AutoAttach      bool   `json:"autoAttach"`
	ShowSharedBadge bool   `json:"showSharedBadge"`

	DisabledTools    []string `json:"disabledTools"`
	SnapshotMaxChars int      `json:"snapshotMaxChars"`
	SettleMs         int      `json:"settleMs"`

	TimeoutMs           int `json:"timeoutMs"`
	RequestTimeoutMs    int `json:"requestTimeoutMs"`
	AttachTimeoutMs     int `json:"attachTimeoutMs"`
	ScreenshotTimeoutMs int `json:"screenshotTimeoutMs"`

	// Env is the client's environment, from which its browser is found and started.
	Env []string `json:"env"`
	// Desktop is set by the DSH plugin when it runs in DSH Desktop.
	Desktop bool `json:"desktop"`
}

// Defaults returns the settings of a user who has chosen nothing.
func Defaults() Settings {
	return Settings{
		Port:                47321,
		AutoAttach:          true,
		ShowSharedBadge:     true,
		SnapshotMaxChars:    5000,
		SettleMs:            1200,
		TimeoutMs:           20000,
		RequestTimeoutMs:    20000,
		AttachTimeoutMs:     60000,
		ScreenshotTimeoutMs: 25000,
	}
}
