package kernels_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/numeric/jet"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

// jetAt moves both points in their first column.
func jetAt(k kernels.Kernel, x, y []float64) (jet.Number, error) {
	moving, left, right := make([]bool, len(x)), make([]jet.Number, len(x)), make([]jet.Number, len(x))
	for d := range x {
		left[d].Value, right[d].Value = x[d], y[d]
	}
	moving[0], left[0].ByX, right[0].ByY = true, 1, 1
	formula, err := kernels.Sum(k).(jet.Provider).Jet(moving)
	if err != nil {
		return jet.Number{}, err
	}
	return formula(left, right), nil
}

// derivative is a central difference of the fourth order.
func derivative(f func(x []float64) float64, x []float64) float64 {
	const step = 1e-4
	at := func(steps float64) float64 {
		moved := slices.Clone(x)
		moved[0] += steps * step
		return f(moved)
	}
	return (8*(at(1)-at(-1)) - at(2) + at(-2)) / (12 * step)
}

// Every kernel in the catalog's samples either has exact slopes or is known to have none.
func TestSlopesMatchDifferences(t *testing.T) {
	for _, text := range append(slices.Clone(samples),
		"matern(nu=3.2, length=[0.8, 1])", "rbf*select(1, matern12 + same)", "select([1, 0], rq(length=[1, 2])*linear)",
		"basis(polynomial(3) + linear([1, 0]) + radial(centers=[[0, 1], [1, 0]], width=0.7))", "basis(gaussian(3, 0, 1, 0.4) + sigmoid(3, 0, 1, 0.2) + fourier(2, 3))",
	) {
		k, err := kernels.Parse(text)
		require.NoError(t, err)
		columns := slices.IndexFunc([]int{3, 2, 1}, func(n int) bool { return kernels.Check(k, zeros(n)) == nil })
		require.GreaterOrEqual(t, columns, 0, text)
		x, y := []float64{0.3, 1, 0.8}[:3-columns], []float64{0.7, 2, 0.1}[:3-columns]
		apart, err := jetAt(k, x, y)
		if err != nil {
			require.ErrorIs(t, err, kernels.ErrUnsupported, text)
			assert.Regexp(t, `matern12|manhattan|nu=0\.|brownian|as a category`, text+err.Error())
			continue
		}
		near := func(want, got, tolerance float64) {
			assert.InDelta(t, want, got, tolerance*max(1, math.Abs(want)), text)
		}
		near(k.Eval(x, y), apart.Value, 1e-13)
		near(derivative(func(x []float64) float64 { return k.Eval(x, y) }, x), apart.ByX, 1e-8)
		near(derivative(func(y []float64) float64 { return k.Eval(x, y) }, y), apart.ByY, 1e-8)

		together, _ := jetAt(k, x, x)
		const step = 1e-8 // so short, because the slope of a matern32 has a kink here
		below, above := slices.Clone(x), slices.Clone(x)
		below[0], above[0] = x[0]-step, x[0]+step
		low, _ := jetAt(k, x, below)
		high, _ := jetAt(k, x, above)
		near((high.ByX-low.ByX)/(above[0]-below[0]), together.ByBoth, 1e-6)
	}
}

func zeros(columns int) *mat.Dense { return mat.NewDense(1, columns, nil) }

func TestSomeFunctionsHaveNoSlope(t *testing.T) {
	for want, k := range map[string]kernels.Kernel{
		"matern12 have no slope": kernels.Sum(kernels.RBF(), kernels.Matern12()),
		"matern have no slope":   kernels.Matern(1),
		"brownian have no slope": kernels.Brownian(),
		"as a category":          kernels.Same(),
		"onehot":                 kernels.Basis(basis.OneHot(0, 2)),
		"custom kernel":          kernels.Func(func(x, y []float64) float64 { return x[0] * y[0] }),
		"basis of your own":      kernels.Basis(basis.Func(1, func(dst, x []float64) { dst[0] = x[0] })),
	} {
		_, err := jetAt(k, []float64{1}, []float64{2})
		require.ErrorIs(t, err, kernels.ErrUnsupported, want)
		assert.ErrorContains(t, err, want)
	}
}
