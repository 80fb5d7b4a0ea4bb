package statespace

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/kernels"
)

func TestPeriodicSeriesSumsToTheKernel(t *testing.T) {
	for _, length := range []float64{0.07, 0.1, 0.5, 1, 30, 1e9, 1e200} {
		lines, err := periodicLines(length)
		require.NoError(t, err)
		for _, x := range []float64{0, 0.01, 0.2, 0.5} {
			var sum float64
			for _, l := range lines {
				sum += l.value * math.Cos(2*math.Pi*float64(l.harmonic)*x)
			}
			assert.InDelta(t, kernels.Periodic(length, 1).Eval([]float64{0}, []float64{x}), sum, 1e-14, "length %v at %v", length, x)
		}
	}
}

func TestPeriodicStatesAreAsDocumented(t *testing.T) {
	for length, states := range map[float64]int{1: 29, 0.5: 43, 0.1: 167} {
		lines, err := periodicLines(length)
		require.NoError(t, err)
		assert.Equal(t, states, len(lines), "length %v", length)
	}
}
