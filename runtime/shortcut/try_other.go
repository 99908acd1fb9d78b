//go:build !unix

package shortcut

// Try declines: here a socket needs package net, which is set up behind most libraries.
func Try() (code int, err error) { return Declined, nil }
