package hub

import (
	"sync"
	"time"

	"github.com/sitehand/sitehand/hostapi"
	"github.com/sitehand/sitehand/hostapi/settings"
)

// shellSessionLife is how long a command's session waits for the next command.
const shellSessionLife = 30 * time.Minute

// shellSessions are the sessions of commands, which outlive their connections. The zero value is empty.
type shellSessions struct {
	mu     sync.Mutex
	byName map[string]*shellSession
}

type shellSession struct {
	*hostapi.Session
	calls    int
	lastUsed time.Time
	expiry   *time.Timer
}

// use returns the named session under the caller's settings. It does not expire before done is called.
func (s *shellSessions) use(host *hostapi.Host, name string, settings settings.Settings) (_ *hostapi.Session, done func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	session := s.byName[name]
	if session == nil {
		session = &shellSession{Session: host.NewSession(name, settings)}
		session.expiry = time.AfterFunc(shellSessionLife, func() { s.expire(name, session) })
		if s.byName == nil {
			s.byName = map[string]*shellSession{}
		}
		s.byName[name] = session
	}
	session.Configure(settings)
	session.calls++
	return session.Session, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		session.calls--
		session.lastUsed = time.Now()
		session.expiry.Reset(shellSessionLife)
	}
}

func (s *shellSessions) expire(name string, session *shellSession) {
	s.mu.Lock()
	// A call may have come between the timer and the lock.
	unused := s.byName[name] == session && session.calls == 0 && time.Since(session.lastUsed) >= shellSessionLife
	if unused {
		delete(s.byName, name)
	}
	s.mu.Unlock()
	if unused {
		session.Close()
	}
}
