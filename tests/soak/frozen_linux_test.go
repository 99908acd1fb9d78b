//go:build soak

package soak

import (
	"syscall"
	"testing"
)

// A launched browser gets half a minute to answer, which is too long for the short form.
func TestAFrozenBrowserIsReplaced(t *testing.T) {
	s := newScene(t)
	hub := hubOf(t, s.home).PID
	frozen := below(t, hub, isBrowser)
	s.expect(s.strike(func() { s.signal(syscall.SIGSTOP, frozen) }).Wait(), true, "has not answered")
	s.reopen("started or reached again")
	s.awaitEnd(hub, frozen)
	s.expectWholeBundles()
}
