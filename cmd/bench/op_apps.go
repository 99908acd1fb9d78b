package main

import (
	"errors"
	"slices"
	"strings"
)

func (o *options) addApp(nameAndURL string) error {
	name, url, ok := strings.Cut(nameAndURL, "=")
	if !ok || name == "" || !strings.HasPrefix(url, "http") || strings.ContainsAny(url, "?#") {
		return errors.New("write it like editor=http://127.0.0.1:1880/, with no query or fragment")
	}
	o.apps = append(o.apps, document{name, url})
	return nil
}

// Besides these rows, an app gets those that every saved page has, and one for each tool that depends on the page.
func init() {
	register(func(r *rig) (ops []operation) {
		for _, app := range r.site.live {
			acting := func(name string, goal target, sample func(*trial) float64) operation {
				return operation{
					name: name + ": " + app.name, unit: milliseconds, contenders: withFloor, target: goal, rounds: 15, page: app.url,
					sample: func(t *trial) float64 {
						if t.round == 0 {
							t.addControls()
						}
						return sample(t)
					},
				}
			}
			ops = append(ops, navigation(app, 5), acting("click", beatsPeers(2), timeClick), acting("fill", beatsPeers(2), timeFill))
		}
		return ops
	})
}

// awaitStart lets a live app build its page, which goes on after the load event.
func (t *trial) awaitStart(url string) {
	if !slices.ContainsFunc(t.rig.site.live, func(app document) bool { return app.url == url }) {
		return
	}
	t.do(evaluate, `new Promise((done) => {
		let before;
		const look = setInterval(() => {
			const now = document.querySelectorAll("*").length;
			if (now === before) done(clearInterval(look) ?? "quiet");
			before = now;
		}, 500);
	})`)
}

// addControls puts the small form's field and button on top of a page that lacks them.
func (t *trial) addControls() {
	t.read(`document.getElementById("seats") || (() => {
		const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
		const seats = make("output", {id: "seats", value: 0});
		const bar = document.body.appendChild(make("p", {style: "position: fixed; inset: 0 auto auto 0; z-index: 2147483647"}));
		bar.append(make("input", {id: "your-name", ariaLabel: "Name"}), seats,
			make("button", {id: "add-seat", textContent: "Add a seat", onclick: (event) => event.isTrusted && seats.value++}));
	})()`)
	t.awaitPaint()
}
