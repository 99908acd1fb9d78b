package main

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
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
		timed := func(name string, count int, delay string, recording bool, bound target) operation {
			return operation{
				name: name, unit: milliseconds, contenders: onlyOurs, rounds: 3, page: page, target: bound,
				sample: func(t *trial) float64 { return makeRequests(t, count, "1000/"+delay, recording) },
			}
		}
		memory := func(name string, count, size int) operation {
			return operation{
				name: "recording peak memory: " + name, unit: megabytes, contenders: onlyOurs, rounds: 1, alone: true, page: page,
				target: atMost(300, megabytes),
				sample: func(t *trial) float64 {
					makeRequests(t, count, strconv.Itoa(size)+"/0", true)
					return sumOver(t, isOwn(t), peakMemory)
				},
			}
		}
		return []operation{
			// With no delay the page waits only for the processor, so all that Chrome spends on reporting shows.
			timed("1,000 requests", 1000, "0", false, target{}),
			timed("1,000 requests, recorded", 1000, "0", true, comparedTo("1,000 requests", 1.1)),
			timed("1,000 requests of 20 ms", 1000, "20ms", false, target{}),
			timed("1,000 requests of 20 ms, recorded", 1000, "20ms", true, comparedTo("1,000 requests of 20 ms", 1.1)),
			timed("10,000 requests, recorded", 10_000, "0", true, comparedTo("1,000 requests, recorded", 12)),
			memory("10,000 requests", 10_000, 1000),
			memory("a 50 MB body", 1, 50<<20),
		}
	})
}

// makeRequests gives the time that the page took, by its own clock. answer is a size and a delay.
func makeRequests(t *trial, count int, answer string, recording bool) float64 {
	if recording {
		t.do(record)
	}
	elapsed, batch := 0.0, min(count, 1000) // so that no call passes its deadline
	for range count / batch {
		got := t.do(evaluate, fmt.Sprintf(`load(%d, "/api/%s/").then((ms) => "took " + ms)`, batch, answer))
		took, err := strconv.ParseFloat(t.find(regexp.MustCompile(`took ([\d.]+)`), got.text), 64)
		t.check(err)
		elapsed += took
	}
	if recording {
		t.expectText(t.do(stopRecording).text, fmt.Sprintf(" %d requests", count))
	}
	return elapsed
}
