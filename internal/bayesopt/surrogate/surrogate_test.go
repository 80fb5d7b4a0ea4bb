package surrogate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/gp"
	"example.com/covary/internal/bayesopt/domain"
)

var mixedAxes = []domain.Axis{{High: 1}, {High: 2, Whole: true, Unordered: true}, {High: 1}}

func sample(count int, f func(x []float64) float64) Data {
	rng, d := rand.New(rand.NewPCG(5, uint64(count))), Data{Axes: mixedAxes}
	for range count {
		x := []float64{rng.Float64(), float64(rng.IntN(3)), rng.Float64()}
		d.X, d.Y = append(d.X, x), append(d.Y, f(x))
	}
	return d
}

func wave(x []float64) float64 { return 10 + math.Sin(4*x[0]) + 0.3*x[1] + x[2]*x[2] }

func TestPosteriorIsThatOfPackageGP(t *testing.T) {
	d, probes := sample(20, wave), sample(7, wave).X
	for _, smooth := range []bool{false, true} {
		k := kernel{axes: mixedAxes, variance: 1.7, noise: 0.01, lengths: []float64{0.4, 2, 0.9}, smooth: smooth}
		p, err := k.condition(t.Context(), d.X, d.Y, slices.Repeat([]float64{k.noise}, len(d.Y)), 11)
		require.NoError(t, err)
		got, err := p.Predict(t.Context(), probes)
		require.NoError(t, err)

		m, _ := k.model()
		assert.Equal(t, k, k.with(m))
		m.Trend, m.Mean = nil, gp.LinearMean(11)
		posterior, err := m.Condition(t.Context(), gp.Data{X: columnsOf(d.X, 3), Y: d.Y})
		require.NoError(t, err)
		want, err := posterior.Predict(t.Context(), columnsOf(probes, 3))
		require.NoError(t, err)
		means := want.Mean
		for i, variance := range want.LatentVar {
			one, _ := p.At(probes[i])
			assert.InDeltaSlice(t, []float64{means[i], variance, means[i], variance}, []float64{got[i].Mean, got[i].SD * got[i].SD, one.Mean, one.SD * one.SD}, 1e-10)
		}
	}
}

func TestBelievingKeepsTheMeanAndEndsTheDoubt(t *testing.T) {
	m, err := Fit(t.Context(), sample(8, wave))
	require.NoError(t, err)
	probes := sample(3, wave).X
	believing, err := m.Believe(t.Context(), probes[:1])
	require.NoError(t, err)
	before, _ := m.Predict(t.Context(), probes)
	after, _ := believing.Predict(t.Context(), probes)
	for i := range probes {
		assert.InDelta(t, before[i].Mean, after[i].Mean, 1e-8)
	}
	assert.Less(t, after[0].SD, before[0].SD/30)
}

func TestBlendIsTheMixtureOfItsFits(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	m, err := FitPlain(t.Context(), sample(12, func(x []float64) float64 { return wave(x) + 0.5*rng.NormFloat64() }))
	require.NoError(t, err)
	b, err := m.Blend(t.Context())
	require.NoError(t, err)
	require.Greater(t, len(b.fits), 3)

	x, gradient := []float64{0.3, 1, 0.6}, make([]float64, 3)
	_, chain := b.At(x)
	chain(gradient, Normal{Mean: 1, SD: 2})
	near, err := b.Predict(t.Context(), [][]float64{{0.3 - 1e-6, 1, 0.6}, {0.3 + 1e-6, 1, 0.6}})
	require.NoError(t, err)
	assert.InEpsilon(t, (near[1].Mean-near[0].Mean+2*(near[1].SD-near[0].SD))/2e-6, gradient[0], 1e-5)

	_, low, high := b.Interval(x, false, 0.9)
	inside := 0.0
	for i, p := range b.fits {
		belief, _ := p.At(x)
		one := distuv.StudentsT{Mu: belief.Mean, Sigma: widening * belief.SD, Nu: 11}
		inside += b.weights[i] * (one.CDF(m.Warp.Apply(high)) - one.CDF(m.Warp.Apply(low)))
	}
	assert.InDelta(t, 0.9, inside, 1e-6)
}

func TestWarpFollowsTheSkew(t *testing.T) {
	for _, side := range []float64{1, -1} {
		m, err := Fit(t.Context(), sample(40, func(x []float64) float64 { return side * math.Exp(3*(wave(x)-10)) }))
		require.NoError(t, err)
		assert.Equal(t, side, m.Warp.side)
		assert.Empty(t, m.Wild)
		assert.InDelta(t, 0.7, m.Warp.Apply(m.Warp.Invert(0.7)), 1e-12)
		assert.InEpsilon(t, (m.Warp.Invert(0.7001)-m.Warp.Invert(0.6999))/0.0002, m.Warp.Stretch(0.7), 1e-6)
	}
}

func TestWarpReachesALimitThatNoRunHas(t *testing.T) {
	d := sample(30, func(x []float64) float64 { return math.Exp(3 * (wave(x) - 10)) })
	d.Limits = []float64{-50}
	m, err := Fit(t.Context(), d)
	require.NoError(t, err)
	assert.False(t, math.IsInf(m.Warp.Apply(-50), 0))
}

func TestWildResultsAreSetAside(t *testing.T) {
	for _, factor := range []float64{1.5, 10, 1e9} {
		d := sample(40, wave)
		d.Y[7] *= factor
		m, err := Fit(t.Context(), d)
		require.NoError(t, err)
		assert.Equal(t, []int{7}, m.Wild, "factor %v", factor)
		belief, _ := m.At(d.X[7])
		assert.InDelta(t, wave(d.X[7]), m.Warp.Invert(belief.Mean), 0.05)
	}
}

func TestAFindStandsUntilARepeatContradictsIt(t *testing.T) {
	d := sample(15, wave)
	d.Y[3] = -100
	m, err := Fit(t.Context(), d)
	require.NoError(t, err)
	assert.Empty(t, m.Wild)
	assert.Equal(t, 3, FarAhead(d.Y))

	d.X, d.Y = append(d.X, d.X[3]), append(d.Y, wave(d.X[3]))
	m, err = Fit(t.Context(), d)
	require.NoError(t, err)
	assert.Equal(t, []int{3}, m.Wild)
}

func TestTellingRunsHoldTheBest(t *testing.T) {
	d := sample(1000, wave)
	picked := d.telling(100)
	assert.Len(t, slices.Compact(slices.Clone(picked)), 100)
	assert.Subset(t, picked, d.byResult()[:25])
}
