package changepoint_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/covary/internal/fitting/changepoint"
)

// scan draws f at 0, 1, …, 399, in a shuffled order.
func scan(f func(x, noise float64) float64) changepoint.Proposals {
	rng := rand.New(rand.NewPCG(1, 2))
	var x, y []float64
	for _, i := range rng.Perm(400) {
		x, y = append(x, float64(i)), append(y, f(float64(i), rng.NormFloat64()))
	}
	return changepoint.Scan(x, y)
}

func step(x, at float64) float64 { return min(1, max(0, x-at+1)) }

func TestScanFindsChanges(t *testing.T) {
	drifting := scan(func(x, noise float64) float64 { return x/10 + 10*math.Sin(x/50) - 3*step(x, 70) + 0.2*noise })
	assert.Equal(t, 69.5, drifting.Shifts[0])
	twice := scan(func(x, noise float64) float64 { return 9*step(x, 100) - 5*step(x, 330) + noise })
	assert.Subset(t, twice.Shifts[:3], []float64{99.5, 329.5})
	rougher := scan(func(x, noise float64) float64 { return (1 + 5*step(x, 250)) * noise })
	assert.InDelta(t, 250, rougher.Roughness[0], 3)
}

func TestScanOfNothing(t *testing.T) {
	assert.Empty(t, scan(func(_, _ float64) float64 { return 1 }))
	assert.Empty(t, changepoint.Scan(make([]float64, 9), []float64{1, 2, 3, 4, 5, 6, 7, 8, 9}))
	assert.Empty(t, changepoint.Scan(nil, nil))
}
