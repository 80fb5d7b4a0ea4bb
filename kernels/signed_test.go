package kernels_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/testkit/reference"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
	"example.com/covary/kernels/kerneltest"
)

func gramAt(t *testing.T, k kernels.Kernel, x ...float64) []float64 {
	gram, err := kernels.Gram(k, mat.NewDense(len(x), 1, x))
	require.NoError(t, err)
	return reference.Flat(gram)
}

func TestSigmoidValues(t *testing.T) {
	// One width times ln 3 past the location, the odds are 3 to 1.
	x := []float64{-2, -2 + 0.5*math.Log(3), -1e308, 1e308}
	for k, s := range map[string][]float64{"after(-2, 0.5)": {0.5, 0.75, 0, 1}, "before(-2, 0.5)": {0.5, 0.25, 1, 0}} {
		var want mat.Dense
		want.Outer(1, mat.NewVecDense(4, s), mat.NewVecDense(4, s))
		reference.Match(t, k, reference.Flat(&want), gramAt(t, parse(t, k), x...), 1e-15)
	}
}

func TestSameIsTheKernelOfOneHot(t *testing.T) {
	oneHot := parse(t, "basis(onehot(column=0, levels=3))")
	assert.Equal(t, "basis(onehot(column=0, levels=3))", fmt.Sprint(oneHot))
	assert.Equal(t, gramAt(t, oneHot, 0, 2, 1, 2, 0), gramAt(t, kernels.Same(), 0, 2, 1, 2, 0))
	assert.Equal(t, []float64{1, 0, 0, 0, 1, 0, 0, 0, 1}, gramAt(t, kernels.Same(), 1e-200, 0, -1e308))
	assert.ErrorContains(t, basis.Check(basis.OneHot(2, 3), 2), "no column 2")
}

func TestHammingValues(t *testing.T) {
	k := kernels.Hamming(1/math.Log(2), 1/math.Log(5))
	cross, err := kernels.Cross(k, mat.NewDense(1, 2, []float64{3, 7}), mat.NewDense(4, 2, []float64{3, 7, 4, 7, 3, -1, 0, 0}))
	require.NoError(t, err)
	reference.Match(t, "hamming", []float64{1, 0.5, 0.2, 0.1}, reference.Flat(cross), 1e-15)
}

func TestCategoryValues(t *testing.T) {
	k := parse(t, "category(2, 2, loadings=[1, 2, 3, -4], variances=[0.5, 1.5])")
	// The codes −1 and 2 were never seen: their loadings are (2, −1), and their variance is (5.5 + 26.5)/2.
	reference.Match(t, "category", []float64{
		5.5, -5, 0, 0,
		-5, 26.5, 10, 10,
		0, 10, 16, 5,
		0, 10, 5, 16,
	}, gramAt(t, k, 0, 1, -1, 2), 1e-15)
	assert.ErrorContains(t, kernels.Check(k, mat.NewDense(2, 1, []float64{0, 0.5})), "x is 0.5 in row 1")
	assert.ErrorContains(t, kernels.Check(kernels.Category(-1, 1e9), nil), "category.levels is -1")
}

func TestSignedBounds(t *testing.T) {
	for want, limits := range map[string][2]float64{
		"after(location=bounded(0, -inf, 0), width=1)": {math.Inf(-1), 0},
		"after(location=bounded(2, 0, inf), width=1)":  {0, math.Inf(1)},
		"after(location=bounded(-3, -5, -3), width=1)": {-5, -3},
		"after(location=2, width=1)":                   {math.Inf(-1), math.Inf(1)},
	} {
		k, err := kernels.Bound(kernels.After(2, 1), "location", limits[0], limits[1])
		require.NoError(t, err)
		assert.Equal(t, want, fmt.Sprint(k))
		low, high := kernels.Params(parse(t, want))[0].Limits()
		assert.Equal(t, limits, [2]float64{low, high})
	}
	assert.ErrorContains(t, kernels.Check(kernels.After(math.NaN(), 1), nil), "after.location is NaN")
}

func TestUsersKernelsMayHaveSignedParameters(t *testing.T) {
	line := func(p, x, y []float64) float64 { return (x[0] - p[0]) * (y[0] - p[0]) }
	for _, center := range []float64{0, -2} {
		assert.NoError(t, kerneltest.Check(kernels.Custom(line, kernels.Param{Name: "center", Value: center, Kind: kernels.Location}), nil))
	}
}

func TestNilKernelsGiveErrors(t *testing.T) {
	for _, k := range []kernels.Kernel{nil, kernels.Select([]int{0}, nil)} {
		_, err := kernels.WithParams(k, nil)
		assert.ErrorContains(t, err, "a kernel is nil")
		_, err = kernels.Fix(k)
		assert.ErrorContains(t, err, "a kernel is nil")
		_, err = kernels.Bound(k, "length", 1, 2)
		assert.ErrorContains(t, err, "a kernel is nil")
	}
}
