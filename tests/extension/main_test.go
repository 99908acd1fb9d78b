// Package extension tests the real extension in a full browser, with the popup worked by mouse as a user would.
// The tests share one browser and take turns.
package extension

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
	"github.com/sitehand/sitehand/internal/userbrowser"
)

type args = sitetest.Args

func TestMain(m *testing.M) { sitetest.Main(m) }

// setup is what `sitehand extension` prints.
type setup struct {
	Dir, TokenFile string
	Port           int
}

// user is a home that is set up for the extension, and a browser that has it loaded.
type user struct {
	*userbrowser.Browser
	setup
	options userbrowser.Options
	home    string
}

// scene is one test's view of the user.
type scene struct {
	*user
	*testing.T
	ctx context.Context
}

func setUp(t *testing.T, home string, flags ...string) (staged setup) {
	t.Helper()
	output := sitetest.NewShell(t, "SITEHAND_HOME="+home).CLI(append([]string{"extension", "--json"}, flags...)...)
	if err := json.Unmarshal([]byte(output.Stdout), &staged); err != nil || output.Code != 0 {
		t.Fatalf("sitehand extension: %+v", output)
	}
	return staged
}

func newUser(t *testing.T, otherExtensions ...string) *user {
	t.Helper()
	u := &user{home: sitetest.WarmHome(t)}
	u.setup = setUp(t, u.home)
	u.options = userbrowser.Options{
		Executable: browsertest.FullExecutable(), Dir: filepath.Join(t.TempDir(), "profile"),
		Extensions: append([]string{u.Dir}, otherExtensions...), Window: sitetest.UserHasWindow(),
	}
	u.in(t).startBrowser()
	t.Cleanup(func() { u.Quit() })
	return u
}

func (u *user) in(t *testing.T) scene {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	t.Cleanup(cancel)
	return scene{u, t, ctx}
}

func (s scene) must(errs ...error) {
	s.Helper()
	for _, err := range errs {
		if err != nil {
			s.Fatal(err)
		}
	}
}

func (s scene) startBrowser() {
	s.Helper()
	var err error
	s.Browser, err = userbrowser.Start(s.options)
	s.must(err)
}

func (s scene) expect(text string, wanted ...string) {
	s.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			s.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

// agent has the default settings, but for the home.
func (s scene) agent(env ...string) *sitetest.Client {
	s.Helper()
	return sitetest.Start(s.T, append(env, "SITEHAND_HOME="+s.home)...)
}

// browse opens a tab as the user, until the test ends.
func (s scene) browse(url string) *userbrowser.Tab {
	s.Helper()
	tab, err := s.Open(s.ctx, url)
	s.must(err)
	s.Cleanup(func() { s.must(tab.Close(s.ctx)) })
	return tab
}

// inPopup opens the popup for the time of use.
func (s scene) inPopup(use func(popup *userbrowser.Tab)) {
	s.Helper()
	popup, err := s.Popup(s.ctx)
	s.must(err)
	defer func() { s.must(popup.Close(s.ctx)) }()
	use(popup)
}

// press clicks a control of the popup, and waits until the popup shows the text.
func (s scene) press(selector, shown string) {
	s.Helper()
	s.inPopup(func(popup *userbrowser.Tab) {
		s.must(popup.Click(s.ctx, selector))
		s.shows(popup, shown)
	})
}

func (s scene) shows(tab *userbrowser.Tab, text string) {
	s.Helper()
	s.must(tab.Await(s.ctx, fmt.Sprintf("document.body.innerText.includes(%q)", text)))
}

// asBrowser runs an expression with the extension's rights, to do what the browser or its menus would.
func (s scene) asBrowser(expression string, out any) {
	s.Helper()
	worker, err := s.Worker(s.ctx)
	s.must(err)
	defer worker.Leave()
	s.must(worker.Read(s.ctx, expression, out))
}

// comesTo repeats a call until it ends with the code, or succeeds for "". The hub learns what the user did a moment after the browser.
func (s scene) comesTo(agent *sitetest.Client, tool string, given args, code fault.Code) (result sitetest.Result) {
	s.Helper()
	defer func() {
		if result.Code != code {
			s.Logf("the last reply was: %s", result.Text)
		}
	}()
	sitetest.Eventually(s.T, fmt.Sprintf("%s ends with %q", tool, code), func() bool {
		result = agent.Send(tool, given).Wait()
		return result.Code == code
	})
	return result
}

// loses waits until the page is gone, and checks the cause that an agent is given.
func (s scene) loses(agent *sitetest.Client, page args, cause string) {
	s.Helper()
	s.expect(s.comesTo(agent, "browser_snapshot", page, fault.PageNotFound).Text, cause)
}

func receive[T any](s scene, from <-chan T) (value T) {
	s.Helper()
	select {
	case value = <-from:
	case <-s.ctx.Done():
		s.Fatal("gave up waiting")
	}
	return value
}

type listedTab struct {
	ID                                 int
	URL                                string
	Active, Connected, Taken, Sleeping bool
}

var listing = args{"action": "list"}

// listed returns the zero tab if the agent is not shown the URL.
func listed(agent *sitetest.Client, url string) listedTab {
	var list struct{ Tabs []listedTab }
	agent.Call("site_tabs", listing).Decode(&list)
	for _, tab := range list.Tabs {
		if tab.URL == url {
			return tab
		}
	}
	return listedTab{}
}

func claiming(agent *sitetest.Client, url string, confirmed bool) args {
	return args{"action": "claim", "tabId": listed(agent, url).ID, "confirmed": confirmed}
}

func opening(url string) args { return args{"action": "open", "url": url, "confirmed": true} }

func open(agent *sitetest.Client, url string) args {
	return args{"pageId": agent.Call("site_tabs", opening(url)).String("pageId")}
}

// with adds to a page's arguments.
func with(page args, name string, value any) args { return args{"pageId": page["pageId"], name: value} }

// TestExtension's parts each leave the browser paired, and as they found it.
func TestExtension(t *testing.T) {
	intruder, err := filepath.Abs("testdata/intruder")
	if err != nil {
		t.Fatal(err)
	}
	u := newUser(t, intruder)
	if !t.Run("pairing", func(t *testing.T) { pairing(u.in(t)) }) {
		return
	}
	for _, part := range []struct {
		name string
		run  func(scene)
	}{
		{"tools", everyTool}, {"consent", consent}, {"handing over", handingOver}, {"restriction", restriction},
		{"pause", pause}, {"lost tabs", lostTabs}, {"runaway", runaway}, {"debugger statements", debuggerStatements},
		{"earlier dialog", earlierDialog}, {"foreign frame", foreignFrame}, {"stopped worker", stoppedWorker},
		{"past the tab", pastTheTab}, {"impostor", impostor}, {"restarts", restarts},
	} {
		t.Run(part.name, func(t *testing.T) { part.run(u.in(t)) })
	}
}
