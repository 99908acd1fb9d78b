package hub

import "runtime"

// growStack gives a new goroutine the stack that a tool call needs in one step, while little is on it.
// Left to itself, the stack doubles several times from deep inside goja, which is a seventh of a small call's work.
//
//go:noinline
func growStack(index int) byte {
	var frame [20 << 10]byte
	return frame[index]
}

// holdBallast keeps the collector from running every twenty calls, as it would on the hub's small heap.
// The ballast is never touched, so it takes no memory, and unlike a higher GOGC it does not multiply a large heap.
func holdBallast() (release func()) {
	ballast := make([]byte, 8<<20)
	return func() { runtime.KeepAlive(ballast) }
}
