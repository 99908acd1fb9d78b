package hostapi

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/hostapi/settings"
	"github.com/sitehand/sitehand/hostapi/workspace"
	"github.com/sitehand/sitehand/internal/states"
)

// cleanupTimeout bounds the work that no call is waiting for.
const cleanupTimeout = 10 * time.Second

// Session owns pages, a current page and the secrets seen on them.
type Session struct {
	ID   string
	Host *Host
	// Lends marks a session that only holds tabs, for the user, until another claims them. Set it before use.
	Lends bool
	// tag starts the session's page ids.
	tag      string
	settings atomic.Pointer[settings.Settings]
	redactor *redact.Redactor
	states   states.Set
	close    func()
	// ended closes under the host's lock.
	ended chan struct{}
	// calls counts those under way.
	calls atomic.Int32

	// The rest is guarded by the host's lock.
	current *ownedPage
	// arriving counts the pages that are being opened or claimed, and have their place under the limit.
	arriving int
	links    map[string]*browserLink
	// sites are those in the user's own browser that the session has been given.
	sites map[string]bool
	// lost says why the latest pages went, by id, and under "" why the last current one did.
	lost    map[string]error
	notices notices
}

// NewSession starts a session. It has no browser until a call needs one.
func (h *Host) NewSession(id string, chosen settings.Settings) *Session {
	digest := sha256.Sum256([]byte(id))
	s := &Session{
		ID: id, Host: h, tag: hex.EncodeToString(digest[:3]), redactor: redact.New(), ended: make(chan struct{}),
		links: map[string]*browserLink{}, sites: map[string]bool{}, lost: map[string]error{},
	}
	s.close = sync.OnceFunc(func() {
		h.mu.Lock()
		close(s.ended)
		h.mu.Unlock()
		s.disconnect(func(*browserLink) bool { return true }, true)
		h.mu.Lock()
		delete(h.sessions, s)
		h.mu.Unlock()
	})
	s.Configure(chosen)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.sessions[s] = true
	return s
}

// Configure replaces the settings. Open pages stay in their browsers.
func (s *Session) Configure(chosen settings.Settings) { s.settings.Store(&chosen) }

// Settings are the client's present choices.
func (s *Session) Settings() settings.Settings { return *s.settings.Load() }

// Redactor knows the secrets that the session has seen, and the password being typed into one of its pages.
func (s *Session) Redactor() *redact.Redactor {
	s.learnTyping()
	return s.redactor
}

func (s *Session) learnTyping() { s.typing().Teach(s.redactor) }

// Workspace is where the session reads and writes.
func (s *Session) Workspace() workspace.Workspace {
	chosen := s.settings.Load()
	return workspace.Workspace{Root: chosen.Workspace, CaptureDir: chosen.CaptureDir, Home: s.Host.Home}
}

// Close closes the pages that the session opened, lets go of the others, and ends a browser that nobody else uses.
func (s *Session) Close() { s.close() }

// SessionState returns a feature's own state for the session, which create makes on first need.
func SessionState[T any](s *Session, create func() *T) *T { return states.Get(&s.states, create) }

// withTimeout bounds ctx by one of the timeout settings.
func withTimeout(ctx context.Context, milliseconds int) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, time.Duration(milliseconds)*time.Millisecond)
}
