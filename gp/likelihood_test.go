package gp_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/gp"
	"example.com/covary/internal/testkit/reference"
)

type likelihoodCase struct {
	Name, Likelihood, Kernel, Trend string
	Shape, Tolerance                float64
	X, Query                        reference.Rows
	Y, Exposure                     []float64
	Want                            struct {
		LogEvidence    float64 `json:"log_evidence"`
		Gradient, Mean []float64
		LinkMean       []float64 `json:"link_mean"`
		LinkVariance   []float64 `json:"link_variance"`
		LooLogDensity  []float64 `json:"loo_log_density"`
	}
}

func TestLikelihoodsMatchReference(t *testing.T) {
	for _, c := range reference.Load[likelihoodCase](t, "likelihoods.json") {
		solvers := []gp.Solver{gp.Dense{}, gp.Inducing{Points: c.X.Matrix()}}
		if len(c.X[0]) == 1 {
			solvers = append(solvers, gp.StateSpace{})
		}
		for _, solver := range solvers {
			t.Run(c.Name+"/"+solver.String(), func(t *testing.T) { c.check(t, solver) })
		}
	}
}

func (c likelihoodCase) check(t *testing.T, solver gp.Solver) {
	match := func(field string, want, got []float64) { reference.Match(t, field, want, got, c.Tolerance) }
	m := gp.Model{Kernel: parse(t, c.Kernel), Trend: trends[c.Trend], Solver: solver, Likelihood: must(gp.ParseLikelihood(c.Likelihood))}
	if c.Shape > 0 {
		m.Likelihood = gp.NegativeBinomial(c.Shape)
	}
	p := condition(t, m, gp.Data{X: c.X.Matrix(), Y: c.Y, Exposure: c.Exposure})
	match("evidence", []float64{c.Want.LogEvidence}, []float64{p.Evidence().Log})
	assert.True(t, p.Evidence().Approximate && p.Evidence().Discrete && !p.Evidence().LowerBound)
	gradient := must(p.Gradient(t.Context()))
	match("gradient", c.Want.Gradient, floats.MulTo(gradient, gradient, valuesOf(m)))

	at := must(p.Predict(t.Context(), c.Query.Matrix()))
	match("link mean", c.Want.LinkMean, at.LinkMean)
	match("link variance", c.Want.LinkVariance, at.LinkVar)
	match("mean", c.Want.Mean, at.Mean)
	match("mean alone", c.Want.Mean, must(p.Mean(t.Context(), c.Query.Matrix())))
	var densities []float64
	loo := must(p.LeaveOneOut(t.Context()))
	for i, y := range c.Y {
		densities = append(densities, loo.LogDensity(i, y))
	}
	match("leave-one-out", c.Want.LooLogDensity, densities)
}

// observer is a model that is not plain Gaussian, with a way to draw its y given x.
type observer struct {
	model gp.Model
	draw  func(x float64, r *rand.Rand) float64
}

func truth(x float64) float64 { return 1.2*math.Sin(1.5*x) + 0.3 }

func observers(t testing.TB) map[string]observer {
	model := func(l gp.Likelihood, noise gp.Noise) gp.Model {
		return gp.Model{Kernel: parse(t, "1.1*matern52(length=1.3)"), Trend: gp.ConstantTrend(), Likelihood: l, Noise: noise}
	}
	count := func(rate float64, r *rand.Rand) float64 { return distuv.Poisson{Lambda: rate, Src: r}.Rand() }
	heavy := func(r *rand.Rand) float64 { return distuv.StudentsT{Sigma: 0.2, Nu: 4, Src: r}.Rand() }
	logged := model(gp.StudentT(4), gp.NoiseVariance(0.04))
	logged.Transform = gp.LogTransform
	on := func(t gp.Transform, b gp.Bounds, l gp.Likelihood) gp.Model {
		m := model(l, gp.NoiseVariance(0.04))
		m.Transform, m.Bounds = t, b
		return m
	}
	noisy := func(x float64, r *rand.Rand) float64 { return truth(x) + 0.2*r.NormFloat64() }
	return map[string]observer{
		"boxcox": {on(gp.BoxCox(0.5, 1), gp.Bounds{}, nil), func(x float64, r *rand.Rand) float64 { return 1 + math.Pow(1+noisy(x, r)/2, 2) }},
		"below":  {on(gp.BoxCoxBelow(0, 9), gp.Bounds{}, nil), func(x float64, r *rand.Rand) float64 { return 9 - math.Exp(-noisy(x, r)) }},
		"logit":  {on(gp.Logit(0, 100), gp.Bounds{}, nil), func(x float64, r *rand.Rand) float64 { return 100 / (1 + math.Exp(-noisy(x, r))) }},
		"bounds": {on(gp.NoTransform, gp.Bounds{Low: math.Inf(-1), High: 1.4}, gp.StudentT(4)), func(x float64, r *rand.Rand) float64 {
			return min(truth(x)+heavy(r), 1.4)
		}},
		"bernoulli": {model(gp.Bernoulli(), nil), func(x float64, r *rand.Rand) float64 {
			return max(0, math.Copysign(1, truth(x)+r.NormFloat64()))
		}},
		"classes": {model(gp.Classes(3), nil), func(x float64, r *rand.Rand) float64 {
			return float64(floats.MaxIdx([]float64{truth(x) + r.NormFloat64(), r.NormFloat64(), truth(x+2) + r.NormFloat64()}))
		}},
		"poisson": {model(gp.Poisson(), nil), func(x float64, r *rand.Rand) float64 { return count(3*math.Exp(truth(x)), r) }},
		"negbin": {model(gp.NegativeBinomial(3), nil), func(x float64, r *rand.Rand) float64 {
			return count(10*math.Exp(truth(x))*distuv.Gamma{Alpha: 3, Beta: 3, Src: r}.Rand(), r)
		}},
		"student":     {model(gp.StudentT(4), gp.NoiseVariance(0.04)), func(x float64, r *rand.Rand) float64 { return truth(x) + heavy(r) }},
		"student-log": {logged, func(x float64, r *rand.Rand) float64 { return math.Exp(truth(x) + heavy(r)) }},
		"varying": {model(nil, gp.VaryingNoise(0.05)), func(x float64, r *rand.Rand) float64 {
			return truth(x) + 0.1*math.Exp(x/4)*r.NormFloat64()
		}},
		"student-varying": {model(gp.StudentT(4), gp.VaryingNoise(0.05)), func(x float64, r *rand.Rand) float64 {
			return truth(x) + 0.5*math.Exp(x/4)*heavy(r)
		}},
	}
}

func (o observer) data(rows int, seed uint64) gp.Data {
	r := rand.New(rand.NewPCG(seed, 1))
	x, y := make([]float64, rows), make([]float64, rows)
	for i := range x {
		x[i] = 6 * r.Float64()
		y[i] = o.draw(x[i], r)
	}
	return gp.Series(x, y)
}

func eachObserver(t *testing.T, test func(t *testing.T, o observer)) {
	for name, o := range observers(t) {
		t.Run(name, func(t *testing.T) { test(t, o) })
	}
}

func checkGradient(t *testing.T, m gp.Model, d gp.Data) {
	e, values := must(m.Evaluator(t.Context(), d)), valuesOf(m)
	evidence, gradient, err := e.Gradient(t.Context(), values)
	require.NoError(t, err)
	differences := make([]float64, len(values))
	for i := range values {
		const step = 1e-4
		up, down := slices.Clone(values), slices.Clone(values)
		up[i], down[i] = values[i]*math.Exp(step), values[i]/math.Exp(step)
		differences[i] = (must(e.Evidence(t.Context(), up)).Log - must(e.Evidence(t.Context(), down)).Log) / (2 * step * values[i])
	}
	reference.Match(t, fmt.Sprint(m.Solver), differences, gradient, 1e-5)
	reference.Match(t, "posterior's", gradient, must(condition(t, m, d).Gradient(t.Context())), 1e-6)

	warm := e.Warm()
	_, before, err := warm.Gradient(t.Context(), floats.ScaleTo(make([]float64, len(values)), 1.2, values))
	require.NoError(t, err)
	_, after, err := warm.Gradient(t.Context(), values)
	require.NoError(t, err)
	assert.Less(t, floats.Distance(gradient, after, 2), 0.15*floats.Distance(gradient, before, 2))
	must(warm.Evidence(t.Context(), values)) // as the steps shrink, so does the error
	again, warmGradient, err := warm.Gradient(t.Context(), values)
	require.NoError(t, err)
	assert.InDelta(t, evidence.Log, again.Log, 1e-6)
	reference.Match(t, "warm", gradient, warmGradient, 1e-3)
}

func TestLoopsHaveTheGradientOfTheirEvidence(t *testing.T) {
	eachObserver(t, func(t *testing.T, o observer) {
		// Five points leave out a good part of the variance.
		for _, o.model.Solver = range []gp.Solver{gp.Dense{}, gp.StateSpace{}, gp.Inducing{Points: gp.Points(0.5, 2, 3, 4.2, 5.5)}} {
			checkGradient(t, o.model, o.data(30, 1))
		}
	})
}

func TestNoiseByLevel(t *testing.T) {
	d := gp.Data{X: mat.NewDense(5, 2, []float64{0, 0, 1, 1, 2, 0, 3, 1, 4, 1}), Y: []float64{1, 2, 0, 1, 3}}
	m := gp.Model{Kernel: parse(t, "select(0, rbf)"), Noise: gp.NoiseByLevel(1, 0.1, 0.5), Trend: gp.ConstantTrend()}
	checkGradient(t, m, d)
	known := d
	known.NoiseVar = []float64{0.1, 0.5, 0.1, 0.5, 0.5}
	p, want := condition(t, m, d), condition(t, gp.Model{Kernel: m.Kernel, Trend: m.Trend}, known)
	assert.InDelta(t, want.Evidence().Log, p.Evidence().Log, 1e-12)
	at := must(p.Predict(t.Context(), mat.NewDense(3, 2, []float64{1, 0, 1, 1, 1, -1})))
	assert.InDeltaSlice(t, []float64{0.1, 0.5, 0.5}, floats.SubTo(make([]float64, 3), at.ObservedVar, at.LatentVar), 1e-12)
}

func TestLoopsGiveTheSameUnderExactSolversAndThroughFiles(t *testing.T) {
	eachObserver(t, func(t *testing.T, o observer) {
		d, x := o.data(40, 2), gp.Points(-1, 2.5, 7)
		o.model.Solver = gp.Dense{}
		whole := condition(t, o.model, d)
		o.model.Solver = gp.StateSpace{}
		rows := make([]int, 40)
		for i := range rows {
			rows[i] = i
		}
		file := saved(t, condition(t, o.model, must(d.Rows(rows[:35]))))
		updated := must(gp.Update(t.Context(), must(gp.Load(t.Context(), strings.NewReader(file), nil)), must(d.Rows(rows[35:]))))
		assert.Equal(t, o.model, updated.Members()[0].Posterior.Model())
		assert.InDelta(t, whole.Evidence().Log, updated.Members()[0].Posterior.Evidence().Log, 1e-8)
		want, got := must(whole.Predict(t.Context(), x)), must(updated.Predict(t.Context(), x))
		reference.Match(t, "mean", want.Mean, got.Mean, 1e-6)
		reference.Match(t, "variance", want.ObservedVar, got.ObservedVar, 1e-6)
	})
}

// Intervals hold what they claim, and probabilities come true as often as they say.
func TestPredictionsAreCalibrated(t *testing.T) {
	eachObserver(t, func(t *testing.T, o observer) {
		unseen := o.data(600, 4)
		at := must(condition(t, o.model, o.data(400, 3)).Predict(t.Context(), unseen.X))
		var covered, bold, boldAndTrue, claimed float64
		for i, y := range unseen.Y {
			if lower, upper := at.Interval(i, 0.95); lower <= y && y <= upper {
				covered++
			}
			if chances := at.Probabilities(i); chances != nil {
				assert.InDelta(t, 1, floats.Sum(chances), 1e-12)
				bold, claimed = bold+1, claimed+floats.Max(chances)
				if floats.MaxIdx(chances) == int(y) {
					boldAndTrue++
				}
			}
		}
		assert.Greater(t, covered/600, 0.92)
		if bold > 0 {
			assert.InDelta(t, claimed/bold, boldAndTrue/bold, 0.05)
		} else {
			assert.Less(t, covered/600, 0.99)
		}
	})
}

func TestSamplesHaveThePredictedMoments(t *testing.T) {
	eachObserver(t, func(t *testing.T, o observer) {
		p, x := condition(t, o.model, o.data(30, 5)), gp.Points(2, 2.4)
		at, draws := must(p.Predict(t.Context(), x)), must(p.Sample(t.Context(), x, 20000, 1))
		joint, err := p.Joint(t.Context(), x)
		if at.LinkMean == nil {
			assert.ErrorIs(t, err, gp.ErrUnsupported)
			mode, _ := stat.Mode(draws.RawRowView(0), nil)
			assert.Equal(t, at.Mean[0], mode)
			return
		}
		require.NoError(t, err)
		sd := math.Sqrt(at.LatentVar[0])
		assert.InDelta(t, at.Mean[0], stat.Mean(draws.RawRowView(0), nil), 0.03*sd)
		assert.InEpsilon(t, at.LatentVar[0], stat.Variance(draws.RawRowView(0), nil), 0.06)
		assert.InEpsilon(t, joint.LatentCov.At(0, 1), stat.Covariance(draws.RawRowView(0), draws.RawRowView(1), nil), 0.08)
		lower, _ := at.LatentInterval(0, 0.8)
		assert.InDelta(t, lower, stat.Quantile(0.1, stat.Empirical, slices.Sorted(slices.Values(draws.RawRowView(0))), nil), 0.05*sd)
	})
}

func TestNoiseIsReadAndItsPriorSaved(t *testing.T) {
	for text, want := range map[string]gp.Noise{"0.5": gp.NoiseVariance(0.5), "0": gp.FixedNoise(0), "bounded(2, 1, inf)": gp.BoundedNoise(2, 1, 0), "Varying": gp.VaryingNoise(0)} {
		assert.Equal(t, want, must(gp.ParseNoise(text)), text)
	}
	_, err := gp.ParseNoise("-1")
	assert.ErrorIs(t, err, gp.ErrModel)
	p := condition(t, gp.Model{Kernel: parse(t, "rbf"), Noise: must(gp.ParseNoise("prior(0.1, 0.4)"))}, waves(5, 1, 1))
	loaded := must(gp.Load(t.Context(), strings.NewReader(saved(t, p)), nil))
	assert.Equal(t, 0.4, loaded.Members()[0].Posterior.Model().ObservationParams()[0].Prior.High)
}

// This noise is free to chase each row. With each row's own level kept, the gap is over 8.
func TestLeaveOneOutDoesNotFlatterVaryingNoise(t *testing.T) {
	d := waves(60, 1, 2)
	m := must(gp.Model{Kernel: parse(t, "1*rbf"), Noise: gp.VaryingNoise(1), Trend: gp.ConstantTrend()}.WithParams([]float64{1, 1, 0.01, 1, 0.2}))
	loo := must(condition(t, m, d).LeaveOneOut(t.Context()))
	var quick, refitted float64
	for i, y := range d.Y {
		var kept []int
		for j := range d.Y {
			if j != i {
				kept = append(kept, j)
			}
		}
		quick += loo.LogDensity(i, y)
		refitted += must(condition(t, m, must(d.Rows(kept))).Predict(t.Context(), rows(d, i, i+1).X)).LogDensity(0, y)
	}
	assert.InDelta(t, refitted, quick, 4)
}

// From 300 rows on, the dense solver's rounds look ahead.
func TestLargerLoopsAgreeBetweenSolvers(t *testing.T) {
	for _, name := range []string{"bernoulli", "poisson"} {
		o := observers(t)[name]
		series := o.model
		o.model.Solver, series.Solver = gp.Dense{}, gp.StateSpace{}
		d := o.data(320, 1)
		samePredictions(t, condition(t, series, d), condition(t, o.model, d), gp.Points(-1, 2.5), 1e-6)
	}
}

func TestVaryingNoiseHasItsGradientOnItsFloor(t *testing.T) {
	d := waves(60, 1, 1)
	for i := range d.Y {
		x := d.X.At(i, 0)
		d.Y[i] = x + max(0, x-1.8)*math.Sin(1000*float64(i))
	}
	for _, typical := range []float64{0.05, 1e-4} { // under each of the two floors
		m := gp.Model{Kernel: parse(t, "1*rbf"), Noise: gp.VaryingNoise(1), Trend: gp.ConstantTrend()}
		e, values := must(m.Evaluator(t.Context(), d)), []float64{1, 4, typical, 20, 1}
		_, gradient, err := e.Gradient(t.Context(), values)
		require.NoError(t, err)
		differences := fd.Gradient(nil, func(logs []float64) float64 {
			moved := slices.Clone(values)
			for i, by := range logs {
				moved[i] *= math.Exp(by)
			}
			return must(e.Evidence(t.Context(), moved)).Log
		}, make([]float64, len(values)), &fd.Settings{Formula: fd.Central, Step: 1e-3})
		floats.Mul(gradient, values)
		assert.InDeltaSlice(t, differences, gradient, 2e-3)
	}
}
