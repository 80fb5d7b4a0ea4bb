// Package fittest holds what the tests of the fitting packages share.
package fittest

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/complete"
	"example.com/covary/internal/fitting/hyper"
)

// Space returns the parameters of a kernel against 40 rows of a wave.
func Space(t *testing.T, kernel string) *hyper.Space {
	x, y := floats.Span(make([]float64, 40), 0, 39), make([]float64, 40)
	for i := range x {
		y[i] = math.Sin(x[i]/4) + 0.1*math.Sin(1000*x[i])
	}
	d := gp.Series(x, y)
	m, err := complete.Model(kernel, gp.Model{Trend: gp.ConstantTrend()}, d)
	require.NoError(t, err)
	space, err := hyper.Of(t.Context(), m, d, nil)
	require.NoError(t, err)
	return space
}
