package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/sitehand/sitehand/cmd/demoshop/shop"
)

// controls is each contender's smallest snapshot that has every control.
var controls = verb{
	sitehand:   tool("browser_snapshot", args{"pageId": "$page", "interactive": true, "maxChars": 10_000_000}),
	playwright: snapshot[playwright],
	devtools:   snapshot[devtools],
	agent:      tool("agent_browser_snapshot", args{"interactive": true}),
}

// follow clicks the ref $1 and waits for the page that this leads to, which has the selector $2 and the text $3.
var follow = verb{
	sitehand:   click[sitehand],
	playwright: sequence(click[playwright], tool("browser_wait_for", args{"text": "$3"})),
	devtools:   click[devtools],
	agent:      sequence(click[agent], tool("agent_browser_wait_for_selector", args{"selector": "$2"})),
}

var record = verb{
	sitehand:   tool("site_network", args{"action": "start"}),
	playwright: alwaysRecording,
	devtools:   alwaysRecording,
	agent:      alwaysRecording,
}

func alwaysRecording(context.Context, *session, []string) (reply, error) { return reply{}, nil }

// posts lists the page's POST requests, as narrowly as each contender can without knowing their URLs.
var posts = verb{
	sitehand:   tool("site_network", args{"query": "POST"}),
	playwright: tool("browser_network_requests", args{"static": false}),
	devtools:   tool("list_network_requests", args{"pageId": 1, "resourceTypes": []string{"xhr", "fetch"}}),
	agent:      tool("agent_browser_network_requests", args{"method": "POST"}),
}

func init() {
	register(func(r *rig) []operation {
		if r.gitea == "" {
			return nil
		}
		origin := strings.TrimSuffix(r.gitea, "/")
		job := func(name string, u unit, who []*contender, rounds int, pick func(elapsed, size float64) float64) operation {
			return operation{
				name: name, unit: u, contenders: who, target: beatsPeers(2), rounds: rounds, alone: true,
				page: origin + "/user/login", sample: func(t *trial) float64 { return pick(giteaJob(t, origin)) },
			}
		}
		return []operation{
			job("whole job in Gitea", milliseconds, withFloor, 5, func(elapsed, _ float64) float64 { return elapsed }),
			job("whole job in Gitea: replies", kilobytes, servers, 1, func(_, size float64) float64 { return size }),
		}
	})
}

// giteaJob signs in with the sample shop's account, creates a repository, stars it and finds the call that did so.
func giteaJob(t *trial, origin string) (elapsed, replyKilobytes float64) {
	name := "bench-" + t.vars["id"]
	repository := origin + "/" + shop.Username + "/" + name
	start := time.Now()

	if t.contender == floor {
		bareJob(t, origin, name)
	} else {
		agentsJob(t, origin, name)
	}
	elapsed, replyKilobytes = millisecondsSince(start), float64(t.replyBytes)/1e3

	const starred = `document.querySelector("form[action$='/action/unstar']") !== null`
	// A request is listed before Gitea has answered it.
	t.do(evaluate, `new Promise((done) => { const look = () => `+starred+` ? done("") : requestAnimationFrame(look); look() })`)
	t.visit(repository)
	t.expectPage(starred, true)
	return elapsed, replyKilobytes
}

func agentsJob(t *trial, origin, name string) {
	start := time.Now()
	tree := t.do(controls).text
	t.do(fill, t.refIn(tree, `textbox "Username`), shop.Username)
	t.do(fill, t.refIn(tree, `textbox "Password`), shop.Password)
	t.do(follow, t.refIn(tree, `button "Sign In"`), ".dashboard", "Pull Requests")

	t.visit(origin + "/repo/create")
	tree = t.do(controls).text
	t.do(fill, t.refIn(tree, `textbox "Repository Name`), name)
	t.do(follow, t.refIn(tree, `button "Create Repository"`), ".repo-header", "Quick Guide")

	t.do(record)
	t.do(click, t.refIn(t.do(controls).text, `button "Star"`))
	for t.err == nil && !strings.Contains(t.do(posts).text, name+"/action/star") {
		t.expect(time.Since(start) < callTimeout, "the request behind Star was never listed")
		time.Sleep(10 * time.Millisecond)
	}
}

// bareJob only loads the job's three pages: it reads nothing, sends no input, and waits for no request.
func bareJob(t *trial, origin, name string) {
	submit := func(fields string) {
		t.check(t.bare.load(t.ctx, func() error {
			t.read(`Object.entries(` + fields + `).map(([id, value]) => Object.assign(document.getElementById(id), {value}))[0].form.submit()`)
			return t.err
		}))
	}
	submit(fmt.Sprintf(`{user_name: %q, password: %q}`, shop.Username, shop.Password))
	t.visit(origin + "/repo/create")
	submit(fmt.Sprintf(`{repo_name: %q}`, name))
	t.read(`document.querySelector("form[action$='/action/star'] button").click()`)
}
