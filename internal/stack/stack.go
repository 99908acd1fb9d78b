// Package stack spares short-lived goroutines the cost of growing their stacks bit by bit.
package stack

// Grow gives a new goroutine the stack that a tool call needs in one step, while little is on it. Left to itself,
// the stack doubles several times from deep inside goja or a JSON encoder, which is a seventh of a small call's work.
func Grow() { useFrame(0) }

//go:noinline
func useFrame(index int) byte {
	var frame [20 << 10]byte
	return frame[index]
}
