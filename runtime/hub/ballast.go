package hub

import "runtime"

// holdBallast keeps the collector from running every twenty calls, as it would on the hub's small heap.
// The ballast is never touched, so it takes no memory, and unlike a higher GOGC it does not multiply a large heap.
func holdBallast() (release func()) {
	ballast := make([]byte, 8<<20)
	return func() { runtime.KeepAlive(ballast) }
}
