// Package notify tells goroutines that something happened, without ever blocking the teller.
package notify

import (
	"slices"
	"sync"
)

// List is a set of listeners, called in the order they were added. The zero value is empty.
type List[T any] struct {
	mu        sync.Mutex
	listeners []*func(T)
}

// Add registers a listener until stop is called.
func (l *List[T]) Add(listener func(T)) (stop func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.listeners = append(slices.Clip(l.listeners), &listener)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.listeners = slices.DeleteFunc(slices.Clone(l.listeners), func(other *func(T)) bool { return other == &listener })
	}
}

// Emit calls the listeners on this goroutine. They may add and stop listeners.
func (l *List[T]) Emit(value T) {
	l.mu.Lock()
	listeners := l.listeners
	l.mu.Unlock()
	for _, listener := range listeners {
		(*listener)(value)
	}
}

// Signal wakes everyone who waits for a change. The zero value is ready.
type Signal struct {
	mu   sync.Mutex
	next chan struct{}
}

// Next returns a channel that closes at the next Wake. Take it before testing the condition.
func (s *Signal) Next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next == nil {
		s.next = make(chan struct{})
	}
	return s.next
}

// Wake releases the current waiters.
func (s *Signal) Wake() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next != nil {
		close(s.next)
		s.next = nil
	}
}
