package optimize_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/gp"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/kernels"
	"example.com/covary/optimize"
)

// law draws a target at a point of the unit cube.
type law func(rng *rand.Rand, x []float64) float64

func (l law) draw(seed uint64, rows, columns int) gp.Data {
	rng := rand.New(rand.NewPCG(seed, 7))
	x, y := mat.NewDense(rows, columns, nil), make([]float64, rows)
	for i := range rows {
		for j := range columns {
			x.Set(i, j, rng.Float64())
		}
		y[i] = l(rng, x.RawRowView(i))
	}
	return gp.Data{X: x, Y: y}
}

func auto(t *testing.T, d gp.Data, spec *optimize.Spec) *optimize.Choice {
	t.Helper()
	choice, err := optimize.Auto(t.Context(), d, spec)
	require.NoError(t, err)
	return choice
}

func scoreOn(t *testing.T, c *optimize.Choice, unseen gp.Data) optimize.Score {
	t.Helper()
	return must(optimize.ScorePredictions(must(c.Predictor.Predict(t.Context(), unseen.X)), unseen.Y))
}

func lowestBound(t *testing.T, c *optimize.Choice, x mat.Matrix) float64 {
	t.Helper()
	m, lowest := must(c.Predictor.Predict(t.Context(), x)), math.Inf(1)
	for i := range m.Mean {
		lower, _ := m.Interval(i, 0.95)
		lowest = min(lowest, lower)
	}
	return lowest
}

var plainSpec = &optimize.Spec{Kernel: "matern52"}

func TestAutoIntegratesWithFewRows(t *testing.T) {
	d := gp.Series([]float64{0, 1, 2, 3, 4, 5, 6, 7}, []float64{0.1, 0.9, 0.8, 0.2, -0.8, -0.9, -0.3, 0.7})
	never := false
	assert.NotNil(t, auto(t, d, nil).Integral)
	assert.Nil(t, auto(t, d, &optimize.Spec{Marginalize: &never}).Integral)
}

func TestChoosingCostsNothingOnCleanData(t *testing.T) {
	clean := law(func(rng *rand.Rand, x []float64) float64 {
		return 10 + math.Sin(5*x[0])*math.Cos(2*x[len(x)/2]) + 0.2*rng.NormFloat64()
	})
	for _, columns := range []int{1, 2, 5} {
		d, unseen := clean.draw(1, 150, columns), clean.draw(2, 500, columns)
		chosen := auto(t, d, nil)
		assert.Empty(t, chosen.Reasons, "%d columns", columns)
		assert.Less(t, scoreOn(t, chosen, unseen).RMSE, 1.02*scoreOn(t, auto(t, d, plainSpec), unseen).RMSE)
	}
}

func TestAutoChoosesTheLikelihood(t *testing.T) {
	for want, l := range map[string]law{
		"bernoulli": func(rng *rand.Rand, x []float64) float64 { return math.Floor(x[0] + rng.Float64()) },
		"poisson": func(rng *rand.Rand, x []float64) float64 {
			return distuv.Poisson{Lambda: math.Exp(3*x[0] - 1), Src: rng}.Rand()
		},
		"negbin": func(rng *rand.Rand, x []float64) float64 {
			return distuv.Poisson{Lambda: math.Exp(3*x[0]) * rng.ExpFloat64(), Src: rng}.Rand()
		},
		"student": func(rng *rand.Rand, x []float64) float64 {
			return math.Sin(6*x[0]) + distuv.StudentsT{Sigma: 0.1, Nu: 2, Src: rng}.Rand()
		},
		"gaussian": func(rng *rand.Rand, x []float64) float64 { return math.Round(5 + 2*x[0] + 0.5*rng.NormFloat64()) }, // ratings
	} {
		d := l.draw(1, 200, 1)
		assert.Equal(t, want, auto(t, d, nil).Fit.Posterior.Model().Traits().Likelihood)
		assert.Nil(t, auto(t, d, &optimize.Spec{KeepLikelihood: true}).Fit.Posterior.Model().Likelihood)
	}
}

func TestWildValuesAreSetAsideUnlessTheInputsPredictThem(t *testing.T) {
	curve := law(func(rng *rand.Rand, x []float64) float64 { return 10 + math.Sin(6*x[0]) + 0.2*rng.NormFloat64() })
	for _, columns := range []int{1, 3} {
		d := curve.draw(1, 120, columns)
		d.Y[5], d.Y[50], d.Y[90] = -9999, 10*d.Y[50], -9999
		assert.Less(t, scoreOn(t, auto(t, d, nil), curve.draw(2, 300, columns)).RMSE, 0.23)
	}
	peak := law(func(rng *rand.Rand, x []float64) float64 {
		return 100*math.Exp(-(x[0]-0.5)*(x[0]-0.5)/(0.015*0.015)) + rng.NormFloat64()
	})
	top := must(auto(t, peak.draw(1, 300, 1), nil).Predictor.Mean(t.Context(), gp.Points(0.5)))
	assert.InDelta(t, 100, top[0], 10)
}

func TestAutoLearnsNoiseThatGrows(t *testing.T) {
	growing := law(func(rng *rand.Rand, x []float64) float64 { return math.Sin(6*x[0]) + (0.05+x[0])*rng.NormFloat64() })
	sd := must(auto(t, growing.draw(1, 300, 1), nil).Predictor.Predict(t.Context(), gp.Points(0.1, 0.9))).ObservedVar
	assert.InEpsilon(t, 0.15, math.Sqrt(sd[0]), 0.3)
	assert.InEpsilon(t, 0.95, math.Sqrt(sd[1]), 0.3)
}

func TestOnlyRealBoundsAreInferred(t *testing.T) {
	beyond := gp.Points(-0.5, 0, 0.5, 1, 1.5, 2)
	amount := law(func(rng *rand.Rand, x []float64) float64 { return math.Exp(4*x[0] + 0.3*rng.NormFloat64()) }).draw(1, 100, 1)
	assert.Positive(t, lowestBound(t, auto(t, amount, nil), beyond))
	assert.Negative(t, lowestBound(t, auto(t, amount, &optimize.Spec{Unbounded: true}), beyond))
	rain := law(func(rng *rand.Rand, x []float64) float64 { return max(0, 4*x[0]-2+rng.NormFloat64()) }).draw(1, 100, 1)
	assert.Zero(t, lowestBound(t, auto(t, rain, nil), beyond))
	cooling := law(func(rng *rand.Rand, x []float64) float64 { return 22 - 18*x[0] + rng.NormFloat64() }).draw(1, 100, 1)
	assert.Negative(t, lowestBound(t, auto(t, cooling, nil), beyond))
	one := 1.0
	assert.InDelta(t, 1, lowestBound(t, auto(t, cooling, &optimize.Spec{Kernel: "linear", Min: &one}), beyond), 0)

	share := law(func(rng *rand.Rand, x []float64) float64 { return 100 / (1 + math.Exp(2-6*x[0]+0.3*rng.NormFloat64())) })
	_, upper := must(auto(t, share.draw(1, 100, 1), nil).Predictor.Predict(t.Context(), gp.Points(2))).Interval(0, 0.95)
	assert.InDelta(t, 99, upper, 1)
}

func TestRareLargeClaimsKeepTheirMean(t *testing.T) {
	d := law(func(rng *rand.Rand, _ []float64) float64 {
		return math.Floor(rng.Float64()+0.15) * 200 * rng.ExpFloat64()
	}).draw(1, 400, 1)
	assert.InEpsilon(t, floats.Sum(d.Y), floats.Sum(must(auto(t, d, nil).Predictor.Mean(t.Context(), d.X))), 0.25)
}

func TestValuesPiledOnABoundAreCensored(t *testing.T) {
	rain := law(func(rng *rand.Rand, x []float64) float64 { return 3 * max(0, 10*x[0]-5+rng.NormFloat64()) })
	chosen := auto(t, rain.draw(1, 200, 1), nil)
	assert.InDelta(t, 0.96, scoreOn(t, chosen, rain.draw(2, 500, 1)).Coverage, 0.03)
	at := must(chosen.Predictor.Predict(t.Context(), gp.Points(0.1, 0.5, 0.9)))
	assert.Less(t, at.Above(0, 0), 0.02)
	assert.InDelta(t, 0.5, at.Above(1, 0), 0.15)
	assert.InDelta(t, 3, math.Sqrt(at.ObservedVar[2]), 0.6)
}

func TestATablesIntervalsWidenBeyondTheData(t *testing.T) {
	d := law(func(rng *rand.Rand, x []float64) float64 {
		return math.Exp(2.4*x[0] + 0.5*math.Floor(x[1]+0.5) + 0.05*rng.NormFloat64())
	}).draw(1, 150, 3)
	at := must(auto(t, d, nil).Predictor.Predict(t.Context(), mat.NewDense(3, 3, []float64{1, 0.2, 0.5, 1.5, 0.2, 0.5, 2, 0.2, 0.5})))
	assert.Greater(t, at.ObservedVar[1], 9*at.ObservedVar[0])
	assert.Greater(t, at.ObservedVar[2], 2*at.ObservedVar[1])
}

func TestATimeGetsItsSeason(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	truth := func(day float64) float64 { return 50 + day/10 + 8*math.Sin(2*math.Pi*day/7) }
	days, y := floats.Span(make([]float64, 90), 0, 89), make([]float64, 90)
	for i, day := range days {
		y[i] = truth(day) + rng.NormFloat64()
	}
	for _, kind := range []gp.ColumnKind{gp.DateColumn, gp.NumberColumn} {
		d := gp.Series(days, y)
		d.Labels.Inputs = []gp.Column{{Name: "day", Kind: kind}}
		ahead := must(auto(t, d, nil).Predictor.Mean(t.Context(), gp.Points(107, 110)))
		assert.InDeltaSlice(t, []float64{truth(107), truth(110)}, ahead, 1.5)
	}
}

// waves returns rows of a sine with that period and noise of sd 1, at times that stray by up to jitter from whole numbers.
func waves(rows int, period, jitter float64) (times, y []float64) {
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range rows {
		time := float64(i) + jitter*(2*rng.Float64()-1)
		times, y = append(times, time), append(y, 3*math.Sin(2*math.Pi*time/period)+rng.NormFloat64())
	}
	return times, y
}

func TestAnUnsteadyClockHidesNoSeason(t *testing.T) {
	const period = 12.4
	for name, jitter := range map[string]float64{"jitter": 0.35, "a repeated time": 0} {
		times, y := waves(200, period, jitter)
		times[100] = times[99]
		ahead := must(auto(t, gp.Series(times, y), nil).Predictor.Mean(t.Context(), gp.Points(20.25*period, 20.75*period)))
		assert.InDeltaSlice(t, []float64{3, -3}, ahead, 0.5, name)
	}
}

func TestAPeriodIsWholeOnlyIfTheRowsAgree(t *testing.T) {
	for period, whole := range map[float64]bool{12: true, 12.08: false} {
		c := auto(t, gp.Series(waves(300, period, 0)), nil)
		assert.Equal(t, whole, strings.Contains(fmt.Sprint(c.Fit.Posterior.Model().Kernel), "fixed(12)"), period)
		ahead := must(c.Predictor.Mean(t.Context(), gp.Points(30*period, 30.25*period)))
		assert.InDeltaSlice(t, []float64{0, 3}, ahead, 0.6, period)
	}
}

func TestAChangeOfShapeIsNotTakenForAnotherPeriod(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	times, y := floats.Span(make([]float64, 240), 0, 239), make([]float64, 240)
	for i, time := range times {
		phase := 0.4 * math.Tanh((time-120)/15) // it moves once, and stays
		y[i] = 3*math.Sin(2*math.Pi*time/12+phase) + 0.3*rng.NormFloat64()
	}
	c := auto(t, gp.Series(times, y), nil)
	assert.Contains(t, fmt.Sprint(c.Fit.Posterior.Model().Kernel), "fixed(12)")
	assert.InDelta(t, 3*math.Sin(0.4), must(c.Predictor.Mean(t.Context(), gp.Points(252)))[0], 0.4)
}

func TestALongSeriesGetsAPlainSeasonAndKeepsItsNoise(t *testing.T) {
	c := auto(t, gp.Series(waves(40_000, 12.42, 0)), nil)
	assert.Regexp(t, `^\S+matern52\S+ \+ \S+(cosine\(|harmonics=2, \S+ )period=12\.4\S+$`, c.Fit.Posterior.Model().Kernel)
	at := must(c.Predictor.Predict(t.Context(), gp.Points(20_000.5)))
	assert.InDelta(t, 1, at.ObservedVar[0], 0.05)
	assert.Less(t, at.LatentVar[0], 0.01)
}

func TestModeIsNotHeldUpByAPeriod(t *testing.T) {
	times, y := waves(1000, 3.3, 0)
	floats.AddConst(3.3e5, times[500:]) // over so many cycles, the evidence is far more sensitive to the period than to the rest
	m := gp.Model{Kernel: kernels.Scale(100, kernels.Cosine(3.3)), Noise: gp.NoiseVariance(1)}
	beliefs := []optimize.Belief{{Median: 1, Spread: 3}, {Median: 3.3, Spread: 0.01}, {Median: 1, Spread: 3}}
	peak := must(optimize.Mode(t.Context(), m, gp.Series(times, y), beliefs, nil))
	assert.InEpsilon(t, 4.5, peak.Model.Params()[0].Value, 0.5, "half the square of the amplitude")
}

func TestAMapGetsItsDirection(t *testing.T) {
	for _, degrees := range []float64{20, 135} {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		ridges := law(func(rng *rand.Rand, x []float64) float64 {
			return math.Sin(20*(cos*x[1]-sin*x[0]))*math.Cos(cos*x[0]+sin*x[1]) + 0.05*rng.NormFloat64()
		})
		d, unseen := ridges.draw(1, 120, 2), ridges.draw(2, 300, 2)
		assert.Less(t, scoreOn(t, auto(t, d, nil), unseen).RMSE, 0.5*scoreOn(t, auto(t, d, plainSpec), unseen).RMSE, "%v°", degrees)
	}
}

// mixedTable has a threshold, a skewed input, and a category whose levels differ in a slope.
func mixedTable(seed uint64, rows int) gp.Data {
	d := law(func(rng *rand.Rand, x []float64) float64 {
		x[1], x[4] = math.Exp(6*x[1]), math.Floor(5*x[4])
		return 2*math.Floor(x[0]+0.6) + math.Log(x[1])/2 + []float64{0, 2, -1, 1, 3}[int(x[4])]*x[2] + 0.1*rng.NormFloat64()
	}).draw(seed, rows, 5)
	d.Labels.Inputs = []gp.Column{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}, {Name: "e", Kind: gp.CategoryColumn}}
	return d
}

func TestATableGetsARicherKernelThatCanBeSaved(t *testing.T) {
	d, unseen := mixedTable(1, 250), mixedTable(2, 500)
	chosen := auto(t, d, nil)
	score := scoreOn(t, chosen, unseen)
	assert.Less(t, score.RMSE, 0.6*scoreOn(t, auto(t, d, plainSpec), unseen).RMSE)
	assert.InDelta(t, 0.95, score.Coverage, 0.04)

	var file bytes.Buffer
	require.NoError(t, gp.Save(&file, chosen.Predictor))
	want := must(chosen.Predictor.Mean(t.Context(), unseen.X))
	assert.InDeltaSlice(t, want, must(must(gp.Load(t.Context(), &file, nil)).Mean(t.Context(), unseen.X)), 1e-9)
	onThree := must(optimize.Auto(parallel.WithWorkers(t.Context(), 3), d, nil))
	assert.Equal(t, want, must(onThree.Predictor.Mean(t.Context(), unseen.X)))
	assert.Len(t, auto(t, d, &optimize.Spec{Effort: optimize.Quick}).Predictor.Members(), 1)
}

func TestMoreColumnsThanRows(t *testing.T) {
	spectra := law(func(rng *rand.Rand, x []float64) float64 {
		amount, other := x[0], x[1]
		for j := range x {
			at := float64(j) / float64(len(x))
			x[j] = amount*math.Exp(-50*(at-0.3)*(at-0.3)) + other*math.Exp(-50*(at-0.4)*(at-0.4)) + 0.05*rng.NormFloat64()
		}
		return amount + 0.02*rng.NormFloat64()
	})
	assert.Less(t, scoreOn(t, auto(t, spectra.draw(1, 50, 300), nil), spectra.draw(2, 200, 300)).RMSE, 0.05)
}

func TestAnItemListedAgainKeepsItsValue(t *testing.T) {
	items := law(func(rng *rand.Rand, x []float64) float64 { return x[0] + x[1] + 0.5*rng.NormFloat64() }).draw(1, 120, 4)
	rows := make([]int, 120)
	for i := range rows {
		rows[i] = i
	}
	chosen := auto(t, must(items.Rows(slices.Concat(rows, rows[:30]))), nil)
	assert.Less(t, scoreOn(t, chosen, must(items.Rows(rows[60:]))).RMSE, 0.05)
	fresh := law(func(rng *rand.Rand, x []float64) float64 { return x[0] + x[1] + 0.5*rng.NormFloat64() }).draw(2, 500, 4)
	assert.InDelta(t, 0.95, scoreOn(t, chosen, fresh).Coverage, 0.04)
}
