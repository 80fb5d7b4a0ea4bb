package equivalence_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/covary/equivalence"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

// assertRootRate checks that the error over 256 times the features is 16 times
// smaller. A wrong spectrum would leave an error that does not fall.
func assertRootRate(t *testing.T, k kernels.Kernel, draw func(count int, seed uint64) (basis.Basis, error)) {
	random := rand.New(rand.NewPCG(5, 6))
	x := (&problem{random: random}).uniform(6, 2, 1)
	want := entries(must(kernels.Gram(k, x)))
	rms := func(count, repeats int) float64 {
		var sum float64
		for range repeats {
			phi := design(must(draw(count, random.Uint64())), x)
			sum += math.Pow(floats.Distance(want, entries(product(phi, phi.T())), 2), 2)
		}
		return math.Sqrt(sum / float64(repeats))
	}
	assert.InDelta(t, -0.5, math.Log(rms(4096, 12)/rms(16, 60))/math.Log(256), 0.1)
}

func TestFourierFeaturesConverge(t *testing.T) {
	for _, text := range []string{
		"rbf(0.7)", "matern12([0.7, 2])", "matern32(0.7)", "matern52(0.7)", "matern(0.2, 0.7)", "rq([0.7, 2], 0.4)",
		"periodic(1.2, 0.8)", "3*rbf*cosine(1.5)", "0.5 + 2*select([1], matern32(0.5)) + 0*rbf",
	} {
		t.Run(text, func(t *testing.T) {
			k := must(kernels.Parse(text))
			assertRootRate(t, k, func(count int, seed uint64) (basis.Basis, error) {
				return equivalence.FourierFeatures(k, 2, count, seed)
			})
		})
	}
}

func TestErfUnitsConverge(t *testing.T) {
	assertRootRate(t, kernels.Arcsine(0.4, 3), func(count int, seed uint64) (basis.Basis, error) {
		return equivalence.ErfUnits(0.4, 3, 2, count, seed)
	})
}

func TestNystromIsExactOnItsLandmarks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t, limits{minRows: 1})
		k := must(kernels.Parse(rapid.SampledFrom([]string{"rbf", "matern32", "linear", "arcsine", "periodic + rq"}).Draw(t, "kernel")))
		approximation := kernels.Basis(must(equivalence.Nystrom(k, p.data.X)))
		requireNear(t, entries(must(kernels.Gram(k, p.data.X))), entries(must(kernels.Gram(approximation, p.data.X))), 1e-12)
		// Dropping an eigenvalue λ changes these by up to √λ.
		requireNear(t, entries(must(kernels.Cross(k, p.query, p.data.X))), entries(must(kernels.Cross(approximation, p.query, p.data.X))), 1e-6)
		exact := must(kernels.Diag(k, p.query))
		for i, v := range must(kernels.Diag(approximation, p.query)) {
			require.LessOrEqual(t, v, exact[i]*1.001)
		}
	})
}

func TestNystromOnTheDataIsTheProcess(t *testing.T) {
	r, d := nineGaussians(), sinusoid(20, 0.2)
	model := r.Model()
	model.Kernel = kernels.Matern32(0.3)
	r.Basis, r.Prior.Alpha = must(equivalence.Nystrom(model.Kernel, d.X)), 1
	assert.True(t, must(equivalence.VerifyModel(t.Context(), r, model, d, nil)).Passed)
	assert.Error(t, basis.Check(r.Basis, 2))
	assert.Equal(t, 2, must(equivalence.Nystrom(kernels.Linear(), mat.NewDense(3, 2, []float64{1, 0, 0, 1, 1, 1}))).Len(2))
}
