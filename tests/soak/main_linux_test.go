// Package soak puts the real binary under load, and kills its parts while it works.
package soak

import (
	"flag"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/procfs"

	"github.com/sitehand/sitehand/internal/sitetest"
	"github.com/sitehand/sitehand/runtime/wire"
)

var (
	calls  = flag.Int("calls", 1600, "how many calls the sessions make in all")
	rounds = flag.Int("rounds", 1, "how many times each part is killed")
	seed   = flag.Uint64("seed", 1, "chooses the calls and the moments")
)

func TestMain(m *testing.M) { sitetest.Main(m) }

type args = sitetest.Args

// pages gives a page that shows the name in its query, and counts its clicks.
func pages(w http.ResponseWriter, _ *http.Request) {
	_, _ = io.WriteString(w, `<!doctype html><h1 id=who></h1><input id=field aria-label=Field>
	<button id=add onclick="count.value++; console.log(who.textContent); fetch('/api')">Add</button><output id=count>0</output>
	<button id=ask onclick="confirm(who.textContent)">Ask</button><button id=more onclick="window.open(location)">More</button>
	<script>document.title = who.textContent = location.search.slice(1)</script>`)
}

// hubOf asks a home's running hub who it is.
func hubOf(t *testing.T, home string) (welcome wire.Welcome) {
	t.Helper()
	socket, err := wire.Dial(home)
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	stream := wire.NewStream(socket, socket, wire.MaxRequestBytes)
	if err = stream.Write(wire.Hello{}); err == nil {
		err = stream.Read(&welcome)
	}
	if err != nil {
		t.Fatal(err)
	}
	return welcome
}

// below lists the live descendants of a process whose command lines are wanted.
func below(t *testing.T, root int, wanted func(commandLine string) bool) (found []procfs.Proc) {
	t.Helper()
	all, err := procfs.AllProcs()
	if err != nil {
		t.Fatal(err)
	}
	children := map[int][]procfs.Proc{}
	for _, p := range all {
		if stat, err := p.Stat(); err == nil && stat.State != "Z" {
			children[stat.PPID] = append(children[stat.PPID], p)
		}
	}
	found = children[root]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].PID]...)
	}
	return slices.DeleteFunc(found, func(p procfs.Proc) bool {
		line, _ := p.CmdLine() // one that has just ended has none
		return !wanted(strings.Join(line, " "))
	})
}

func isRenderer(line string) bool { return strings.Contains(line, "--type=renderer") }

func isBrowser(line string) bool {
	return strings.Contains(line, "--remote-debugging-pipe") && !strings.Contains(line, "--type=")
}

func isWorker(line string) bool { return strings.Contains(line, "sitehand worker") }
