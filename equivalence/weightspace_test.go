package equivalence_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distmv"
	"pgregory.net/rapid"

	"example.com/covary/equivalence"
	"example.com/covary/gp"
	"example.com/covary/kernels/basis"
)

// textbook returns m₀, S₀ and C as plain matrices.
func (p *problem) textbook() (m0 *mat.Dense, s0, c *mat.SymDense) {
	n := len(p.data.Y)
	m0, s0, c = mat.NewDense(p.m, 1, p.Prior.Mean), mat.NewSymDense(p.m, nil), mat.NewSymDense(n, nil)
	for j := range p.m {
		s0.SetSym(j, j, 1/p.Prior.Alpha)
	}
	if p.Prior.Cov != nil {
		s0.CopySym(p.Prior.Cov)
	}
	if p.data.NoiseCov != nil {
		c.CopySym(p.data.NoiseCov)
		return m0, s0, c
	}
	for i := range n {
		c.SetSym(i, i, p.Noise.At(mat.Row(nil, i, p.data.X)))
		if p.data.NoiseVar != nil {
			c.SetSym(i, i, c.At(i, i)+p.data.NoiseVar[i])
		}
	}
	return m0, s0, c
}

func inverse(a mat.Matrix) *mat.Dense {
	var b mat.Dense
	return must(&b, b.Inverse(a))
}

func plus(a, b mat.Matrix) *mat.Dense {
	var sum mat.Dense
	sum.Add(a, b)
	return &sum
}

func logNormal(at []float64, mean, cov mat.Matrix) float64 {
	normal, _ := distmv.NewNormal(entries(mean), mat.NewSymDense(len(at), entries(cov)), nil)
	return normal.LogProb(at)
}

func TestPosteriorFollowsItsFormulas(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t, limits{proper: true, minRows: 1})
		m0, s0, c := p.textbook()
		phi, atQuery, y := design(p.Basis, p.data.X), design(p.Basis, p.query), p.data.Y
		sn := inverse(plus(inverse(s0), product(phi.T(), inverse(c), phi)))
		mn := product(sn, plus(product(inverse(s0), m0), product(phi.T(), inverse(c), column(y...))))

		post := p.condition(t)
		requireNear(t, entries(mn), post.WeightMean(), 1e-9, "m_N")
		requireNear(t, entries(sn), entries(post.WeightCov()), 1e-9, "S_N")
		joint := must(post.Joint(t.Context(), p.query))
		requireNear(t, entries(product(atQuery, mn)), joint.Mean, 1e-9, "mean")
		requireNear(t, entries(product(atQuery, sn, atQuery.T())), entries(joint.LatentCov), 1e-9, "covariance")

		occam := post.Occam()
		logDetRatio := math.Log(mat.Det(product(sn, inverse(s0))))
		requireNear(t, []float64{
			logNormal(y, product(phi, m0), plus(c, product(phi, s0, phi.T()))),
			logNormal(y, product(phi, mn), c),
			logNormal(entries(mn), m0, s0) + float64(p.m)/2*math.Log(2*math.Pi) + math.Log(mat.Det(sn))/2,
			logDetRatio / 2,
			float64(p.m) - mat.Trace(product(sn, inverse(s0))),
		}, []float64{post.Evidence().Log, occam.LogFit, occam.LogFactor, occam.LogShrinkage, post.EffectiveParameters()}, 1e-9)
		require.LessOrEqual(t, occam.LogFactor, 0.0)
	})
}

func TestEvidenceIsFitPlusOccamFactor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t, limits{})
		post := p.condition(t)
		requireNear(t, []float64{post.Evidence().Log}, []float64{post.Occam().LogFit + post.Occam().LogFactor}, 1e-11)
		require.Equal(t, p.Prior.Flat != nil, post.Evidence().Restricted)
	})
}

func TestMarginalsAreTheJointsDiagonalPlusNoise(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t, limits{})
		got := must(p.condition(t).Predict(t.Context(), p.query))
		want := must(must(p.Model().Condition(t.Context(), p.data)).Predict(t.Context(), p.query))
		requireNear(t, want.Mean, got.Mean, 1e-8)
		requireNear(t, want.LatentVar, got.LatentVar, 1e-8)
		requireNear(t, want.ObservedVar, got.ObservedVar, 1e-8)
	})
}

func TestNoRowsLeaveThePrior(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t, limits{proper: true, minRows: 1})
		m0, s0, _ := p.textbook()
		post, phi := must(p.Condition(t.Context(), gp.Data{})), design(p.Basis, p.query)
		joint := must(post.Joint(t.Context(), p.query))
		requireNear(t, entries(product(phi, m0)), joint.Mean, 1e-12)
		requireNear(t, entries(product(phi, s0, phi.T())), entries(joint.LatentCov), 1e-12)
		require.InDelta(t, 0, post.Evidence().Log, 1e-12)
	})
}

func TestPosteriorMeanIsTheRidgeSolution(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t, limits{proper: true, zeroMean: true, isotropic: true, sharedNoise: true, minRows: 1})
		ridge := must(equivalence.Ridge(t.Context(), p.Basis, p.Prior.Alpha/p.beta, p.data))
		requireNear(t, p.condition(t).WeightMean(), ridge.Coefficients(), 1e-10)
	})
}

func TestLeastSquaresIsTheLimit(t *testing.T) {
	gap := func(alpha float64, n int) float64 {
		r, d := nineGaussians(), sinusoid(n, 0.2)
		r.Prior.Alpha = alpha
		var want mat.Dense
		require.NoError(t, want.Solve(design(r.Basis, d.X), column(d.Y...)))
		requireNear(t, entries(&want), must(equivalence.MaximumLikelihood(t.Context(), r.Basis, d)).Coefficients(), 1e-11)
		return floats.Distance(entries(&want), must(r.Condition(t.Context(), d)).WeightMean(), 2)
	}
	assert.InEpsilon(t, 1e-3, gap(1e-9, 25)/gap(1e-6, 25), 0.01, "in proportion to α")
	assert.Less(t, gap(2, 20000), gap(2, 25)/20)
}

func TestUpdatesGiveTheBatchPosterior(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t, limits{proper: true, independentNoise: true, minRows: 1})
		order := p.random.Perm(len(p.data.Y))
		updated, step, total := must(p.Condition(t.Context(), gp.Data{})), p.Regression, 0.0
		for left := order; len(left) > 0; {
			size := rapid.IntRange(1, len(left)).Draw(t, "batch")
			rows := must(p.data.Rows(left[:size]))
			updated, left = must(must(updated.Update(t.Context(), gp.Data{})).Update(t.Context(), rows)), left[size:]
			post := must(step.Condition(t.Context(), rows))
			step.Prior = equivalence.Prior{Mean: post.WeightMean(), Cov: post.WeightCov()}
			total += post.Evidence().Log
		}
		batch := p.condition(t)
		requireNear(t, batch.WeightMean(), updated.WeightMean(), 1e-10)
		requireNear(t, entries(batch.WeightCov()), entries(updated.WeightCov()), 1e-10)
		requireNear(t, batch.WeightMean(), step.Prior.Mean, 1e-9)
		requireNear(t, entries(batch.WeightCov()), entries(step.Prior.Cov), 1e-9)
		requireNear(t, []float64{batch.Evidence().Log, batch.Evidence().Log}, []float64{updated.Evidence().Log, total}, 1e-9)
		reordered := must(p.Condition(t.Context(), must(p.data.Rows(order))))
		requireNear(t, entries(must(reordered.Weights(t.Context(), p.query))), entries(must(updated.Weights(t.Context(), p.query))), 1e-10)
	})
}

func TestAnotherRowNeverRaisesTheVariance(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t, limits{independentNoise: true})
		before := p.condition(t)
		after := must(before.Update(t.Context(), gp.Data{X: p.uniform(1, p.columns, 1), Y: []float64{3}}))
		limit := must(before.Predict(t.Context(), p.query)).LatentVar
		for i, v := range must(after.Predict(t.Context(), p.query)).LatentVar {
			require.LessOrEqual(t, v, limit[i]*(1+1e-12))
		}
	})
}

// Over data drawn from the prior, squared errors in units of the predicted
// variance average 1 for a calibrated prediction.
func TestPlugInIsOverconfident(t *testing.T) {
	const trials = 600
	r, x, random := nineGaussians(), grid(16, 0, 1), rand.New(rand.NewPCG(3, 4))
	prior := must(r.Condition(t.Context(), gp.Data{}))
	var bayes, plugIn float64
	for range trials {
		y := entries(must(prior.Sample(t.Context(), x, 1, random.Uint64())))
		for i := range y {
			y[i] += 0.2 * random.NormFloat64()
		}
		d := gp.Data{X: x.Slice(0, 15, 0, 1), Y: y[:15]}
		honest := must(must(r.Condition(t.Context(), d)).Predict(t.Context(), x))
		fit := must(equivalence.MaximumLikelihood(t.Context(), r.Basis, d))
		narrow := must(fit.Predict(t.Context(), x))
		require.Equal(t, slices.Repeat([]float64{fit.NoiseVar()}, 16), narrow.ObservedVar)
		require.InEpsilon(t, math.Pow(floats.Distance(d.Y, narrow.Mean[:15], 2), 2)/15, fit.NoiseVar(), 1e-9)
		bayes += honest.Z(15, y[15]) * honest.Z(15, y[15]) / trials
		plugIn += narrow.Z(15, y[15]) * narrow.Z(15, y[15]) / trials
	}
	assert.InDelta(t, 1, bayes, 4*math.Sqrt(2.0/trials))
	assert.Greater(t, plugIn, 3.0)
}

func TestSamplesHaveThePosteriorsMoments(t *testing.T) {
	const draws = 40000
	r, x := nineGaussians(), grid(3, 0, 1)
	post := must(r.Condition(t.Context(), sinusoid(4, 0.2)))
	w := must(post.SampleWeights(draws, 1))
	var cov mat.SymDense
	stat.CovarianceMatrix(&cov, w.T(), nil)
	assert.InDeltaSlice(t, entries(post.WeightCov()), entries(&cov), 0.015)
	for j, mean := range post.WeightMean() {
		assert.InDelta(t, mean, stat.Mean(w.RawRowView(j), nil), 0.015)
	}
	requireNear(t, entries(product(design(r.Basis, x), w)), entries(must(post.Sample(t.Context(), x, draws, 1))), 1e-14)
}

// So many rows are split into tasks. Repeating each row k times is dividing its noise by k.
func TestManyRowsOnAnyNumberOfCores(t *testing.T) {
	const repeats = 2001
	r, few := nineGaussians(), sinusoid(20, 0.2)
	many := gp.Data{X: column(slices.Repeat(entries(few.X), repeats)...), Y: slices.Repeat(few.Y, repeats)}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	serial := must(r.Condition(t.Context(), many))
	runtime.GOMAXPROCS(4)
	assert.Equal(t, serial.WeightMean(), must(r.Condition(t.Context(), many)).WeightMean())
	r.Noise = gp.NoiseVariance(0.04 / repeats)
	requireNear(t, must(r.Condition(t.Context(), few)).WeightMean(), serial.WeightMean(), 1e-12)
}

// The condition number of ΦᵀΦ is above 1e16 here, so the normal equations would leave no digits.
func TestIllConditionedDesignKeepsItsDigits(t *testing.T) {
	b, x := basis.Polynomial(12), grid(40, 0, 1)
	d := gp.Data{X: x, Y: entries(product(design(b, x), column(ones(13)...)))}
	requireNear(t, ones(13), must(equivalence.MaximumLikelihood(t.Context(), b, d)).Coefficients(), 1e-6)
}

// With fewer rows than weights and a very wide prior, the mean is the interpolant of least norm.
func TestWidePriorKeepsItsDigits(t *testing.T) {
	r, d := nineGaussians(), sinusoid(4, 0.2)
	r.Prior.Alpha = 1e-18
	var want mat.Dense
	require.NoError(t, want.Solve(design(r.Basis, d.X), column(d.Y...)))
	requireNear(t, entries(&want), must(r.Condition(t.Context(), d)).WeightMean(), 1e-10)
}

func TestInputsAreCopied(t *testing.T) {
	r, d, x := nineGaussians(), sinusoid(5, 0.2), grid(3, 0, 1)
	r.Prior.Mean = ones(10)
	post := must(r.Condition(t.Context(), d))
	mean, weights := post.WeightMean(), must(post.Weights(t.Context(), x))
	r.Prior.Mean[0], post.WeightMean()[0] = 9, 9
	d.X.(*mat.Dense).Zero()
	post = must(post.Update(t.Context(), gp.Data{}))
	requireNear(t, mean, post.WeightMean(), 1e-14)
	requireNear(t, entries(weights), entries(must(post.Weights(t.Context(), x))), 1e-14)
}

func BenchmarkMillionRows(b *testing.B) {
	r, d := nineGaussians(), sinusoid(1_000_000, 0.2)
	r.Basis = basis.Gaussian(19, 0, 1, 0.06)
	for b.Loop() {
		must(r.Condition(b.Context(), d))
	}
}
