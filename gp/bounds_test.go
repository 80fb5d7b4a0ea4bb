package gp_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/gp"
)

// priorAt returns a model whose f is N(mean, variance) at any one point.
func priorAt(t *testing.T, mean, variance, noise float64, scale gp.Transform, b gp.Bounds) *gp.Posterior {
	m := gp.Model{Kernel: parse(t, "1*rbf"), Mean: gp.LinearMean(mean), Noise: gp.NoiseVariance(1), Transform: scale, Bounds: b}
	return condition(t, must(m.WithParams([]float64{variance, 1, noise})), gp.Data{})
}

// expectation integrates g against a normal density, by brute force.
func expectation(mean, variance float64, steps int, g func(float64) float64) (sum float64) {
	for _, z := range floats.Span(make([]float64, steps+1), -14, 14) {
		sum += g(mean+z*math.Sqrt(variance)) * distuv.UnitNormal.Prob(z) * 28 / float64(steps)
	}
	return sum
}

func TestMomentsOnEveryScaleMatchBruteForce(t *testing.T) {
	open := gp.Bounds{Low: math.Inf(-1), High: math.Inf(1)}
	for _, c := range []struct {
		scale  gp.Transform
		bounds gp.Bounds
	}{
		{gp.NoTransform, gp.Bounds{Low: 0, High: math.Inf(1)}}, {gp.NoTransform, gp.Bounds{Low: -1, High: 1}}, {gp.BoxCox(0.5, 0), open},
		{gp.LogTransform, gp.Bounds{Low: 0, High: 1e30}},
		{gp.BoxCox(0, -1), gp.Bounds{Low: 0, High: math.Inf(1)}}, {gp.BoxCoxBelow(0, 5), open}, {gp.Logit(0, 100), open},
	} {
		for _, f := range [][3]float64{{0.3, 0.5, 0.3}, {-1, 4, 1}, {2, 0.01, 0.2}} {
			y := func(t float64) float64 { return min(max(c.scale.Invert(t), c.bounds.Low), c.bounds.High) }
			mean := expectation(f[0], f[1]+f[2], 100_000, y)
			variance := expectation(f[0], f[1]+f[2], 100_000, func(t float64) float64 { return math.Pow(y(t)-mean, 2) })
			latent := expectation(f[0], f[1], 100, func(t float64) float64 { return math.Pow(expectation(t, f[2], 3000, y)-mean, 2) })
			at := must(priorAt(t, f[0], f[1], f[2], c.scale, c.bounds).Predict(t.Context(), gp.Points(0)))
			assert.InDelta(t, mean, at.Mean[0], 1e-6*math.Sqrt(variance), "%v %v", c, f)
			assert.InEpsilon(t, variance, at.ObservedVar[0], 1e-6, "%v %v", c, f)
			assert.InDelta(t, latent, at.LatentVar[0], 1e-3*variance, "%v %v", c, f)
		}
	}
}

func TestTheEvidenceOfOneRowIsItsDensityOnEveryScale(t *testing.T) {
	for _, text := range []string{"log", "boxcox(0.4, -2)", "boxcox_below(0.4, 7)", "logit(1, 4)", "angle(-358)"} {
		scale := must(gp.ParseTransform(text))
		prior := priorAt(t, scale.Apply(2), 1, 0.5, scale, gp.Bounds{})
		at, evidence := must(prior.Predict(t.Context(), gp.Points(0))), must(prior.Update(t.Context(), gp.Series([]float64{0}, []float64{3}))).Evidence()
		assert.InDelta(t, at.LogDensity(0, 3), evidence.Log, 1e-12, text)
		assert.InDelta(t, math.Log((at.Above(0, 3-1e-5)-at.Above(0, 3+1e-5))/2e-5), evidence.Log, 1e-7, text)
	}
}

func TestNothingLeavesTheBounds(t *testing.T) {
	d, x := waves(30, 1, 1), gp.Points(floats.Span(make([]float64, 12), -1, 4)...)
	for i, y := range d.Y {
		d.Y[i] = min(max(y-3, 0), 0.8)
	}
	m := gp.Model{Kernel: parse(t, "0.3*matern52(0.5)"), Noise: gp.NoiseVariance(0.02), Trend: gp.ConstantTrend()}
	plain := condition(t, m, d)
	m.Transform = gp.BoxCox(0, -0.2)
	stack := must(gp.NewStack(gp.Member{Posterior: plain, Weight: 1}, gp.Member{Posterior: condition(t, m, d), Weight: 1}))
	for _, free := range []gp.Predictor{plain, stack} {
		p := must(gp.Within(free, gp.Bounds{High: 0.8}))
		p = must(gp.Load(t.Context(), strings.NewReader(saved(t, p)), nil))
		at, unbounded := must(p.Predict(t.Context(), x)), must(free.Predict(t.Context(), x))
		all := slices.Concat(at.Mean, must(p.Mean(t.Context(), x)), must(p.Sample(t.Context(), x, 50, 1)).RawMatrix().Data)
		for i := range at.Mean {
			low, high := at.LatentInterval(i, 0.99)
			all = append(all, low, high, at.Quantile(i, 0), at.Quantile(i, 1))
			for _, chance := range []float64{0.025, 0.3, 0.7, 0.975} {
				assert.InDelta(t, min(max(unbounded.Quantile(i, chance), 0), 0.8), at.Quantile(i, chance), 1e-9)
			}
			assert.InDelta(t, 1-unbounded.Above(i, 0), math.Exp(at.LogDensity(i, 0)), 1e-12)
		}
		total := must(gp.Total(t.Context(), p, gp.Points(2.3, 2.35), nil))
		assert.Zero(t, total.Quantile(0, 0.1))
		assert.True(t, slices.Min(all) == 0 && slices.Max(all) == 0.8)
	}
	_, err := gp.Within(plain, gp.Bounds{High: 0.5})
	require.ErrorContains(t, err, "outside the model's bounds")
}

func TestAnglesWrapAroundNorth(t *testing.T) {
	d := gp.Series([]float64{0, 1, 2, 3}, []float64{350, 10, 355, 5})
	m := gp.Model{Kernel: parse(t, "0"), Noise: gp.NoiseVariance(100), Trend: gp.ConstantTrend(), Transform: gp.Angle(0)}
	at := must(condition(t, m, d).Predict(t.Context(), gp.Points(4)))
	assert.InDelta(t, 0, at.Mean[0], 1e-12)
	assert.InDelta(t, -at.Z(0, 20), at.Z(0, 340), 1e-12)
}

func TestPooledPointsAreMixtures(t *testing.T) {
	for name, p := range questioned(t) {
		each := must(p.Predict(t.Context(), gp.Points(0.5, 1.5, 2.5)))
		pooled := must(must(each.Pool([][]int{{0, 2}, {1}})).Pick([]int{1, 0}))
		gap := each.Mean[0] - each.Mean[2]
		assert.InDeltaSlice(t, []float64{each.Mean[1], each.Mean[2] + gap/2}, pooled.Mean, 1e-12, name)
		assert.InEpsilon(t, (each.ObservedVar[0]+each.ObservedVar[2])/2+gap*gap/4, pooled.ObservedVar[1], 1e-12, name)
		assert.InDelta(t, each.Quantile(1, 0.9), pooled.Quantile(0, 0.9), 1e-12, name)
		median := pooled.Quantile(1, 0.5)
		assert.InDelta(t, (each.Above(0, median)+each.Above(2, median))/2, pooled.Above(1, median), 1e-12, name)
		if name == "poisson" {
			assert.InEpsilon(t, 3*pooled.Mean[1], must(pooled.WithExposure([]float64{2, 3})).Mean[1], 1e-12)
		}
		_, err := each.Pool([][]int{{3}})
		assert.ErrorIs(t, err, gp.ErrData)
	}
}

func TestAStackKeepsItsWeights(t *testing.T) {
	d := waves(30, 1, 1)
	member := func(kernel string, weight float64) gp.Member {
		return gp.Member{Posterior: condition(t, gp.Model{Kernel: parse(t, kernel), Noise: gp.NoiseVariance(0.02), Trend: gp.ConstantTrend()}, rows(d, 0, 20)), Weight: weight}
	}
	a, b := member("rbf(3)", 3), member("rbf(0.6)", 1)
	stack := must(gp.Load(t.Context(), strings.NewReader(saved(t, must(gp.NewStack(a, b)))), nil))
	want := 0.75*must(a.Posterior.LeaveOneOut(t.Context())).Mean[4] + 0.25*must(b.Posterior.LeaveOneOut(t.Context())).Mean[4]
	assert.InDelta(t, want, must(stack.LeaveOneOut(t.Context())).Mean[4], 1e-12)
	updated := must(gp.Update(t.Context(), stack, rows(d, 20, 30)))
	assert.True(t, updated.(*gp.Mixture).Stacked())
	assert.Equal(t, 0.75, updated.Members()[0].Weight)
}
