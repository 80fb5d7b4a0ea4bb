package optimize_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/gp"
	"example.com/covary/optimize"
)

// along returns rows at even steps from 0 to 1.
func along(rows int, y func(x float64, r *rand.Rand) float64) gp.Data {
	r, x := rand.New(rand.NewPCG(7, 7)), floats.Span(make([]float64, rows), 0, 1)
	d := gp.Series(x, x)
	for i := range x {
		d.Y[i] = y(x[i], r)
	}
	return d
}

func fitUnder(t *testing.T, base gp.Model, d gp.Data) (*optimize.Result, error) {
	base.Trend = gp.ConstantTrend()
	m, err := optimize.CompleteWith("matern52", base, d)
	if err != nil {
		return nil, err
	}
	return optimize.Fit(t.Context(), m, d, &optimize.Settings{Starts: 2})
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func TestHardLabelsAndCountsGetSoundAnswers(t *testing.T) {
	for name, c := range map[string]struct {
		likelihood gp.Likelihood
		data       gp.Data
		low, high  [2]float64 // of the means at 0.2 and 0.8
	}{
		"separable": {gp.Bernoulli(), along(60, func(x float64, _ *rand.Rand) float64 { return oneIf(x > 0.5) }), [2]float64{0, 0.95}, [2]float64{0.05, 1}},
		"separable classes": {
			gp.Classes(0), along(45, func(x float64, _ *rand.Rand) float64 { return math.Floor(2.99 * x) }), [2]float64{0, 2}, [2]float64{0, 2},
		},
		"one in a thousand": {
			gp.Bernoulli(), along(1001, func(x float64, _ *rand.Rand) float64 { return oneIf(x == 0.5) }), [2]float64{0, 0}, [2]float64{0.005, 0.005},
		},
		"one count among zeros": {
			gp.Poisson(), along(101, func(x float64, _ *rand.Rand) float64 { return oneIf(x == 0.5) }), [2]float64{0, 0}, [2]float64{0.5, 0.5},
		},
		"millions": {gp.Poisson(), along(80, func(x float64, r *rand.Rand) float64 {
			return distuv.Poisson{Lambda: 5e6 * (1 + x), Src: r}.Rand()
		}), [2]float64{5.99e6, 8.99e6}, [2]float64{6.01e6, 9.01e6}},
		"millions that scatter": {gp.NegativeBinomial(5), along(80, func(x float64, r *rand.Rand) float64 {
			return math.Round(5e6 * (1 + x) * distuv.Gamma{Alpha: 100, Beta: 100, Src: r}.Rand())
		}), [2]float64{5.6e6, 8.4e6}, [2]float64{6.4e6, 9.6e6}},
	} {
		fit, err := fitUnder(t, gp.Model{Likelihood: c.likelihood}, c.data)
		require.NoError(t, err, name)
		at, err := fit.Posterior.Predict(t.Context(), gp.Points(0.2, 0.8))
		require.NoError(t, err, name)
		t.Log(name, fit.Params, fit.Warnings, at.Mean)
		for i, mean := range at.Mean {
			assert.True(t, mean >= c.low[i] && mean <= c.high[i], "%s: %v", name, at.Mean)
		}
		heldOut, err := fit.Posterior.LeaveOneOut(t.Context())
		require.NoError(t, err, name)
		score, err := optimize.ScorePredictions(heldOut, c.data.Y)
		require.NoError(t, err, name)
		assert.Greater(t, score.Coverage, 0.88, name)
		assert.False(t, math.IsNaN(score.LogDensity), name)
	}
}

func TestImpossibleLabelsAndCountsAreRefused(t *testing.T) {
	x := []float64{1, 2, 3, 4}
	unexposed := gp.Series(x, []float64{1, 2, 0, 1})
	unexposed.Exposure = []float64{1, 0, 0, 1}
	for _, c := range []struct {
		likelihood gp.Likelihood
		data       gp.Data
		want       string
	}{
		{gp.Bernoulli(), gp.Series(x, []float64{1, 1, 1, 1}), "the same label"},
		{gp.Bernoulli(), gp.Series(x, []float64{0, 1, 2, 1}), "y is 2 in row 2"},
		{gp.Classes(3), gp.Series(x, []float64{0, 2, 2, 0}), "no row has class 1"},
		{gp.Poisson(), gp.Series(x, []float64{0, 0, 0, 0}), "every count is 0"},
		{gp.Poisson(), gp.Series(x, []float64{0, -1, 0, 3}), "y is -1 in row 1"},
		{gp.NegativeBinomial(2), gp.Series(x, []float64{0, 1, 0, 2.5}), "y is 2.5 in row 3"},
		{gp.Poisson(), unexposed, "the exposure is 0 in row 1"},
		{nil, unexposed, "use the poisson or negbin likelihood"},
	} {
		_, err := fitUnder(t, gp.Model{Likelihood: c.likelihood}, c.data)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestARowWithoutExposureChangesNothing(t *testing.T) {
	d := gp.Series([]float64{1, 2, 3, 2.5}, []float64{4, 9, 2, 0})
	d.Exposure = []float64{1, 2, 1, 0}
	m, err := optimize.CompleteWith("1*rbf(length=1)", gp.Model{Trend: gp.ConstantTrend(), Likelihood: gp.Poisson()}, d)
	require.NoError(t, err)
	fewer, err := d.Rows([]int{0, 1, 2})
	require.NoError(t, err)
	with, err := m.Condition(t.Context(), d)
	require.NoError(t, err)
	without, err := m.Condition(t.Context(), fewer)
	require.NoError(t, err)
	assert.InDelta(t, without.Evidence().Log, with.Evidence().Log, 1e-6)
}

func TestALoopThatCannotSettleSaysSo(t *testing.T) {
	d := along(20, func(x float64, _ *rand.Rand) float64 { return oneIf(x > 0.5) })
	m, err := optimize.CompleteWith("1*rbf(length=1)", gp.Model{Trend: gp.LinearTrend(), Likelihood: gp.Bernoulli()}, d)
	require.NoError(t, err)
	_, err = m.Condition(t.Context(), d) // a flat prior on the slope lets it run to infinity
	assert.ErrorContains(t, err, "did not settle")
}

func TestStudentSetsTyposAside(t *testing.T) {
	d := along(80, func(x float64, r *rand.Rand) float64 { return math.Sin(6*x) + 0.1*r.NormFloat64() })
	d.Y[10], d.Y[41], d.Y[42] = 1e5, 3, 2.5
	residualWarnings := func(fit *optimize.Result) []optimize.Warning {
		heldOut, err := fit.Posterior.LeaveOneOut(t.Context())
		require.NoError(t, err)
		warnings, err := optimize.DiagnoseResiduals(fit.Posterior, heldOut)
		require.NoError(t, err)
		require.Len(t, warnings, 1)
		return warnings
	}
	gaussian, err := fitUnder(t, gp.Model{}, d)
	require.NoError(t, err)
	assert.Regexp(t, `^row 10 is .*Likelihood: "student"`, residualWarnings(gaussian)[0].Message)

	robust, err := fitUnder(t, gp.Model{Likelihood: gp.StudentT(4)}, d)
	require.NoError(t, err)
	assert.Equal(t, []int{10, 41, 42}, residualWarnings(robust)[0].Rows()[:3])
	mean, err := robust.Posterior.Mean(t.Context(), gp.Points(0.125, 0.52))
	require.NoError(t, err)
	assert.InDeltaSlice(t, []float64{math.Sin(0.75), math.Sin(3.12)}, mean, 0.1)
}

func TestVaryingNoiseFollowsTheNoiseAndEvenNoiseStaysEven(t *testing.T) {
	for _, growth := range []float64{1, 10} {
		d := along(200, func(x float64, r *rand.Rand) float64 { return math.Sin(6*x) + 0.1*math.Pow(growth, x)*r.NormFloat64() })
		fit, err := fitUnder(t, gp.Model{Noise: gp.VaryingNoise(0)}, d)
		require.NoError(t, err)
		assert.Empty(t, fit.Warnings)
		at, err := fit.Posterior.Predict(t.Context(), gp.Points(0.1, 0.5, 0.9))
		require.NoError(t, err)
		for i, x := range []float64{0.1, 0.5, 0.9} {
			assert.InEpsilon(t, 0.1*math.Pow(growth, x), math.Sqrt(at.ObservedVar[i]-at.LatentVar[i]), 0.25)
		}
	}
}

func TestCountsAreSearchedIntegratedAndComparedOnlyWithCounts(t *testing.T) {
	d := along(40, func(x float64, r *rand.Rand) float64 {
		return distuv.Poisson{Lambda: 20 * math.Exp(2*x) * distuv.Gamma{Alpha: 3, Beta: 3, Src: r}.Rand(), Src: r}.Rand()
	})
	var candidates []optimize.Candidate
	for _, likelihood := range []gp.Likelihood{gp.Poisson(), gp.NegativeBinomial(5), nil} {
		m, err := optimize.CompleteWith("linear", gp.Model{Trend: gp.ConstantTrend(), Likelihood: likelihood}, d)
		require.NoError(t, err)
		candidates = append(candidates, optimize.Candidate{Name: string(rune('a' + len(candidates))), Model: m})
	}
	settings := &optimize.Settings{Starts: 2, Samples: 32, Budget: 4}
	_, err := optimize.Compare(t.Context(), candidates, d, settings)
	require.ErrorIs(t, err, optimize.ErrNotComparable)
	comparison, err := optimize.Compare(t.Context(), candidates[:2], d, settings)
	require.NoError(t, err)
	assert.Equal(t, "b", comparison.Ranking[0].Name)
	at, err := comparison.Predictor.Predict(t.Context(), gp.Points(0.5))
	require.NoError(t, err)
	lower, upper := at.Interval(0, 0.95)
	assert.True(t, lower == math.Trunc(lower) && upper == math.Trunc(upper) && lower < 54 && 54 < upper, "%v to %v", lower, upper)

	found, err := optimize.Search(t.Context(), candidates[1].Model, d, settings)
	require.NoError(t, err)
	assert.False(t, slices.ContainsFunc(found.Fit.Warnings, func(w optimize.Warning) bool { return w.Kind == optimize.AllNoise }))
	assert.Nil(t, found.Fit.Posterior.Model().Noise)
}
