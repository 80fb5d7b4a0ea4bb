package gp_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

func TestProfileIsTheGradientAtTheBestOverallVariance(t *testing.T) {
	x, y := make([]float64, 30), make([]float64, 30)
	for i := range x {
		x[i], y[i] = float64(i), 5*math.Sin(float64(i)/3)+math.Sin(1000*float64(i*i))
	}
	for _, solver := range []gp.Solver{gp.Dense{}, gp.StateSpace{}, gp.Inducing{Count: 12}} {
		m := gp.Model{Kernel: kernels.Scale(1, kernels.Matern32(4)), Noise: gp.NoiseVariance(0.1), Trend: gp.LinearTrend(), Solver: solver}
		e, err := m.Evaluator(t.Context(), gp.Series(x, y))
		require.NoError(t, err)
		for _, high := range []float64{2, 1e6} {
			got, gradient, c, err := e.Profile(t.Context(), []float64{1, 4, 0.1}, 1e-6, high)
			require.NoError(t, err)
			want, scaled, err := e.Gradient(t.Context(), []float64{c, 4, 0.1 * c})
			require.NoError(t, err)
			assert.InDelta(t, want.Log, got.Log, 1e-9, solver)
			assert.InEpsilonSlice(t, []float64{scaled[0] * c, scaled[1], scaled[2] * c}, gradient, 1e-8, solver)
			if high == 2 {
				assert.Equal(t, high, c)
			} else {
				assert.InDelta(t, 28, want.ChiSquare, 1e-9, solver)
			}
		}
		_, _, _, err = e.Profile(t.Context(), []float64{1, 4, 0.1}, 0, 1)
		assert.ErrorIs(t, err, gp.ErrModel)
	}
}
