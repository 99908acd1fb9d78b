//go:build differential

// Package differential runs the same bodies in sitehand and in the real playwright-core, and compares what they return.
//
// A file in testdata/bodies holds one topic. Each body starts with a line `//# its name`, which may end with the path
// of the page to open; without one, it has the page of the body before. Bodies also get `origin`, the fixture site's,
// and `failure(promise)`, which names the kind of error that a promise ends with.
// A result must not depend on how fast either side runs: give a short timeout only to what can never happen.
package differential

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestMain(m *testing.M) { sitetest.Main(m) }

const frame = `const origin = %q;
page.setDefaultTimeout(60000);
const failure = (promise) => promise.then(() => "no failure", (error) =>
  error.name === "TimeoutError" ? "timeout" : /strict mode violation/.test(error.message) ? "strict" : "error");
return JSON.stringify([await (async () => {
%s
})()]);`

type body struct{ name, page, code string }

func readBodies(t *testing.T, file string) (bodies []body) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	page := ""
	for _, section := range strings.Split(string(text), "//# ")[1:] {
		name, code, _ := strings.Cut(section, "\n")
		if before, path, found := strings.Cut(name, " /"); found {
			name, page = before, "/"+path
		}
		bodies = append(bodies, body{name, page, code})
	}
	return bodies
}

// tidyTopics have bodies that leave nothing behind that outlasts a navigation, so they can share a tab and save time.
var tidyTopics = []string{"evaluation", "forms", "frames", "handles", "locators", "request"}

func TestBodiesGiveWhatPlaywrightGives(t *testing.T) {
	files, _ := filepath.Glob("testdata/bodies/*.js")
	origin := browsertest.ServeHandler(t, site())
	playwright := startOracle(t)
	total := 0
	for _, file := range files {
		topic, bodies := strings.TrimSuffix(filepath.Base(file), ".js"), readBodies(t, file)
		total += len(bodies)
		t.Run(topic, func(t *testing.T) {
			t.Parallel()
			client := sitetest.Start(t)
			stock(t, client.Workspace)
			sharedTab := ""
			if slices.Contains(tidyTopics, topic) {
				sharedTab = client.Open("about:blank")
			}
			for _, body := range bodies {
				t.Run(body.name, func(t *testing.T) {
					compare(t, playwright, client, job{URL: origin + body.page, Code: fmt.Sprintf(frame, origin, body.code), Tab: sharedTab})
				})
			}
		})
	}
	if total < 150 {
		t.Errorf("found only %d bodies", total)
	}
}

// job is a body to run on a freshly loaded page. Tab is the id of a page to load it in, if not a new one.
type job struct {
	URL  string `json:"url"`
	Code string `json:"code"`
	Tab  string `json:"tab"`
}

func compare(t *testing.T, playwright *oracle, client *sitetest.Client, job job) {
	pageID := job.Tab
	if pageID == "" {
		pageID = client.Open(job.URL)
		defer client.Call("browser_close", sitetest.Args{"pageId": pageID})
	} else {
		client.Call("browser_navigate", sitetest.Args{"pageId": pageID, "url": job.URL})
	}
	running := client.Send("browser_run_code", sitetest.Args{"pageId": pageID, "code": job.Code})
	want, err := playwright.run(job)
	switch got := running.Wait(); {
	case err != nil:
		t.Errorf("the body fails in Playwright: %v", err)
	case got.Code != "":
		t.Errorf("%s\nPlaywright gives %s", got.Text, want)
	case got.Fields["output"] != want:
		t.Errorf("\nsitehand:   %s\nPlaywright: %s", got.Fields["output"], want)
	}
}

// stock gives a folder the files that bodies name.
func stock(t *testing.T, folder string) {
	t.Helper()
	if err := os.CopyFS(folder, os.DirFS("testdata/workspace")); err != nil {
		t.Fatal(err)
	}
}

// oracle is oracle.js, which runs one body at a time.
type oracle struct {
	mu      sync.Mutex
	bodies  *json.Encoder
	results *json.Decoder
}

func startOracle(t *testing.T) *oracle {
	t.Helper()
	script, err := filepath.Abs("oracle.js")
	node := exec.Command("node", script, browsertest.Executable())
	node.Dir, node.Stderr = t.TempDir(), os.Stderr
	stock(t, node.Dir)
	stdin, stdinErr := node.StdinPipe()
	stdout, stdoutErr := node.StdoutPipe()
	if err := errors.Join(err, stdinErr, stdoutErr, node.Start()); err != nil {
		t.Fatalf("this test needs Node 20 or newer: %v", err)
	}
	t.Cleanup(func() {
		if err := errors.Join(stdin.Close(), node.Wait()); err != nil {
			t.Errorf("oracle.js: %v. `make test-differential` installs playwright-core.", err)
		}
	})
	return &oracle{bodies: json.NewEncoder(stdin), results: json.NewDecoder(stdout)}
}

func (o *oracle) run(job job) (string, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	var result struct{ Output, Error string }
	err := errors.Join(o.bodies.Encode(job), o.results.Decode(&result))
	if result.Error != "" {
		err = errors.New(result.Error)
	}
	return result.Output, err
}
