package soak

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/prometheus/procfs"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
)

const sessions = 8

// agent is a session that knows what its page must show.
type agent struct {
	*sitetest.Client
	name, url, page string
	clicks          int
	random          *rand.Rand
}

// step makes one call, and returns what is wrong with its reply.
func (a *agent) step() error {
	call := func(tool string, more args, want string) error {
		more["pageId"] = a.page
		result := a.Send(tool, more).Wait()
		if result.Code != "" || !strings.Contains(result.Text, want) {
			return fmt.Errorf("%s of %s lacks %q:\n%s", tool, a.name, want, result.Text)
		}
		if tool == "site_capture" {
			return os.RemoveAll(result.String("dir"))
		}
		return nil
	}
	state := fmt.Sprintf("%s has %d.", a.name, a.clicks)
	const readState = "`${who.textContent} has ${count.value}.`"
	switch dice := a.random.IntN(1000); {
	case dice < 250:
		a.clicks++
		return call("browser_click", args{"ref": "#add"}, "Clicked")
	case dice < 400:
		return call("browser_fill", args{"ref": "#field", "text": state}, "Filled")
	case dice < 500:
		return call("browser_press", args{"key": "ArrowLeft"}, "Pressed")
	case dice < 700:
		return call("browser_snapshot", args{}, `"`+a.name+`"`)
	case dice < 820:
		return call("site_act", args{"steps": []args{{"op": "eval", "expression": readState}}}, state)
	case dice < 900:
		return call("browser_run_code", args{"code": "return page.evaluate(() => " + readState + ")"}, state)
	case dice < 920:
		return call("site_text", args{}, a.name)
	case dice < 935:
		return call("site_inject", args{"js": "return " + readState, "css": "h1 { color: red }", "persist": "kept"}, state)
	case dice < 943:
		return call("browser_console", args{}, "")
	case dice < 947:
		return cmp.Or(call("browser_click", args{"ref": "#ask"}, a.name), call("browser_dialog", args{"accept": true}, ""))
	case dice < 950:
		return call("browser_run_code", args{"code": `const [popup] = await Promise.all([page.waitForEvent("popup"), page.click("#more")]);
			await popup.waitForLoadState(); const title = await popup.title(); await popup.close(); return title`}, a.name)
	case dice < 980:
		return call("site_network", args{}, "")
	case dice < 990:
		a.clicks = 0
		return call("browser_navigate", args{"type": "reload"}, a.name)
	case dice < 994:
		return call("browser_screenshot", args{}, "1280x720")
	case dice < 996:
		return call("site_capture", args{"settleMs": 0}, "captures")
	}
	old := a.page
	a.open()
	return a.closeOld(old)
}

func (a *agent) open() {
	a.page, a.clicks = a.Open(a.url), 0
	a.Call("site_network", args{"pageId": a.page, "action": "start"})
}

func (a *agent) closeOld(page string) error {
	if result := a.Send("browser_close", args{"pageId": page}).Wait(); result.Code != "" {
		return fmt.Errorf("closing a page of %s: %s", a.name, result.Text)
	}
	return nil
}

type usage struct{ goroutines, descriptors, heapMB, hubMB, pagesMB int }

func measure(t *testing.T, home string) usage {
	t.Helper()
	hub := hubOf(t, home)
	process, err := procfs.NewProc(hub.PID)
	if err != nil {
		t.Fatal(err)
	}
	megabytes := func(processes ...procfs.Proc) (sum int) {
		for _, p := range processes {
			if status, err := p.NewStatus(); err == nil {
				sum += int(status.RssAnon >> 20)
			}
		}
		return sum
	}
	descriptors, err := process.FileDescriptorsLen()
	if err != nil {
		t.Fatal(err)
	}
	return usage{hub.Goroutines, descriptors, int(hub.HeapBytes >> 20), megabytes(process), megabytes(below(t, hub.PID, isRenderer)...)}
}

func TestEightSessionsStayApartAndUseNoMoreOverTime(t *testing.T) {
	home, origin := sitetest.WarmHome(t), browsertest.ServeHandler(t, http.HandlerFunc(pages))
	var agents []*agent
	for i := range sessions {
		name := fmt.Sprintf("agent-%d", i)
		client := sitetest.Start(t, "SITEHAND_HOME="+home, "SITEHAND_BROWSER=launched")
		a := &agent{Client: client, name: name, url: origin + "/?" + name, random: rand.New(rand.NewPCG(*seed, uint64(i)))}
		a.open()
		a.Call("site_capture", args{"settleMs": 0})
		agents = append(agents, a)
	}
	work := func(steps int) usage {
		failures := make(chan error)
		for _, a := range agents {
			go func() {
				var err error
				defer func() { failures <- err }()
				for step := 0; step < steps && err == nil; step++ {
					err = a.step()
				}
			}()
		}
		for range agents {
			if err := <-failures; err != nil {
				t.Error(err)
			}
		}
		return measure(t, home)
	}
	// The first quarter fills the caches and the bounded logs.
	warm := work(*calls / sessions / 4)
	end := work(*calls / sessions * 3 / 4)
	t.Logf("after a quarter: %+v; after %d calls: %+v", warm, *calls, end)
	// Workers come and go, each with a few goroutines and descriptors, and the last calls may be cleaning up.
	sitetest.Eventually(t, "the hub's goroutines and descriptors are as they were", func() bool {
		now := measure(t, home)
		return now.goroutines <= warm.goroutines+15 && now.descriptors <= warm.descriptors+15
	})
	// A collection may fall in the middle of a capture. Resident memory levels off only in a long run.
	long := *calls >= 10_000
	if end.heapMB > warm.heapMB+30 || long && (end.hubMB > warm.hubMB*3/2+20 || end.pagesMB > warm.pagesMB*3/2+50) {
		t.Errorf("memory grew from %+v to %+v", warm, end)
	}
}
