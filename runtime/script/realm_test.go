package script

import "testing"

// A worker pays this between two bodies.
func BenchmarkNewRealm(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := newRealm(); err != nil {
			b.Fatal(err)
		}
	}
}
