package gp_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

func TestStateSpaceTakesSeasonal(t *testing.T) {
	k, err := kernels.Parse("2*matern12(length=30)*seasonal(5, 1.3, 7) + 0.5*seasonal(2, 3, 2.5) + matern32(length=9)")
	require.NoError(t, err)
	x, y := make([]float64, 60), make([]float64, 60)
	for i := range x {
		x[i], y[i] = 0.7*float64(i)+math.Sin(float64(i))/4, math.Cos(float64(i*i))
	}
	results := func(s gp.Solver) []float64 {
		p, err := gp.Model{Kernel: k, Noise: gp.NoiseVariance(0.1), Solver: s}.Condition(t.Context(), gp.Series(x, y))
		require.NoError(t, err)
		gradient, err := p.Gradient(t.Context())
		require.NoError(t, err)
		return append(gradient, p.Evidence().Log)
	}
	assert.InEpsilonSlice(t, results(gp.Dense{}), results(gp.StateSpace{}), 1e-9)
}
