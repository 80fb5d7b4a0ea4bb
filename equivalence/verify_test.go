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
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

func TestTheTwoSidesAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t, limits{})
		report := must(equivalence.Verify(t.Context(), p.Regression, p.data, p.query))
		require.True(t, report.Passed, "%v", report)
	})
}

// However bad the conditioning, rounding is never reported as a disagreement.
func TestToleranceCoversRounding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t, limits{decades: 7})
		floats.AddConst(rapid.SampledFrom([]float64{0, 1e3, 1e9}).Draw(t, "offset"), p.data.Y)
		report := must(equivalence.Verify(t.Context(), p.Regression, p.data, p.query))
		require.NotEqual(t, report.Passed, report.IllConditioned, "%v", report)
	})
}

func TestWrongModelsAreCaught(t *testing.T) {
	r, d := nineGaussians(), sinusoid(25, 0.2)
	d.NoiseVar = slices.Repeat([]float64{0.01}, 25)
	for name, spoil := range map[string]func(*gp.Model){
		"prior off by a millionth": func(m *gp.Model) { m.Kernel = kernels.Scale(1+1e-6, m.Kernel) },
		"noise off by a millionth": func(m *gp.Model) { m.Noise = gp.NoiseVariance(0.04 * (1 + 1e-6)) },
		"dropped noise":            func(m *gp.Model) { m.Noise = nil },
		"dropped bias":             func(m *gp.Model) { m.Kernel = equivalence.Kernel(basis.WithoutBias(r.Basis), r.Prior) },
	} {
		model := r.Model()
		spoil(&model)
		report := must(equivalence.VerifyModel(t.Context(), r, model, d, nil))
		assert.False(t, report.Passed || report.IllConditioned, name)
		for _, gap := range []equivalence.Gap{report.Mean, report.Covariance, report.LogEvidence, report.EquivalentKernel, report.Sums} {
			assert.Greater(t, gap.Measured, gap.Tolerance, "%s\n%v", name, report)
		}
		assert.Contains(t, report.String(), "DIFFERS")
	}
}

func TestFailureOfFunctionSpaceDoesNotPass(t *testing.T) {
	r := nineGaussians()
	report := must(equivalence.VerifyModel(t.Context(), r, gp.Model{Kernel: r.Model().Kernel}, sinusoid(25, 0.2), nil))
	assert.False(t, report.Passed || report.IllConditioned)
	require.ErrorIs(t, report.Failure, gp.ErrNotPositiveDefinite)
	assert.Contains(t, report.String(), "Function space fails")
}

// (1 + xx′)² = 1 + 2xx′ + x²x′².
func TestKernelDerivedByHand(t *testing.T) {
	r := nineGaussians()
	r.Basis, r.Prior = basis.Polynomial(2), equivalence.Prior{Cov: symmetric([][]float64{{1, 0, 0}, {0, 2, 0}, {0, 0, 1}})}
	report := must(equivalence.VerifyModel(t.Context(), r, gp.Model{Kernel: kernels.Polynomial(2, 1), Noise: r.Noise}, sinusoid(9, 0.2), nil))
	assert.True(t, report.Passed, "%v", report)
}

func TestNoDigitsLeftDoesNotPass(t *testing.T) {
	for _, degree := range []int{2, 5} {
		r, d := nineGaussians(), sinusoid(40, 0.2)
		r.Basis, d.X = basis.Polynomial(degree), grid(40, 1960, 2020)
		report := must(equivalence.Verify(t.Context(), r, d, nil))
		assert.True(t, report.IllConditioned)
		assert.False(t, report.Passed)
		assert.Contains(t, report.String(), "too ill-conditioned to compare")
	}
}

func TestTargetsOfZeroPass(t *testing.T) {
	d := gp.Data{X: grid(5, 0, 1), Y: make([]float64, 5)}
	assert.True(t, must(equivalence.Verify(t.Context(), nineGaussians(), d, nil)).Passed)
}

func TestSumsFollowTheirClosedForm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t, limits{proper: true, minRows: 1})
		p.Basis = basis.Concat(basis.Polynomial(0), basis.WithoutBias(p.Basis))
		p.m, p.Prior.Mean = p.Basis.Len(p.columns), nil
		if p.Prior.Cov != nil {
			p.Prior.Cov = p.covariance(p.m, 1)
		}
		_, s0, _ := p.textbook()
		post := p.condition(t)
		want := ones(p.query.RawMatrix().Rows)
		floats.Sub(want, entries(product(design(p.Basis, p.query), post.WeightCov(), inverse(s0).ColView(0))))
		report := must(equivalence.Verify(t.Context(), p.Regression, p.data, p.query))
		requireNear(t, want, report.ClosedForm, 1e-10)
		requireNear(t, want, report.WeightSums, 1e-10)
		requireNear(t, want, must(post.WeightSums(t.Context(), p.query)), 1e-10)
		require.False(t, report.SumsToOne)

		p.Prior.Flat = []int{0}
		report = must(equivalence.Verify(t.Context(), p.Regression, p.data, p.query))
		require.True(t, report.SumsToOne && report.Passed, "%v", report)
		require.Equal(t, ones(len(want)), report.ClosedForm)
		requireNear(t, ones(len(want)), report.WeightSums, 1e-10)
	})
}

func TestSumIsNotOneUnderAProperPrior(t *testing.T) {
	report := must(equivalence.Verify(t.Context(), nineGaussians(), sinusoid(2, 0.2), column(0.5)))
	assert.Less(t, report.WeightSums[0], 0.7)
	assert.Contains(t, report.String(), "would be exactly one")
}

func TestConstantSpreadOverSeveralFunctions(t *testing.T) {
	r := nineGaussians()
	r.Basis = basis.Func(3, func(dst, x []float64) { dst[0], dst[1], dst[2] = math.Sin(5*x[0]), x[0], 1-x[0] })
	report := must(equivalence.Verify(t.Context(), r, sinusoid(9, 0.2), nil))
	requireNear(t, report.WeightSums, report.ClosedForm, 1e-13)
	assert.False(t, report.SumsToOne)
	r.Prior.Flat = []int{1, 2}
	report = must(equivalence.Verify(t.Context(), r, sinusoid(9, 0.2), nil))
	assert.True(t, report.Passed && report.SumsToOne, "%v", report)

	r.Basis, r.Prior.Flat = basis.WithoutBias(basis.Polynomial(2)), nil
	report = must(equivalence.Verify(t.Context(), r, sinusoid(9, 0.2), nil))
	assert.Nil(t, report.ClosedForm)
	assert.Contains(t, report.String(), "holds no constant")
}

func TestEveryKernelSumsToOneUnderAConstantTrend(t *testing.T) {
	withArguments := map[string]string{
		"matern": "matern(nu=0.8)", "polynomial": "polynomial(degree=3)", "basis": "basis(sigmoid)", "select": "select([0], rbf)",
		"earth": "earth(rbf(100))", "warp": "warp(rbf, [[[0, 1, 3], [0, 2, 3]]])",
	}
	for _, entry := range kernels.Catalog() {
		text := entry.Name
		if full, ok := withArguments[text]; ok {
			text = full
		}
		t.Run(text, rapid.MakeCheck(func(t *rapid.T) {
			x := rapid.SliceOfN(rapid.Float64Range(0, 3), 1, 12).Draw(t, "x")
			for i := 0; i < len(x) && text == "category"; i++ {
				x[i] = math.Floor(x[i])
			}
			model := gp.Model{Kernel: must(kernels.Parse(text)), Noise: gp.NoiseVariance(0.1), Trend: gp.ConstantTrend()}
			rows, at := column(x...), grid(4, 0, 6)
			if entry.Name == "earth" { // which takes two columns
				slant := mat.NewDense(1, 2, []float64{1, 0.5})
				rows, at = product(rows, slant), product(at, slant)
			}
			weights := must(must(model.Condition(t.Context(), gp.Data{X: rows, Y: x})).Weights(t.Context(), at))
			requireNear(t, ones(4), entries(product(weights, column(ones(len(x))...))), 1e-10)
		}))
	}
}

func TestUnevenNoiseUnderATrendIsNoDisagreement(t *testing.T) {
	r := equivalence.Regression{Basis: basis.Polynomial(1), Prior: equivalence.Prior{Flat: []int{0, 1}}}
	for _, variance := range []float64{3e2, 7e4, 1e7} {
		d := gp.Data{X: column(0, 1), Y: []float64{0.3, -0.1}, NoiseVar: []float64{0.1, variance}}
		report := must(equivalence.Verify(t.Context(), r, d, grid(7, -0.3, 1)))
		assert.True(t, report.Passed, "%v", report)
	}
}
