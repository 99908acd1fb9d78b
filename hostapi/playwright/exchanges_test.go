package playwright

import (
	"strconv"
	"testing"

	"github.com/sitehand/sitehand/hostapi/traffic"
)

func TestOnlyTheOldestEndedRequestIsLetGo(t *testing.T) {
	kept := exchanges{byID: map[string]*exchange{}}
	kept.note(&traffic.Request{ID: "stream"}, false)
	for i := range maxEndedRequests + 1 {
		request := &traffic.Request{ID: strconv.Itoa(i)}
		kept.note(request, false)
		kept.note(request, true)
	}
	for id, want := range map[string]bool{"stream": true, "0": false, "1": true, strconv.Itoa(maxEndedRequests): true} {
		if got := kept.byID[id].Request != nil; got != want {
			t.Errorf("request %s is kept: %t", id, got)
		}
	}
}
