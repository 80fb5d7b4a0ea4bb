package score

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

func TestOf(t *testing.T) {
	s := Of(&gp.Marginals{Mean: []float64{0, 0}, LatentVar: []float64{0, 0}, ObservedVar: []float64{1, 1}}, []float64{1.9, -2})
	assert.Equal(t, 0.5, s.Coverage)
	assert.InDelta(t, math.Sqrt(7.61/2), s.RMSE, 1e-14)
	assert.InDelta(t, -7.61/4-math.Log(2*math.Pi)/2, s.LogDensity, 1e-14)
}

func TestBestNaive(t *testing.T) {
	seen := gp.Series([]float64{6, 1, 2, 3, 4, 5}, []float64{9, 0, 4, 8, 1, 5})
	next := []float64{7, 8, 9, 10}
	assert.Equal(t, Naive{"repeating the last cycle", 1}, BestNaive(seen, gp.Series(next, []float64{2, 6, 10, 2}), kernels.Periodic(1, 2.99)))
	assert.Equal(t, Naive{"repeating the nearest value", 1}, BestNaive(seen, gp.Series(next, []float64{10, 10, 10, 10}), kernels.RBF()))
	assert.Equal(t, Naive{"the mean", 0.5}, BestNaive(seen, gp.Series(next, []float64{4, 5, 4, 5}), kernels.RBF()))
}

func TestCenterIsTheMedianWhereTheMeanIsAllTail(t *testing.T) {
	for variance, want := range map[float64]float64{1: math.Exp(0.5), 9: 1} {
		prior, err := gp.Model{Kernel: kernels.Constant(variance), Transform: gp.LogTransform}.Condition(t.Context(), gp.Data{})
		require.NoError(t, err)
		m, err := prior.Predict(t.Context(), gp.Points(0))
		require.NoError(t, err)
		center, _ := Center(m)
		assert.InDelta(t, want, center[0], 1e-12)
	}
}
