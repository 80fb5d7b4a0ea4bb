package equivalence_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/covary/equivalence"
	"example.com/covary/gp"
	"example.com/covary/kernels/basis"
	"example.com/covary/optimize"
)

func TestFixedPointIsStationaryInFunctionSpace(t *testing.T) {
	tried, finite := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		tried++
		p := drawProblem(t, limits{isotropic: true, sharedNoise: true, minRows: 20})
		floats.Add(p.data.Y, entries(product(design(p.Basis, p.data.X), p.uniform(p.m, 1, 4))))
		e := must(p.Reestimate(t.Context(), p.data, nil))
		require.GreaterOrEqual(t, e.Posterior.Evidence().Log, p.condition(t).Evidence().Log-1e-9)
		if e.AlphaDiverged || e.BetaDiverged {
			require.Contains(t, e.Warnings[0].Message, "diverges")
			return
		}
		finite++
		gradient := must(must(e.Regression.Model().Condition(t.Context(), p.data)).Gradient(t.Context()))
		requireNear(t, []float64{0, 0}, []float64{gradient[0] / e.Alpha, gradient[1] / e.Beta}, 1e-6)
	})
	assert.Greater(t, finite, tried/2)
}

func TestFixedValuesStay(t *testing.T) {
	r, d := nineGaussians(), sinusoid(30, 0.3)
	slopes := func(e *equivalence.Result) []float64 {
		return must(must(e.Regression.Model().Condition(t.Context(), d)).Gradient(t.Context()))
	}
	e := must(r.Reestimate(t.Context(), d, &equivalence.Settings{FixAlpha: true}))
	assert.Equal(t, 2.0, e.Alpha)
	assert.InDelta(t, 0, slopes(e)[1], 1e-8)

	r.Noise, d.NoiseVar = gp.FixedNoise(0.04), slices.Repeat([]float64{0.01, 0.1}, 15)
	e = must(r.Reestimate(t.Context(), d, nil))
	assert.Equal(t, 25.0, e.Beta)
	assert.InDelta(t, 0, slopes(e)[0], 1e-8)
}

func TestEstimatesFollowTheUnitsOfY(t *testing.T) {
	r, d := nineGaussians(), sinusoid(30, 0.3)
	want := must(r.Reestimate(t.Context(), d, nil))
	for _, unit := range []float64{1e-12, 1e12} {
		got := must(r.Reestimate(t.Context(), gp.Data{X: d.X, Y: floats.ScaleTo(make([]float64, 30), unit, d.Y)}, nil))
		assert.InEpsilon(t, want.Alpha, got.Alpha*unit*unit, 1e-9)
		assert.InEpsilon(t, want.Beta, got.Beta*unit*unit, 1e-9)
	}
}

func TestDivergenceIsReported(t *testing.T) {
	line, x := nineGaussians(), grid(8, 0, 1)
	line.Basis = basis.Polynomial(1)
	for name, c := range map[string]struct {
		y           []float64
		alpha, beta bool
	}{
		"no signal": {[]float64{1, -1, -1, 1, 1, -1, -1, 1}, true, false},
		"no noise":  {mat.Col(nil, 0, x), false, true},
		"neither":   {make([]float64, 8), true, true},
	} {
		d := gp.Data{X: x, Y: c.y}
		e := must(line.Reestimate(t.Context(), d, nil))
		assert.Equal(t, []bool{c.alpha, c.beta}, []bool{e.AlphaDiverged, e.BetaDiverged}, name)
		assert.Contains(t, e.Warnings[0].Message, "diverges", name)
		assert.False(t, math.IsInf(e.Alpha+e.Beta, 0), name)
		assert.True(t, must(equivalence.Verify(t.Context(), e.Regression, d, nil)).Passed, name)
	}
}

// A cubic needs large weights to follow a sinusoid, so a small sample is explained
// either by those or by noise alone.
func TestSeveralStartsFindTheHigherMaximum(t *testing.T) {
	r := equivalence.Regression{Basis: basis.Polynomial(3), Prior: equivalence.Prior{Alpha: 0.005}, Noise: gp.NoiseVariance(0.09)}
	d := sinusoid(10, 0)
	floats.Add(d.Y, slices.Repeat([]float64{0.2, -0.2}, 5))
	nearest, best := must(r.Reestimate(t.Context(), d, &equivalence.Settings{Starts: 1})), must(r.Reestimate(t.Context(), d, nil))
	assert.Empty(t, nearest.Warnings)
	assert.Greater(t, best.Posterior.Evidence().Log, nearest.Posterior.Evidence().Log+0.1)
	assert.Contains(t, best.Warnings[len(best.Warnings)-1].Message, "lower local maximum")
}

// Powers of a calendar year differ in size by ten orders of magnitude.
func TestFixedPointOfABadlyScaledBasis(t *testing.T) {
	r, d := nineGaussians(), sinusoid(60, 0.1)
	r.Basis, d.X = basis.Polynomial(3), grid(60, 1960, 2020)
	for i := range d.Y {
		d.Y[i] += float64(300 + i*i/40)
	}
	e := must(r.Reestimate(t.Context(), d, nil))
	w, gamma := e.Posterior.WeightMean(), e.Posterior.EffectiveParameters()
	residual := floats.Distance(d.Y, must(e.Posterior.Predict(t.Context(), d.X)).Mean, 2)
	assert.InEpsilon(t, gamma/floats.Dot(w, w), e.Alpha, 1e-6)
	assert.InEpsilon(t, (60-gamma)/(residual*residual), e.Beta, 1e-6)
}

func TestFitFindsTheSameMaximumThroughTheKernel(t *testing.T) {
	r, d := nineGaussians(), sinusoid(30, 0.3)
	for _, r.Prior.Flat = range [][]int{nil, {0}} {
		want, got := must(r.Reestimate(t.Context(), d, nil)), must(optimize.Fit(t.Context(), r.Model(), d, nil)).Posterior
		params := got.Model().Params()
		require.Len(t, params, 2)
		assert.InEpsilon(t, 1/want.Alpha, params[0].Value, 1e-3)
		assert.InEpsilon(t, 1/want.Beta, params[1].Value, 1e-3)
		assert.InDelta(t, want.Posterior.Evidence().Log, got.Evidence().Log, 1e-6)
	}
}
