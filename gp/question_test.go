package gp_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/testkit/reference"
	"example.com/covary/kernels/basis"
)

// questioned returns a posterior of each kind, on one input between 0 and 3.
func questioned(t *testing.T) map[string]gp.Predictor {
	d, k, noise := waves(30, 1, 1), parse(t, "0.3*matern52(length=0.6)"), gp.NoiseVariance(0.02)
	targets := func(f func(y float64) float64) gp.Data {
		changed := gp.Data{X: d.X}
		for _, y := range d.Y {
			changed.Y = append(changed.Y, f(y))
		}
		return changed
	}
	labels, counts := targets(func(y float64) float64 { return min(math.Floor(y/3), 1) }), targets(func(y float64) float64 { return math.Round(y * y) })
	level, wobbly := gp.ConstantTrend(), gp.MeanFunc(func(x []float64) float64 { return math.Sin(x[0]) })
	plain := condition(t, gp.Model{Kernel: k, Noise: noise, Trend: basis.Polynomial(2), Mean: gp.LinearMean(1, -2)}, d)
	logged := condition(t, gp.Model{Kernel: k, Noise: noise, Trend: gp.LinearTrend(), Transform: gp.LogTransform}, d)
	filtered := condition(t, gp.Model{Kernel: k, Noise: noise, Trend: basis.Fourier(1, 4), Mean: wobbly, Solver: gp.StateSpace{}}, d)
	uneven := gp.NoiseFunc(func(x []float64) float64 { return 0.02 + x[0]*x[0]/50 })
	share := condition(t, gp.Model{Kernel: k, Noise: uneven, Trend: level, Transform: gp.Logit(0, 5)}, d)
	return map[string]gp.Predictor{
		"logit": share, "boxcox": condition(t, gp.Model{Kernel: parse(t, "0.03*matern52(length=0.6)"), Noise: noise, Trend: level, Transform: gp.BoxCox(0.3, -1)}, d),
		"plain": plain, "log": logged, "statespace": filtered,
		"inducing":           condition(t, gp.Model{Kernel: k, Noise: noise, Trend: level, Solver: gp.Inducing{Count: 8}}, d),
		"log, uneven noise":  condition(t, gp.Model{Kernel: k, Noise: uneven, Transform: gp.LogTransform}, d),
		"student":            condition(t, gp.Model{Kernel: k, Noise: noise, Trend: level, Likelihood: gp.StudentT(5)}, d),
		"bernoulli":          condition(t, gp.Model{Kernel: parse(t, "3*rbf(length=0.6)"), Trend: level, Likelihood: gp.Bernoulli()}, labels),
		"poisson":            condition(t, gp.Model{Kernel: k, Trend: level, Likelihood: gp.Poisson(), Solver: gp.StateSpace{}}, counts),
		"negbin":             condition(t, gp.Model{Kernel: k, Trend: level, Likelihood: gp.NegativeBinomial(4)}, counts),
		"mixture":            must(gp.NewMixture(gp.Member{Posterior: plain, Weight: 1}, gp.Member{Posterior: filtered, Weight: 2})),
		"mixture, of scales": must(gp.NewMixture(gp.Member{Posterior: plain, Weight: 1}, gp.Member{Posterior: logged, Weight: 2})),
	}
}

func TestSlopesMatchDifferencesOfTheJoint(t *testing.T) {
	at := []float64{-0.4, 0.8, 1.7, 3.2}
	for name, p := range questioned(t) {
		slopes := must(gp.Slope(t.Context(), p, gp.Points(at...), 0, nil))
		var means, variances []float64
		for _, x := range at {
			const step = 3e-4
			weights := mat.NewVecDense(4, []float64{1, -8, 8, -1})
			weights.ScaleVec(1/(12*step), weights)
			joint := must(p.Joint(t.Context(), gp.Points(x-2*step, x-step, x+step, x+2*step)))
			means = append(means, floats.Dot(weights.RawVector().Data, joint.Mean))
			variances = append(variances, mat.Inner(weights, joint.LatentCov, weights))
		}
		reference.Match(t, name+": mean", means, slopes.Mean, 1e-8)
		reference.Match(t, name+": variance", variances, slopes.Var, 1e-6)
	}
}

func TestSlopesOverAShortSpanAreTheSlopes(t *testing.T) {
	x := gp.Points(floats.Span(make([]float64, 40), -0.4, 3.2)...)
	for name, p := range questioned(t) {
		exact, average := must(gp.Slope(t.Context(), p, x, 0, nil)), must(gp.Slope(t.Context(), p, x, 0, &gp.QuestionSettings{Span: 1e-3}))
		reference.Match(t, name+": mean", exact.Mean, average.Mean, 1e-5)
		reference.Match(t, name+": variance", exact.Var, average.Var, 1e-4)
	}
}

func TestBrownianMotionHasASlopeOnlyOverASpan(t *testing.T) {
	p := condition(t, gp.Model{Kernel: parse(t, "3*brownian"), Noise: gp.NoiseVariance(1)}, gp.Data{})
	_, err := gp.Slope(t.Context(), p, gp.Points(5), 0, nil)
	require.ErrorIs(t, err, gp.ErrUnsupported)
	assert.InDelta(t, 3/0.5, must(gp.Slope(t.Context(), p, gp.Points(5), 0, &gp.QuestionSettings{Span: 0.5})).Var[0], 1e-12)
	_, err = gp.Slope(t.Context(), p, gp.Points(5), 0, &gp.QuestionSettings{Span: -1})
	require.ErrorIs(t, err, gp.ErrData)
}

func TestTotalsMatchTheJoint(t *testing.T) {
	x := gp.Points(floats.Span(make([]float64, 5), 2.6, 3.6)...)
	for name, p := range questioned(t) {
		total, joint, each := must(gp.Total(t.Context(), p, x, nil)), must(p.Joint(t.Context(), x)), must(p.Predict(t.Context(), x))
		latent, tolerance := mat.Sum(joint.LatentCov), 0.03
		if slices.Contains([]string{"plain", "statespace", "inducing", "mixture"}, name) {
			tolerance = 1e-10
		}
		assert.InEpsilon(t, floats.Sum(joint.Mean), total.Mean[0], 1e-12, name)
		assert.InEpsilon(t, latent, total.LatentVar[0], tolerance, name)
		assert.InEpsilon(t, latent+floats.Sum(each.ObservedVar)-floats.Sum(each.LatentVar), total.ObservedVar[0], tolerance, name)
	}
}

func TestTotalOfOnePointIsItsPrediction(t *testing.T) {
	for name, p := range questioned(t) {
		total, one := must(gp.Total(t.Context(), p, gp.Points(1.2), nil)), must(p.Predict(t.Context(), gp.Points(1.2)))
		for _, probability := range []float64{0.025, 0.5, 0.975} {
			limit := one.Quantile(0, probability)
			assert.InDelta(t, one.Above(0, limit), total.Above(0, limit), 0.005, name)
		}
	}
}

// Far more points than are drawn jointly, on a function so rough that no point stands for another.
func TestLargeTotalKeepsItsVariance(t *testing.T) {
	m := gp.Model{Kernel: parse(t, "0.1*matern12(0.002)"), Noise: gp.NoiseVariance(0.05), Transform: gp.LogTransform}
	p, x := condition(t, m, waves(20, 1, 1)), gp.Points(floats.Span(make([]float64, 1200), 2, 6)...)
	total, each := must(gp.Total(t.Context(), p, x, nil)), must(p.Predict(t.Context(), x))
	latent := mat.Sum(must(p.Joint(t.Context(), x)).LatentCov)
	assert.InEpsilon(t, latent, total.LatentVar[0], 0.05)
	assert.InEpsilon(t, latent+floats.Sum(each.ObservedVar)-floats.Sum(each.LatentVar), total.ObservedVar[0], 0.05)
}

// With f known, the total is a sum of independent counts or labels.
func TestLargeTotalsOfCountsAndLabels(t *testing.T) {
	const points = 3000
	x := gp.Points(floats.Span(make([]float64, points), 0, 3)...)
	for _, likelihood := range []gp.Likelihood{gp.Bernoulli(), gp.NegativeBinomial(0.7)} {
		p := condition(t, gp.Model{Kernel: parse(t, "0"), Mean: gp.LinearMean(-2, 1), Likelihood: likelihood}, gp.Data{})
		total, each := must(gp.Total(t.Context(), p, x, nil)), must(p.Predict(t.Context(), x))
		assert.InEpsilon(t, floats.Sum(each.ObservedVar), total.ObservedVar[0], 0.05, likelihood.String())
		assert.InDelta(t, floats.Sum(each.Mean), total.Quantile(0, 0.5), 4, likelihood.String())
	}
}

func TestQuestionsAboutClasses(t *testing.T) {
	d := waves(30, 1, 1)
	for i, y := range d.Y {
		d.Y[i] = min(max(math.Floor(1.5*(y-2)), 0), 2)
	}
	p := condition(t, gp.Model{Kernel: parse(t, "2*rbf(0.6)"), Trend: gp.ConstantTrend(), Likelihood: gp.Classes(3)}, d)
	const step = 1e-3
	around := must(p.Predict(t.Context(), gp.Points(1.5-step, 1.5, 1.5+step)))
	for class := range 3 {
		settings, chance := &gp.QuestionSettings{Class: class}, around.Probabilities(1)[class]
		slopes := must(gp.Slope(t.Context(), p, gp.Points(1.5), 0, settings))
		assert.InDelta(t, (around.Probabilities(2)[class]-around.Probabilities(0)[class])/(2*step), slopes.Mean[0], 1e-5)
		total := must(gp.Total(t.Context(), p, gp.Points(1.5), settings))
		assert.InDelta(t, chance, total.Mean[0], 1e-6)
		assert.InDelta(t, chance, total.Above(0, 0), 0.005)
	}
}

// Two classes differ by a function with twice the kernel, under noise of twice the variance.
func TestSlopeOfTwoClassesIsThatOfALabel(t *testing.T) {
	for _, kernel := range []string{"0.01*rbf(0.6)", "2*rbf(0.6) + linear", "1e4*rbf(0.6)"} {
		sd := func(l gp.Likelihood) float64 {
			p := condition(t, gp.Model{Kernel: parse(t, kernel), Likelihood: l}, gp.Data{})
			return math.Sqrt(must(gp.Slope(t.Context(), p, gp.Points(1.5), 0, nil)).Var[0])
		}
		assert.InEpsilon(t, sd(gp.Bernoulli()), sd(gp.Classes(2)), 0.1, kernel)
	}
}

func TestQuestionsTakeExposureAndErrorBars(t *testing.T) {
	all, x := questioned(t), gp.Points(1, 2)
	exposed := &gp.QuestionSettings{Exposure: []float64{10, 0}}
	assert.InEpsilon(t, 10*must(all["poisson"].Mean(t.Context(), x))[0], must(gp.Total(t.Context(), all["poisson"], x, exposed)).Mean[0], 1e-12)
	unit := must(gp.Slope(t.Context(), all["poisson"], x, 0, nil))
	assert.InDeltaSlice(t, []float64{10 * unit.Mean[0], 0}, must(gp.Slope(t.Context(), all["poisson"], x, 0, exposed)).Mean, 1e-10)
	for name, tolerance := range map[string]float64{"plain": 1e-10, "log": 0.1} {
		with := must(gp.Total(t.Context(), all[name], x, &gp.QuestionSettings{NoiseVar: []float64{1, 2}}))
		assert.InDelta(t, 3, with.ObservedVar[0]-must(gp.Total(t.Context(), all[name], x, nil)).ObservedVar[0], tolerance, name)
	}
}

func TestBadQuestionsAreExplained(t *testing.T) {
	ctx, d, x := t.Context(), waves(10, 1, 1), gp.Points(1)
	good := condition(t, gp.Model{Kernel: parse(t, "rbf"), Noise: gp.NoiseVariance(1)}, d)
	rough := condition(t, gp.Model{Kernel: parse(t, "rbf + matern12"), Noise: gp.NoiseVariance(1)}, d)
	second := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"matern12 have no slope": second(gp.Slope(ctx, rough, x, 0, nil)),
		"by column 1":            second(gp.Slope(ctx, good, x, 1, nil)),
		"predictor is nil":       second(gp.Total(ctx, nil, x, nil)),
		"the class is 1":         second(gp.Total(ctx, good, x, &gp.QuestionSettings{Class: 1})),
		"not of counts":          second(gp.Total(ctx, good, x, &gp.QuestionSettings{Exposure: []float64{1}})),
		"2 noise variances":      second(gp.Total(ctx, good, x, &gp.QuestionSettings{NoiseVar: []float64{1, 1}})),
	} {
		require.ErrorContains(t, err, want)
	}
	assert.Empty(t, must(gp.Slope(ctx, good, nil, 0, nil)).Mean)
	assert.Zero(t, must(gp.Total(ctx, good, nil, nil)).Quantile(0, 0.9))
}
