package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/sitehand/sitehand/drivers/launch"
)

// wrapper starts the real browser, able to reach loopback and nothing else.
const wrapper = `#!/bin/sh
[ "$(id -u)" = 0 ] && set -- --no-sandbox "$@"
exec "$BENCH_BROWSER" --disable-gpu --disable-quic --no-first-run --disable-background-networking \
  --disable-component-update --disable-sync --no-proxy-server \
  --host-resolver-rules="MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost" "$@"
`

// A rig is what all contenders share: a browser program, a site and a scratch folder.
type rig struct {
	*options
	site     *site
	vars     map[string]string
	sessions map[*contender]*session
}

func newRig(o *options) (_ *rig, err error) {
	if err := adoptOrphans(); err != nil {
		return nil, err
	}
	if o.browser, err = launch.Find(o.browser, os.Environ(), true); err != nil {
		return nil, err
	}
	r := &rig{options: o, vars: map[string]string{}, sessions: map[*contender]*session{}}
	for name, path := range map[string]string{"sitehand": o.sitehand, "peers": o.peers} {
		if r.vars[name], err = filepath.Abs(path); err != nil {
			return nil, err
		}
	}
	if r.site, err = serveSite(o.pages); err != nil {
		return nil, err
	}
	r.site.live = o.apps
	if r.vars["root"], err = os.MkdirTemp("", "bench"); err != nil {
		return nil, err
	}
	// The wrapper keeps the program's name, by which launchers tell the headless shell from a full browser.
	r.vars["browser"] = filepath.Join(r.vars["root"], filepath.Base(o.browser))
	return r, errors.Join(os.Setenv("BENCH_BROWSER", o.browser), os.WriteFile(r.vars["browser"], []byte(wrapper), 0o700), r.wrapFullBrowser())
}

func (r *rig) headlessShell() bool { return strings.Contains(filepath.Base(r.browser), "headless") }

// session gives the contender's session, making one if it has none.
func (r *rig) session(c *contender) (*session, error) {
	if s, ok := r.sessions[c]; ok {
		return s, nil
	}
	s, err := r.newSession(c)
	if err == nil {
		r.sessions[c] = s
	}
	return s, err
}

func (r *rig) endSession(c *contender) {
	r.sessions[c].close()
	delete(r.sessions, c)
}

// endSessions returns once no process of any contender is left.
func (r *rig) endSessions() {
	for c := range r.sessions {
		r.endSession(c)
	}
	if err := endDescendants(); err != nil {
		log.Println("  ending processes:", err)
	}
}

func (r *rig) close() {
	r.endSessions()
	r.site.Close()
	if err := os.RemoveAll(r.vars["root"]); err != nil {
		log.Println(err)
	}
}

// describe names what the figures depend on.
func (r *rig) describe() string {
	return fmt.Sprintf("%s (`%s`), Node %s, %d cores of %s.",
		versionOf(r.browser), filepath.Base(r.browser), versionOf("node"), runtime.NumCPU(), processorName())
}

func versionOf(program string) string {
	output, err := exec.Command(program, "--version").Output()
	if err != nil {
		return "(version unknown)"
	}
	return strings.TrimSpace(string(output))
}
