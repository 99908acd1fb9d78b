package traffic

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

// A page's buffer holds this much. The oldest requests, or the oldest bodies, make room.
const (
	mostEntries     = 20_000
	mostHeaderBytes = 32 << 20 // addresses included
	mostBytes       = 64 << 20
	mostMessages    = 1000 // of one WebSocket
	mostHosts       = 10   // named among those left out
)

// buffer is the requests that have ended, and a count of all that was not kept.
type buffer struct {
	ended              []*exchange
	bytes, headerBytes int
	stripped           int // ended[:stripped] have given up their bodies
	twins              twins
	answers            workerAnswers

	assets                                         int
	foreignHosts                                   map[string]bool
	foreign, droppedEntries, droppedBodies, unsaid int
	blindSpots                                     []string
}

func (b *buffer) add(x *exchange) {
	b.headerBytes += x.headerBytes
	for len(b.ended) == mostEntries || len(b.ended) > 0 && b.headerBytes > mostHeaderBytes {
		b.headerBytes -= b.ended[0].headerBytes
		b.drop(b.ended[0])
		b.ended[0], b.ended = nil, b.ended[1:]
		b.stripped = max(0, b.stripped-1)
		b.droppedEntries++
	}
	b.ended = append(b.ended, x)
}

func (b *buffer) forget(x *exchange) {
	b.bytes -= x.bytes
	x.bytes, x.dropped = 0, true
}

// drop is for a request that leaves the buffer, or will never enter it.
func (b *buffer) drop(x *exchange) {
	b.forget(x)
	b.twins.leave(x)
}

func (b *buffer) remove(unwanted func(*exchange) bool) {
	b.ended, b.stripped = slices.DeleteFunc(b.ended, func(x *exchange) bool {
		if !unwanted(x) {
			return false
		}
		b.headerBytes -= x.headerBytes
		b.drop(x)
		return true
	}), 0
}

func (b *buffer) skip(x *exchange) {
	b.drop(x)
	if x.foreign {
		b.countForeign(x)
	} else {
		b.assets++
	}
}

func (b *buffer) countForeign(x *exchange) {
	if b.foreign++; b.foreignHosts == nil {
		b.foreignHosts = map[string]bool{}
	}
	if _, host := splitOrigin(x.url()); len(b.foreignHosts) < mostHosts {
		b.foreignHosts[host] = true
	}
}

// hopBefore returns the stored hop that redirected to request, which has only just ended.
func (b *buffer) hopBefore(request *Request) *exchange {
	if n := len(b.ended); n > 0 && b.ended[n-1].Request == request.RedirectedFrom {
		return b.ended[n-1]
	}
	return nil
}

// reserve makes room for size more bytes of x, and reports whether it could.
func (b *buffer) reserve(x *exchange, size int) bool {
	for ; b.bytes+size > mostBytes && b.stripped < len(b.ended); b.stripped++ {
		old := b.ended[b.stripped]
		if old.bytes > 0 {
			b.droppedBodies++
			old.request, old.response = withoutBody(old.request), withoutBody(old.response)
			old.messages, old.stream = nil, nil
		}
		b.forget(old)
	}
	if x.dropped || b.bytes+size > mostBytes {
		return false
	}
	b.bytes += size
	x.bytes += size
	return true
}

func (b *buffer) release(x *exchange, size int) {
	x.bytes, b.bytes = x.bytes-size, b.bytes-size
}

const noRoom = "dropped, because the page's buffer was full"

func withoutBody(side netlog.Side) netlog.Side {
	if side.Body == "" {
		return side
	}
	return netlog.Side{Chars: side.Chars, Note: noRoom}
}

func (b *buffer) noteBlindSpot(text string) {
	if len(b.blindSpots) < mostHosts && !slices.Contains(b.blindSpots, text) {
		b.blindSpots = append(b.blindSpots, text)
	}
}

// gaps says what is missing from the stored requests.
func (b *buffer) gaps(stored []*exchange) []string {
	gaps := slices.Concat(b.blindSpots, b.answers.gaps())
	add := func(count int, format string, args ...any) {
		if count > 0 {
			gaps = append(gaps, fmt.Sprintf(format, append([]any{count}, args...)...))
		}
	}
	add(b.droppedEntries, "%d of the oldest requests were dropped: a page keeps %d, or %d MB of their headers.", mostEntries, mostHeaderBytes>>20)
	add(b.droppedBodies, "%d requests lost their bodies: a page keeps %d MB.", mostBytes>>20)
	add(b.unsaid, "%d WebSocket messages were dropped: a socket keeps its first and its latest %d.", mostMessages/2)
	add(b.foreign, "%d requests to other sites were not JSON, and were counted but not stored: %s.",
		strings.Join(slices.Sorted(maps.Keys(b.foreignHosts)), ", "))
	var cut, partial, lost []string
	for _, x := range stored {
		for _, side := range [...]netlog.Side{x.request, x.responseSoFar()} {
			switch {
			case side.Truncated:
				cut = append(cut, x.ID)
			case side.Partial:
				partial = append(partial, x.ID)
			case side.Note != "" && side.Note != noRoom && side.Base64Chars == 0 && x.outline().Failed == "":
				lost = append(lost, x.ID)
			}
		}
	}
	add(len(cut), "%d bodies were too long and are cut or left out: %s.", some(cut))
	add(len(partial), "%d responses had not ended, and are partial: %s.", some(partial))
	add(len(lost), "%d bodies could not be read, and their notes say why: %s.", some(lost))
	return gaps
}

func some(ids []string) string {
	if len(ids) > mostHosts {
		return strings.Join(ids[:mostHosts], ", ") + " and more"
	}
	return strings.Join(ids, ", ")
}
