package optimize_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/kernels"
	"example.com/covary/optimize"
)

func TestCompleteFillsInOnlyWhatIsLeftOut(t *testing.T) {
	d := gp.Data{X: mat.NewDense(3, 2, []float64{1, 10, 2, 20, 6, 60}), Y: []float64{1, 3, 3}}
	suggested := regexp.MustCompile(`\d+\.\d{3,}(e[-+]\d+)?`)
	for text, want := range map[string]string{
		"matern52":                               "?*matern52(length=[?, ?])",
		"2*rbf(1) + rq(alpha=fixed(2))":          "2*rbf(length=1) + ?*rq(length=[?, ?], alpha=fixed(2))",
		"linear + select(1, 3*linear)":           "?*linear(center=[3, 30]) + select([1], 3*linear(center=30))",
		"select(0, periodic(period=4))":          "?*select([0], periodic(length=?, period=4))",
		"select(0, linear + brownian)*linear(0)": "select([0], ?*linear(center=3) + ?*brownian)*linear(center=0)",
		"0":                                      "0",
	} {
		m := must(optimize.Complete(text, d))
		assert.Equal(t, want, suggested.ReplaceAllString(fmt.Sprint(m.Kernel), "?"))
		assert.Equal(t, gp.ConstantTrend(), m.Trend)
		assert.InDelta(t, 4.0/3/20, m.Noise.At(nil), 1e-12)
	}
	cycle := sampled(100, 0.1, func(x float64) float64 { return x/10 + math.Sin(2*math.Pi*x/7.3) })
	assert.InEpsilon(t, 7.3, periodsOf(must(optimize.Complete("rbf + periodic", cycle)))[0], 0.005)
	assert.Contains(t, fmt.Sprint(must(optimize.Complete("basis(gaussian(count=4))", cycle)).Kernel), "min=0, max=99")

	_, err := optimize.Complete("select(5, rbf)", d)
	assert.ErrorContains(t, err, "select has column 5")
	_, err = optimize.Complete("rbf", gp.Data{})
	assert.ErrorIs(t, err, gp.ErrData)
}

func TestFitEndsWhereTheGradientVanishes(t *testing.T) {
	d := simulate("rbf(2) + 0.5*periodic(1, 1.3)", 0.01, 60, 1, 1)
	for _, text := range []string{"rbf + periodic", "matern32", "rbf*cosine + matern52", "arcsine", "polynomial(2) + brownian"} {
		r := fit(text, d, &optimize.Settings{Starts: 4})
		for i, slope := range must(r.Posterior.Gradient(t.Context())) {
			if p := r.Params[i]; !p.AtBound {
				assert.InDelta(t, 0, slope*p.Value, 2e-3, "%s: %s", text, p.Name)
			}
		}
	}
}

func TestFitDoesNotDependOnUnits(t *testing.T) {
	d := simulate("matern52([2, 5])", 0.02, 50, 2, 2)
	want := valuesOf(fit("matern52", d, nil).Posterior.Model())
	for _, c := range []struct{ xScale, xShift, yScale, yShift, tolerance float64 }{
		{1e6, 0, 1e-6, 0, 1e-8}, {1e-6, 0, 1e6, 0, 1e-8}, {1, 1e9, 1, 1e9, 1e-5},
	} {
		var x mat.Dense
		x.Apply(func(_, _ int, v float64) float64 { return v*c.xScale + c.xShift }, d.X)
		y := floats.ScaleTo(make([]float64, len(d.Y)), c.yScale, d.Y)
		floats.AddConst(c.yShift, y)
		got := valuesOf(fit("matern52", gp.Data{X: &x, Y: y}, nil).Posterior.Model())
		floats.Div(got, []float64{c.yScale * c.yScale, c.xScale, c.xScale, c.yScale * c.yScale})
		assert.InEpsilonSlice(t, want, got, c.tolerance)
	}
}

// seasonal has a poor optimum that calls its cycle noise, and a good one that follows it.
func seasonal(n int) gp.Data {
	return sampled(n, 0.05, func(x float64) float64 { return x/20 + math.Sin(2*math.Pi*x/12) })
}

func TestMoreStartsEscapeATrapAndNeverDoWorse(t *testing.T) {
	d, last := seasonal(120), math.Inf(-1)
	var noises []float64
	for _, starts := range []int{1, 2, 3, 5, 13} {
		r := fit("rbf(length=100)", d, &optimize.Settings{Starts: starts})
		assert.Len(t, r.Runs, starts)
		assert.GreaterOrEqual(t, r.Posterior.Evidence().Log, last)
		last, noises = r.Posterior.Evidence().Log, append(noises, r.Posterior.Model().Noise.At(nil))
	}
	assert.Greater(t, noises[0], 0.3)
	assert.Less(t, noises[4], 0.01)
}

func TestManyRowsAreScreenedOnASubsample(t *testing.T) {
	d := sampled(40_000, 0.05, func(x float64) float64 { return math.Sin(x / 1500) })
	m := must(optimize.CompleteWith("rbf", gp.Model{Trend: gp.ConstantTrend(), Solver: gp.Inducing{Count: 150}}, d))
	r := must(optimize.Fit(t.Context(), m, d, &optimize.Settings{Starts: 2}))
	assert.Positive(t, r.ScreenedRows)
	assert.Equal(t, 40_000, r.Posterior.Len())
	assert.InEpsilon(t, 0.0025, r.Posterior.Model().Noise.At(nil), 0.03)
	assert.NotContains(t, kindsOf(r.Warnings), optimize.TooFewPoints)

	m.Solver = gp.Inducing{Count: 3}
	assert.Contains(t, kindsOf(must(optimize.Diagnose(t.Context(), must(m.Condition(t.Context(), d))))), optimize.TooFewPoints)
}

func TestPeriodsAreFoundOnUnevenInputs(t *testing.T) {
	for period, time := range map[float64]func(rng *rand.Rand) float64{
		0.567: func(rng *rand.Rand) float64 { return float64(rng.IntN(100)) + 0.3*rng.Float64() },  // by night
		3.3:   func(rng *rand.Rand) float64 { return 400 * rng.Float64() },                         // rarer than the cycle
		2.3:   func(rng *rand.Rand) float64 { return 365*float64(rng.IntN(3)) + 10*rng.Float64() }, // in three campaigns
	} {
		rng := rand.New(rand.NewPCG(1, 1))
		x, y := make([]float64, 60), make([]float64, 60)
		for i := range x {
			x[i] = time(rng)
			y[i] = math.Sin(2*math.Pi*x[i]/period) + 0.1*rng.NormFloat64()
		}
		assert.InEpsilon(t, period, periodsOf(fit("periodic", gp.Series(x, y), nil).Posterior.Model())[0], 1e-3)
	}
}

func TestFitKeepsFixedValuesAndBounds(t *testing.T) {
	d := simulate("rbf(1)", 0.01, 40, 1, 3)
	m := must(optimize.CompleteWith("fixed(2)*rbf(bounded(0.2, 0.1, 0.3))", gp.Model{Noise: gp.FixedNoise(0.02)}, d))
	r := must(optimize.Fit(t.Context(), m, d, nil))
	assert.InEpsilonSlice(t, []float64{2, 0.3, 0.02}, valuesOf(r.Posterior.Model()), 1e-15)
	assert.Equal(t, []bool{false, true, false}, []bool{r.Params[0].AtBound, r.Params[1].AtBound, r.Params[2].AtBound})
	require.Len(t, r.Warnings, 1)
	assert.Contains(t, r.Warnings[0].Message, "rbf.length ended on its upper bound, 0.3")
}

func TestDoubtfulFitsAreReported(t *testing.T) {
	smooth := simulate("rbf(1)", 0.01, 40, 1, 3)
	assert.Empty(t, fit("rbf", smooth, nil).Warnings)
	assert.Contains(t, kindsOf(fit("rbf", simulate("0", 1, 80, 1, 1), nil).Warnings), optimize.AllNoise)

	assert.Contains(t, kindsOf(fit("periodic", simulate("0", 1, 50, 1, 1), nil).Warnings), optimize.AllNoise)
	tight := must(optimize.CompleteWith("fixed(1)*rbf(fixed(1))", gp.Model{Noise: gp.FixedNoise(1e-4)}, smooth))
	assert.Equal(t, []optimize.WarningKind{optimize.Misfit}, kindsOf(must(optimize.Fit(t.Context(), tight, smooth, nil)).Warnings))

	floats.Scale(100, smooth.Y)
	floats.AddConst(5000, smooth.Y)
	bare := must(optimize.Fit(t.Context(), gp.Model{Kernel: kernels.RBF(), Noise: gp.NoiseVariance(1)}, smooth, nil))
	assert.Subset(t, kindsOf(bare.Warnings), []optimize.WarningKind{optimize.WrongLevel, optimize.WrongScale})
	assert.Subset(t, kindsOf(must(optimize.Diagnose(t.Context(), bare.Posterior))), []optimize.WarningKind{optimize.WrongLevel})
}

func TestDegenerateDataStillFit(t *testing.T) {
	for name, d := range map[string]gp.Data{
		"constant targets": gp.Series([]float64{1, 2, 3, 4}, []float64{7, 7, 7, 7}),
		"one row":          gp.Series([]float64{1}, []float64{7}),
		"one input":        gp.Series([]float64{2, 2}, []float64{6, 8}),
	} {
		r := fit("matern52 + periodic", d, &optimize.Settings{Starts: 4})
		assert.InDelta(t, 7, must(r.Posterior.Mean(t.Context(), gp.Points(2)))[0], 1e-6, name)
		assert.Contains(t, kindsOf(r.Warnings), optimize.NothingToFit, name)
	}
	_, err := optimize.Fit(t.Context(), gp.Model{Kernel: kernels.RBF()}, gp.Series([]float64{1, 1}, []float64{1, 2}), nil)
	assert.ErrorContains(t, err, "rows 0 and 1")
}

func TestFitReportsProgressAndStops(t *testing.T) {
	d := seasonal(40)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var seen []optimize.Progress
	_, err := optimize.Fit(ctx, must(optimize.Complete("rbf", d)), d, &optimize.Settings{Starts: 500, Progress: func(p optimize.Progress) {
		if seen = append(seen, p); p.Done == 2 {
			cancel()
		}
	}})
	assert.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, optimize.Progress{Stage: "fitting", Done: 1, Total: 500}, seen[1])
	assert.Less(t, len(seen), 500)
}

func TestResultsDoNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	d := seasonal(40)
	var results [][]float64
	for _, cores := range []int{1, 4} {
		runtime.GOMAXPROCS(cores)
		r := must(optimize.Marginalize(t.Context(), must(optimize.Complete("rbf", d)), d, &optimize.Settings{Samples: 64}))
		results = append(results, append(valuesOf(r.Fit.Posterior.Model()), r.LogEvidence))
	}
	assert.Equal(t, results[0], results[1])
}

func TestChooseSolver(t *testing.T) {
	for _, c := range []struct {
		rows       int
		expr, want string
	}{{100, "rbf", "dense"}, {30_000, "matern52", "state space"}, {30_000, "rbf", "inducing"}} {
		d := seasonal(c.rows)
		_, reason, err := optimize.ChooseSolver(must(optimize.Complete(c.expr, d)), d)
		require.NoError(t, err)
		assert.Contains(t, reason, c.want)
	}
}

func TestLogAdvantageFollowsTheData(t *testing.T) {
	additive, multiplicative := simulate("rbf(1)", 0.04, 80, 1, 4), simulate("rbf(1)", 0.04, 80, 1, 4)
	assert.True(t, math.IsInf(must(optimize.LogAdvantage(t.Context(), fit("rbf", additive, nil).Posterior)), -1))
	floats.AddConst(0.2-floats.Min(additive.Y), additive.Y)
	for i, y := range multiplicative.Y {
		multiplicative.Y[i] = math.Exp(y)
	}
	assert.Less(t, must(optimize.LogAdvantage(t.Context(), fit("rbf", additive, nil).Posterior)), -5.0)
	assert.Greater(t, must(optimize.LogAdvantage(t.Context(), fit("rbf", multiplicative, nil).Posterior)), 5.0)
}

func TestSignedParametersAreFittedAndIntegrated(t *testing.T) {
	d := sampled(60, 0.1, func(x float64) float64 { return 2 / (1 + math.Exp(-(x-20)/2)) })
	for i := range d.Y {
		d.X.(*mat.Dense).Set(i, 0, float64(i-30)) // the step is now at −10
	}
	m := gp.Model{Kernel: must(kernels.Parse("1*after(location=0, width=5)")), Noise: gp.NoiseVariance(1)}
	r := must(optimize.Marginalize(t.Context(), m, d, &optimize.Settings{Starts: 3, Samples: 128}))
	assert.InDelta(t, -10, r.Fit.Params[1].Value, 0.5)
	assert.InDelta(t, 0, must(r.Fit.Posterior.Gradient(t.Context()))[1], 1e-3)
	location := r.Intervals[1]
	assert.True(t, -11 < location.Lower && location.Lower < -10 && -10 < location.Upper && location.Upper < -9, "%+v", location)
}
