package reference

import (
	"flag"
	"testing"

	_ "pgregory.net/rapid" // defines the flag
)

// RunSeeded runs a package's tests with the same property cases every time.
// The flag -rapid.seed=0 draws fresh ones.
func RunSeeded(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}
