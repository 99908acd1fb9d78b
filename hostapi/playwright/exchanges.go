package playwright

import "github.com/sitehand/sitehand/hostapi/traffic"

// maxEndedRequests bounds what a script that runs for an hour on a busy page keeps in the hub.
const maxEndedRequests = 20_000

// exchange is a request that the script may ask about. Request is nil once it has been let go.
type exchange struct {
	*traffic.Request
	ended bool
}

// exchanges are a page's requests since the script began to watch.
type exchanges struct {
	byID map[string]*exchange
	// ended has the ids of those that have ended and are still kept, oldest first.
	ended []string
}

func (e *exchanges) note(request *traffic.Request, ended bool) {
	e.byID[request.ID] = &exchange{request, ended}
	if ended {
		e.ended = append(e.ended, request.ID)
	}
	if len(e.ended) > maxEndedRequests {
		e.byID[e.ended[0]], e.ended = &exchange{ended: true}, e.ended[1:]
	}
}
