//go:build soak

package soak

import (
	"syscall"
	"testing"
)

// A hub gets a minute to answer, which is too long for the short form.
func TestACallToAFrozenHubEnds(t *testing.T) {
	s := newScene(t)
	hub := hubOf(t, s.home).PID
	signal := func(signal syscall.Signal) {
		if err := syscall.Kill(hub, signal); err != nil {
			t.Fatal(err)
		}
	}
	result := s.strike(func() { signal(syscall.SIGSTOP) }).Wait()
	signal(syscall.SIGCONT)
	s.expect(result, true, "hub does not answer")
	s.reopen("Any earlier pageIds no longer work")
}
