package periodogram

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFindsAPeriodUnderATrendAtUnevenTimes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	x, y, noise := make([]float64, 300), make([]float64, 300), make([]float64, 300)
	for i := range x {
		u := 100 * rng.Float64()
		noise[i] = rng.NormFloat64()
		x[i], y[i] = 1e9+u, u*u+math.Sin(2*math.Pi*u/3.7)+0.5*noise[i]
	}
	peaks := Peaks(x, y, 0.3, 3)
	require.Len(t, peaks, 3)
	assert.True(t, peaks[0].Clear)
	assert.InEpsilon(t, 3.7, peaks[0].Period, 0.003)
	assert.False(t, Peaks(x, noise, 0.3, 1)[0].Clear)
	assert.Empty(t, Peaks(x, make([]float64, 300), 0.3, 1))
	assert.Empty(t, Peaks(make([]float64, 300), y, 0.3, 1))
}
