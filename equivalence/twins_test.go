package equivalence_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/covary/equivalence"
	"example.com/covary/gp"
	"example.com/covary/internal/testkit/reference"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

// requireKernelOf checks that k is the kernel of unit weights on b, for rows at x.
func requireKernelOf(t *rapid.T, b basis.Basis, k kernels.Kernel, x []float64) {
	y := rapid.SliceOfN(rapid.Float64Range(-2, 2), len(x), len(x)).Draw(t, "y")
	r := equivalence.Regression{Basis: b, Prior: equivalence.Prior{Alpha: 1}, Noise: gp.NoiseVariance(0.1)}
	report := must(equivalence.VerifyModel(t.Context(), r, gp.Model{Kernel: k, Noise: r.Noise}, gp.Series(x, y), nil))
	require.True(t, report.Passed, "%v", report)
}

func TestCategoriesAreIndicatorsAndLoadings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		levels, rank := rapid.IntRange(1, 6).Draw(t, "levels"), rapid.IntRange(1, 3).Draw(t, "rank")
		code := rapid.Map(rapid.IntRange(0, levels-1), func(level int) float64 { return float64(level) })
		x := rapid.SliceOfN(code, 1, 20).Draw(t, "codes")
		requireKernelOf(t, basis.OneHot(0, levels), kernels.Same(), x)

		w := rapid.SliceOfN(rapid.Float64Range(-2, 2), levels*rank, levels*rank).Draw(t, "W")
		v := rapid.SliceOfN(rapid.Float64Range(0.01, 2), levels, levels).Draw(t, "v")
		rows := mat.NewDense(levels, rank+levels, nil)
		for level := range levels {
			copy(rows.RawRowView(level)[:rank], w[level*rank:])
			rows.Set(level, rank+level, math.Sqrt(v[level]))
		}
		b := basis.Func(rank+levels, func(dst, x []float64) { mat.Row(dst, int(x[0]), rows) })
		requireKernelOf(t, b, must(kernels.WithParams(kernels.Category(levels, rank), slices.Concat(w, v))), x)
	})
}

func TestAfterIsOneSigmoid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		location, width := rapid.Float64Range(-1, 1).Draw(t, "location"), rapid.Float64Range(0.05, 2).Draw(t, "width")
		x := rapid.SliceOfN(rapid.Float64Range(-2, 2), 1, 20).Draw(t, "x")
		requireKernelOf(t, basis.WithoutBias(basis.Sigmoid(1, location, location, width)), kernels.After(location, width), x)
	})
}

func TestSlopesAgreeOnBothSides(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t, limits{minRows: 3})
		input := rapid.IntRange(0, p.columns-1).Draw(t, "input")
		weights := p.condition(t)
		got, err := weights.Slope(t.Context(), p.query, input)
		if err != nil { // a closure
			require.ErrorIs(t, err, gp.ErrUnsupported)
			return
		}
		slopes := design(must(basis.Slope(p.Basis, input)), p.query)
		requireNear(t, entries(product(slopes, column(weights.WeightMean()...))), got.Mean, 1e-12)
		covariance := product(slopes, weights.WeightCov(), slopes.T())
		requireNear(t, entries(covariance.DiagView()), diagonalOf(got.Var), 1e-10)

		process := must(gp.Slope(t.Context(), must(p.Model().Condition(t.Context(), p.data)), p.query, input, nil))
		requireNear(t, got.Mean, process.Mean, 1e-7)
		requireNear(t, got.Var, process.Var, 1e-8)
	})
}

func diagonalOf(v []float64) []float64 { return entries(mat.NewDiagDense(len(v), v)) }

func TestWeightsOfASlopeSumToZeroOnlyUnderAFlatBias(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.SliceOfN(rapid.Float64Range(0, 0.5), 1, 20).Draw(t, "x")
		r, d := nineGaussians(), gp.Series(x, ones(len(x)))
		sum := func() float64 {
			return must(must(r.Condition(t.Context(), d)).Slope(t.Context(), column(0.6), 0)).Mean[0]
		}
		require.NotZero(t, sum())
		r.Prior.Flat = []int{0}
		require.InDelta(t, 0, sum(), 1e-12)
	})
}

func TestPropagationAgreesOnBothSides(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t, limits{proper: true, sharedNoise: true, minRows: 1})
		p.Noise = nil
		likelihood := rapid.SampledFrom([]gp.Likelihood{gp.Bernoulli(), gp.Poisson()}).Draw(t, "likelihood")
		for i, y := range p.data.Y {
			p.data.Y[i] = math.Floor(y/2 + 1)
			if likelihood == gp.Poisson() {
				p.data.Y[i], p.data.Exposure = math.Floor(math.Exp(y)), append(p.data.Exposure, 0.5+p.random.Float64())
			}
		}
		weights, model := must(p.Propagate(t.Context(), likelihood, p.data)), p.Model()
		model.Likelihood = likelihood
		process := must(model.Condition(t.Context(), p.data))
		a, b := must(weights.Posterior.Predict(t.Context(), p.query)), must(process.Predict(t.Context(), p.query))
		requireNear(t, []float64{weights.LogEvidence}, []float64{process.Evidence().Log}, 1e-6)
		requireNear(t, a.Mean, b.LinkMean, 1e-6)
		requireNear(t, a.LatentVar, b.LinkVar, 1e-6)
	})
}

// On the rows and the queries, Nyström's features are the kernel itself.
func TestPropagationMatchesTheReference(t *testing.T) {
	type likelihoodCase struct {
		Name, Likelihood, Kernel, Trend string
		X, Query                        reference.Rows
		Y, Exposure                     []float64
		Tolerance                       float64
		Want                            map[string]any
	}
	for _, c := range reference.Load[likelihoodCase](t, "likelihoods.json") {
		if c.Likelihood == "negbin" {
			continue
		}
		r := equivalence.Regression{Prior: equivalence.Prior{Alpha: 1}}
		r.Basis = must(equivalence.Nystrom(must(kernels.Parse(c.Kernel)), slices.Concat(c.X, c.Query).Matrix()))
		if c.Trend == "constant" {
			r.Basis, r.Prior.Flat = basis.Concat(basis.Polynomial(0), r.Basis), []int{0}
		}
		got := must(r.Propagate(t.Context(), must(gp.ParseLikelihood(c.Likelihood)), gp.Data{X: c.X.Matrix(), Y: c.Y, Exposure: c.Exposure}))
		link := must(got.Posterior.Predict(t.Context(), c.Query.Matrix()))
		for field, values := range map[string][]float64{"log_evidence": {got.LogEvidence}, "link_mean": link.Mean, "link_variance": link.LatentVar} {
			reference.Match(t, c.Name+": "+field, flatten(c.Want[field]), values, c.Tolerance)
		}
	}
}

func TestPropagationExplainsBadInput(t *testing.T) {
	r := equivalence.Regression{Basis: basis.Polynomial(1), Prior: equivalence.Prior{Alpha: 1}}
	flat := equivalence.Regression{Basis: r.Basis, Prior: equivalence.Prior{Flat: []int{0, 1}}}
	labels := gp.Series([]float64{0, 1, 2, 3}, []float64{0, 0, 1, 1})
	for want, err := range map[string]error{
		"y is 2 in row 1":    failure(r.Propagate(t.Context(), gp.Bernoulli(), gp.Series(ones(2), []float64{0, 2}))),
		"must be a count":    failure(r.Propagate(t.Context(), gp.Poisson(), gp.Series(ones(1), []float64{0.5}))),
		"another likelihood": failure(r.Propagate(t.Context(), nil, labels)),
		"no Gaussian noise":  failure(nineGaussians().Propagate(t.Context(), gp.Bernoulli(), labels)),
		"does not settle":    failure(flat.Propagate(t.Context(), gp.Bernoulli(), labels)),
		"not of counts":      failure(r.Propagate(t.Context(), gp.Bernoulli(), gp.Data{X: labels.X, Y: labels.Y, Exposure: ones(4)})),
		"use Propagate":      failure(nineGaussians().Condition(t.Context(), gp.Data{X: labels.X, Y: labels.Y, Exposure: ones(4)})),
	} {
		assert.ErrorContains(t, err, want)
	}
}

func TestTwinsPassOnAnyRows(t *testing.T) {
	for _, d := range []gp.Data{sinusoid(300, 0), gp.Series(ones(1), ones(1)), gp.Series([]float64{-1e300, 0, 0}, []float64{5, 1e-300, 5})} {
		twins := must(equivalence.Twins(t.Context(), d))
		assert.Len(t, twins, 7)
		for _, twin := range twins {
			assert.True(t, twin.Passed, "%+v", twin)
		}
	}
}
