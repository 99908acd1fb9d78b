package hub

import "time"

// pairingTime is how long the hub stays after `sitehand extension`, for the user to load the extension, pair it and try it.
const pairingTime = 10 * time.Minute

func init() {
	addService(func(h *Hub) (stop func()) {
		return h.host.ServeExtension(func(offered time.Time) { h.stayFor(min(pairingTime-time.Since(offered), pairingTime)) })
	})
}

// stayFor counts the user as a client for a while.
func (h *Hub) stayFor(duration time.Duration) {
	count := func(change int) {
		h.mu.Lock()
		h.connected += change
		h.mu.Unlock()
		h.noteChange()
	}
	if duration > 0 {
		count(1)
		time.AfterFunc(duration, func() { count(-1) })
	}
}
