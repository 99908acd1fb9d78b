package desktop

import (
	"context"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/sitehand/sitehand/drivers/attach"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/textfile"
)

// probeTimeout bounds a question to the recorded port, whose holder may accept and then say nothing.
const probeTimeout = 5 * time.Second

// Diagnosis says what is behind the port that DSH Desktop recorded.
type Diagnosis string

// The diagnoses.
const (
	Serving  Diagnosis = "serving"
	Absent   Diagnosis = "absent"
	Stale    Diagnosis = "stale"
	NoRecord Diagnosis = "no-record"
)

// Endpoint is DSH Desktop's debugging port, as it is now.
type Endpoint struct {
	URL       string    `json:"url,omitzero"`
	Port      int       `json:"port,omitzero"`
	Diagnosis Diagnosis `json:"diagnosis"`
	File      string    `json:"file"`

	socket *url.URL
}

// PortFile is where Electron records the port: in the app's folder of the user's settings, on every system.
func PortFile() string {
	settings, _ := os.UserConfigDir() // without one there is no record, which the diagnosis says
	return filepath.Join(settings, "@deepseek-ai", "dsh-desktop", "DevToolsActivePort")
}

// Probe reads the file and asks its port. The file outlives the app, and each start may change it.
func Probe(ctx context.Context, file string) Endpoint {
	record, _ := textfile.Read(file) // an unreadable file records nothing
	port, recordedPath, ok := parseRecord(record)
	if !ok {
		return Endpoint{Diagnosis: NoRecord, File: file}
	}
	host := net.JoinHostPort("127.0.0.1", strconv.Itoa(port))
	address := &url.URL{Scheme: "http", Host: host}
	found := Endpoint{URL: address.String(), Port: port, Diagnosis: Stale, File: file}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	// The path is new at each start, so another one is another program's.
	if path, err := attach.SocketPath(ctx, address); err == nil && (path == recordedPath || recordedPath == "") {
		found.Diagnosis, found.socket = Serving, &url.URL{Scheme: "ws", Host: host, Path: path}
	} else if listener, err := net.Listen("tcp", host); err == nil {
		listener.Close()
		found.Diagnosis = Absent
	}
	return found
}

func parseRecord(record string) (port int, socketPath string, ok bool) {
	first, rest, _ := strings.Cut(strings.TrimSpace(record), "\n")
	number, err := strconv.ParseUint(strings.TrimSpace(first), 10, 16)
	return int(number), strings.TrimSpace(rest), err == nil && number > 0
}

const restart = "Quit DSH Desktop fully, from the tray too, and start it with --remote-debugging-port=0."

// Err gives the remedy, and is nil when the port is serving.
func (e Endpoint) Err() error {
	switch e.Diagnosis {
	case Serving:
		return nil
	case Absent:
		return fault.New(fault.BrowserUnavailable, "DSH Desktop's debugging port %d is from an earlier run (absent). %s", e.Port, restart)
	case Stale:
		return fault.New(fault.BrowserUnavailable,
			"port %d is held, but DSH Desktop does not answer there (stale). End any process left from its last run. %s", e.Port, restart)
	default:
		return fault.New(fault.BrowserUnavailable,
			"%s records no debugging port (no-record). %s If it was started so, set cdpPortFile to its DevToolsActivePort file.", e.File, restart)
	}
}
