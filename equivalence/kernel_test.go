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
	"example.com/covary/kernels/kerneltest"
)

func TestDerivedKernelsAreOrdinaryKernels(t *testing.T) {
	r := nineGaussians()
	general := equivalence.Prior{Cov: symmetric([][]float64{{2, 1, 0}, {1, 2, -1}, {0, -1, 3}}), Flat: []int{2}}
	for name, k := range map[string]kernels.Kernel{
		"isotropic":  equivalence.Kernel(basis.Polynomial(2), r.Prior),
		"general":    equivalence.Kernel(basis.Polynomial(2), general),
		"equivalent": must(must(r.Condition(t.Context(), sinusoid(9, 0.2))).EquivalentKernel()),
		"composed":   kernels.Sum(kernels.RBF(), kernels.Product(kernels.Matern32(), equivalence.Kernel(r.Basis, r.Prior))),
	} {
		assert.NoError(t, kerneltest.Check(k, nil), name)
	}
}

func TestNamedBasesGiveModelsWithText(t *testing.T) {
	r := nineGaussians()
	assert.Equal(t, "0.5*basis(gaussian(count=9, min=0, max=1, width=0.1))", must(kernels.Format(r.Model().Kernel)))
	r.Prior.Flat = []int{0}
	assert.Equal(t, "0.5*basis(gaussian(count=9, min=0, max=1, width=0.1, bias=false))", must(kernels.Format(r.Model().Kernel)))
	assert.Equal(t, gp.ConstantTrend(), r.Model().Trend)

	r.Basis = basis.Concat(basis.WithoutBias(basis.Fourier(1, 1)), basis.Polynomial(1))
	assert.True(t, must(equivalence.Verify(t.Context(), r, sinusoid(9, 0.2), nil)).Passed, "weight 0 is not the bias")
}

func TestMeanIsAWeightedSumOfTargets(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t, limits{zeroMean: true, minRows: 1})
		post := p.condition(t)
		p.data.Y = p.uniform(1, len(p.data.Y), 5).RawRowView(0) // the weights serve any other targets too
		weighted := product(must(post.Weights(t.Context(), p.query)), column(p.data.Y...))
		requireNear(t, must(p.condition(t).Predict(t.Context(), p.query)).Mean, entries(weighted), 1e-9)
	})
}

func TestEquivalentKernelIsWeightsCovarianceAndInnerProduct(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t, limits{sharedNoise: true, minRows: 1})
		post := p.condition(t)
		e, psi := must(post.EquivalentKernel()), design(must(post.EquivalentBasis()), p.query)
		inFunctionSpace := must(p.Model().Condition(t.Context(), p.data))
		requireNear(t, entries(must(inFunctionSpace.Weights(t.Context(), p.query))), entries(must(kernels.Cross(e, p.query, p.data.X))), 1e-8)
		cov := entries(must(inFunctionSpace.Joint(t.Context(), p.query)).LatentCov)
		floats.Scale(p.beta, cov)
		requireNear(t, cov, entries(must(kernels.Gram(e, p.query))), 1e-8)
		requireNear(t, cov, entries(product(psi, psi.T())), 1e-8)
	})
}

func TestEquivalentKernelIsLocal(t *testing.T) {
	d := sinusoid(101, 0.2)
	slice := func(b basis.Basis) []float64 {
		r := equivalence.Regression{Basis: b, Prior: equivalence.Prior{Alpha: 1e-6}, Noise: gp.NoiseVariance(0.04)}
		return entries(must(must(r.Condition(t.Context(), d)).Weights(t.Context(), column(0.4))))
	}
	for _, b := range []basis.Basis{basis.Gaussian(9, 0, 1, 0.1), basis.Polynomial(9), basis.Sigmoid(9, 0, 1, 0.1)} {
		assert.InDelta(t, 40, floats.MaxIdx(slice(b)), 3)
		assert.Negative(t, slices.Min(slice(b)))
	}
	assert.Zero(t, floats.MaxIdx(slice(basis.Polynomial(1))), "a straight line leans on the end of the data")
}

func TestDenseBumpsAreTheRBFKernel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.Float64Range(0.05, 2).Draw(t, "width")
		step := width * rapid.Float64Range(0.2, 0.7).Draw(t, "spacing over width")
		count, x := int((1+16*width)/step)+2, grid(23, 0, 1)
		bumps := basis.WithoutBias(basis.Gaussian(count, -8*width, -8*width+step*float64(count-1), width))
		k := equivalence.Kernel(bumps, equivalence.Prior{Alpha: width * math.SqrtPi / step})
		requireNear(t, entries(must(kernels.Gram(kernels.RBF(math.Sqrt2*width), x))), entries(must(kernels.Gram(k, x))), 1e-8)
	})
}

func TestVarianceFarFromTheData(t *testing.T) {
	r, d, far := nineGaussians(), sinusoid(25, 0.2), mat.NewDense(1, 1, []float64{30})
	post := must(r.Condition(t.Context(), d))
	assert.InEpsilon(t, post.WeightCov().At(0, 0), must(post.Predict(t.Context(), far)).LatentVar[0], 1e-14, "that of the bias")

	r.Basis = basis.WithoutBias(r.Basis)
	assert.Zero(t, must(must(r.Condition(t.Context(), d)).Predict(t.Context(), far)).LatentVar[0])

	model := gp.Model{Kernel: kernels.Scale(3, kernels.RBF(0.14)), Noise: r.Noise}
	assert.InEpsilon(t, 3, must(must(model.Condition(t.Context(), d)).Predict(t.Context(), far)).LatentVar[0], 1e-14)
	model.Trend = gp.ConstantTrend()
	require.Greater(t, must(must(model.Condition(t.Context(), d)).Predict(t.Context(), far)).LatentVar[0], 3.1)
}
