package traffic

import (
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"pgregory.net/rapid"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/property"
)

func TestCountIsTheNumberOfStoredRequests(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		r, now, serial := &Recorder{buffer: &buffer{}}, time.Now(), 0
		r.Clear()
		onOpen := func(do func(*exchange)) func(*rapid.T) {
			return func(t *rapid.T) {
				if open := r.openInOrder(); len(open) > 0 {
					do(open[rapid.IntRange(0, len(open)-1).Draw(t, "request")])
				}
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"begin": func(t *rapid.T) {
				serial, now = serial+1, now.Add(time.Second)
				x := &exchange{foreign: rapid.Bool().Draw(t, "foreign"), Request: &Request{
					URL: rapid.SampledFrom([]string{"/a", "/b"}).Draw(t, "url"), Started: now, chain: &chain{id: network.RequestID(strconv.Itoa(serial))},
					target: page.Target{Type: rapid.SampledFrom([]string{"page", "service_worker"}).Draw(t, "sender")},
				}}
				r.open[x.chain.id] = x
				r.buffer.twins.join(x)
			},
			"prove to be JSON":   onOpen(func(x *exchange) { x.foreign = false }),
			"go past the worker": onOpen(func(x *exchange) { r.buffer.twins.leave(x) }),
			"skip":               onOpen(r.skip),
			"end": onOpen(func(x *exchange) {
				x.foreign = false
				delete(r.open, x.chain.id)
				r.buffer.add(x)
			}),
			"clear": func(*rapid.T) { r.Clear() },
			"": func(t *rapid.T) {
				if count, stored := r.Count(), len(r.stored()); count != stored {
					t.Fatalf("Count is %d for %d requests", count, stored)
				}
			},
		})
	})
}
