// Package property runs property tests so that each run tries the same values.
package property

import (
	"flag"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

var seed sync.Once

// Check is rapid.Check with a fixed seed, unless -rapid.seed or RAPID_SEED chooses another.
func Check(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	seed.Do(func() {
		if chosen := flag.Lookup("rapid.seed").Value; chosen.String() == "0" {
			_ = chosen.Set("1") // it is a number
		}
	})
	rapid.Check(t, holds)
}
