package traffic

import (
	"sync"

	"github.com/sitehand/sitehand/drivers/cdp"
)

// subscriptions undoes several things together. What is added after stop is undone at once.
type subscriptions struct {
	uncached sync.Once

	mu      sync.Mutex
	stops   map[*[]func()]bool
	stopped bool
}

// add returns a function that undoes these early.
func (s *subscriptions) add(stops ...func()) (stop func()) {
	key := &stops
	stop = func() {
		s.mu.Lock()
		pending := s.stops[key]
		delete(s.stops, key)
		s.mu.Unlock()
		for i := 0; pending && i < len(stops); i++ {
			stops[i]()
		}
	}
	s.mu.Lock()
	if s.stops == nil {
		s.stops = map[*[]func()]bool{}
	}
	s.stops[key] = true
	stopped := s.stopped
	s.mu.Unlock()
	if stopped {
		stop()
	}
	return stop
}

// addFor also undoes them when the session ends, so that a page whose frames come and go does not pile them up.
func (s *subscriptions) addFor(session *cdp.Session, stops ...func()) {
	registered := make(chan func() bool, 1)
	stop := s.add(append(stops, func() {
		select {
		case cancel := <-registered:
			cancel()
		default:
		}
	})...)
	registered <- session.AfterEnd(stop)
}

func (s *subscriptions) stop() {
	s.mu.Lock()
	all := s.stops
	s.stops, s.stopped = nil, true
	s.mu.Unlock()
	for stops := range all {
		for _, stop := range *stops {
			stop()
		}
	}
}
