package main

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"

	"github.com/sitehand/sitehand/drivers/cdp"
)

var stopRecording = verb{sitehand: tool("site_network", args{"action": "stop"})}

// requestsHTML has a function that makes requests as an application does, six at a time, and reads each answer.
const requestsHTML = `<!doctype html><title>Requests</title><script>
async function load(count, path) {
  const start = performance.now();
  let next = 0;
  const lane = async () => { while (next < count) await (await fetch(path + next++)).text(); };
  await Promise.all(Array.from({ length: 6 }, lane));
  return performance.now() - start;
}
</script>`

func init() {
	register(func(r *rig) []operation {
		r.site.mux.HandleFunc("GET /requests", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, requestsHTML) })
		r.site.mux.HandleFunc("GET /api/{size}/{delay}/{id}", func(w http.ResponseWriter, request *http.Request) {
			delay, _ := time.ParseDuration(request.PathValue("delay"))
			time.Sleep(delay)
			size, _ := strconv.Atoi(request.PathValue("size"))
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"id":1,"text":"%s"}`, strings.Repeat("tea ", size/4))
		})
		page := r.site.URL + "/requests"
		both := []*contender{sitehand, floor}
		timed := func(name string, contenders []*contender, count int, delay string, recording recording, bound target) operation {
			return operation{
				name: name, unit: milliseconds, contenders: contenders, rounds: 3, page: page, target: bound,
				sample: func(t *trial) float64 { return makeRequests(t, count, "1000/"+delay, recording) },
			}
		}
		memory := func(name string, count, size int) operation {
			return operation{
				name: "recording peak memory: " + name, unit: megabytes, contenders: onlyOurs, rounds: 1, alone: true, page: page,
				target: atMost(300, megabytes),
				sample: func(t *trial) float64 {
					makeRequests(t, count, strconv.Itoa(size)+"/0", recorded)
					return sumOver(t, isOwn(t), peakMemory)
				},
			}
		}
		return []operation{
			// With no delay the page waits only for the processor, so all that Chrome spends on reporting shows.
			timed("1,000 requests", both, 1000, "0", unrecorded, target{}),
			timed("1,000 requests, only reported", []*contender{floor}, 1000, "0", reported, target{}),
			timed("1,000 requests, recorded", both, 1000, "0", recorded, comparedTo("1,000 requests", 1.1)),
			timed("1,000 requests of 20 ms", onlyOurs, 1000, "20ms", unrecorded, target{}),
			timed("1,000 requests of 20 ms, recorded", onlyOurs, 1000, "20ms", recorded, comparedTo("1,000 requests of 20 ms", 1.1)),
			timed("10,000 requests, recorded", onlyOurs, 10_000, "0", recorded, comparedTo("1,000 requests, recorded", 12)),
			memory("10,000 requests", 10_000, 1000),
			memory("a 50 MB body", 1, 50<<20),
		}
	})
}

// makeRequests gives the time that the page took, by its own clock. answer is a size and a delay.
func makeRequests(t *trial, count int, answer string, start recording) float64 {
	defer start(t, count)()
	elapsed, batch := 0.0, min(count, 1000) // so that no call passes its deadline
	for range count / batch {
		got := t.do(evaluate, fmt.Sprintf(`load(%d, "/api/%s/").then((ms) => "took " + ms)`, batch, answer))
		took, err := strconv.ParseFloat(t.find(regexp.MustCompile(`took ([\d.]+)`), got.text), 64)
		t.check(err)
		elapsed += took
	}
	return elapsed
}

// A recording begins to follow a page's requests. Its end checks that none of them was lost.
type recording func(t *trial, count int) (end func())

func unrecorded(*trial, int) func() { return func() {} }

func recorded(t *trial, count int) func() {
	if t.bare != nil {
		return followBare(t, count, true)
	}
	t.do(record)
	return func() { t.expectText(t.do(stopRecording).text, fmt.Sprintf(" %d requests", count)) }
}

// reported is what Chrome costs by itself: it sends its events, and nobody asks for a body.
func reported(t *trial, count int) func() { return followBare(t, count, false) }

// followBare turns the Network domain on with its defaults, and reads nothing but the ids of the requests that end.
func followBare(t *trial, count int, withBodies bool) (end func()) {
	if t.err != nil {
		return func() {}
	}
	tab, ended := t.bare.tab, make(chan error, 2*count)
	stop := cdp.On(tab, network.LoadingFinished, func(e *network.EventLoadingFinished) {
		if !withBodies {
			ended <- nil
			return
		}
		cdp.Then(tab, network.GetResponseBody, network.GetResponseBodyParams{RequestID: e.RequestID},
			func(_ network.GetResponseBodyResult, err error) { ended <- err })
	})
	t.check(waitAll(t.ctx, cdp.Start(tab, network.Enable, network.EnableParams{})))
	return func() {
		defer stop()
		for got := 0; got < count && t.err == nil; got++ {
			select {
			case err := <-ended:
				t.check(err)
			case <-time.After(10 * time.Second):
				t.expect(false, "only %d of %d requests were reported", got, count)
			}
		}
		t.check(waitAll(t.ctx, cdp.Start(tab, network.Disable, cdp.Empty{})))
	}
}
