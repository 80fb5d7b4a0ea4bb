package gp_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/gp"
)

// censoredWaves hides the values under 2.7 and over 3.8, which are more than half.
func censoredWaves(n int) gp.Data {
	d := waves(n, 1, 3)
	d.Censored = make([]gp.Censoring, n)
	for i, y := range d.Y {
		if y < 2.7 {
			d.Y[i], d.Censored[i] = 2.7, gp.Below
		} else if y > 3.8 {
			d.Y[i], d.Censored[i] = 3.8, gp.Above
		}
	}
	return d
}

func tobit(t *testing.T, scale gp.Transform) gp.Model {
	return gp.Model{Kernel: parse(t, "0.6*matern52(1.2)"), Noise: gp.NoiseVariance(0.01), Trend: gp.ConstantTrend(), Likelihood: gp.Tobit(), Transform: scale}
}

// With one censored row, expectation propagation is exact.
func TestOneCensoredRowAddsItsProbability(t *testing.T) {
	for _, side := range []gp.Censoring{gp.Below, gp.Above} {
		m := tobit(t, gp.LogTransform)
		m.Likelihood, m.Trend = nil, nil
		before := condition(t, m, waves(8, 1, 1))
		at := must(before.Predict(t.Context(), gp.Points(3.5)))
		after := must(before.Update(t.Context(), gp.Data{X: gp.Points(3.5), Y: []float64{2}, Censored: []gp.Censoring{side}}))
		assert.InDelta(t, at.LogLikelihood(0, 2, side), after.Evidence().Log-before.Evidence().Log, 1e-9)
		assert.InDelta(t, at.ObservedVar[0], must(after.LeaveOneOut(t.Context())).ObservedVar[8], 1e-9)
	}
}

func TestCensoredRowsHaveTheirGradientAndAreSaved(t *testing.T) {
	d := censoredWaves(40)
	for _, solver := range []gp.Solver{gp.Dense{}, gp.StateSpace{}, gp.Inducing{Points: gp.Points(0.2, 0.8, 1.5, 2.1, 2.8)}} {
		m := tobit(t, gp.BoxCox(0.5, 0))
		m.Solver = solver
		checkGradient(t, m, d)
		loaded := must(gp.Load(t.Context(), strings.NewReader(saved(t, condition(t, m, rows(d, 0, 35)))), nil))
		samePredictions(t, condition(t, m, d), must(gp.Update(t.Context(), loaded, rows(d, 35, 40))), gp.Points(1, 2.4), 1e-6)
	}
}

func TestCensoredRowsRevealWhatLiesBeyondTheLimit(t *testing.T) {
	d := censoredWaves(300)
	for _, solver := range []gp.Solver{gp.Dense{}, gp.Neighbors{}} {
		m := tobit(t, gp.NoTransform)
		m.Solver = solver
		at := must(condition(t, m, d).Predict(t.Context(), gp.Points(0.75*math.Pi)))
		low, high := at.LatentInterval(0, 0.95)
		assert.True(t, low < 2 && 2 < high && high < 2.7, "%v to %v", low, high)
	}
	_, err := gp.Model{Kernel: parse(t, "rbf"), Noise: gp.NoiseVariance(1)}.Condition(t.Context(), d)
	require.ErrorContains(t, err, "tobit")
	for i := range d.Censored {
		d.Censored[i] = gp.Below
	}
	_, err = tobit(t, gp.NoTransform).Condition(t.Context(), d)
	require.ErrorContains(t, err, "every value of y is censored")
}
