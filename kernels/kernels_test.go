package kernels_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/testkit/reference"
	"example.com/covary/kernels"
	"example.com/covary/kernels/kerneltest"
)

// samples has a row for every kernel, and for each way to combine them.
var samples = []string{
	"rbf(length=0.7)",
	"rbf(length=[0.5, 2, 1.1])",
	"matern12(length=0.6)",
	"matern12(length=[0.6, 1.5])",
	"matern32(length=[0.9, 2])",
	"matern52(length=[0.4, 1.3])",
	"matern(nu=0.01, length=[0.8, 1])",
	"matern(nu=0.7, length=[0.8, 1])",
	"matern(nu=1000000, length=0.8)",
	"rq(length=0.7, alpha=0.6)",
	"rq(length=[0.7, 1.4], alpha=30)",
	"periodic(length=0.8, period=0.7)",
	"cosine(period=1.7)",
	"seasonal(harmonics=9, decay=1.5, period=0.7)",
	"linear(center=[0.5, -1])",
	"polynomial(degree=3, offset=0.5)",
	"arcsine(bias=0.5, weight=3)",
	"brownian",
	"earth(2*matern32(length=150) + rq(length=400, alpha=2))",
	"after(location=1.2, width=0.3)",
	"before(location=-0.5, width=0.8)",
	"manhattan(length=[0.5, 2, 1.1])",
	"matern52(length=[0.4, 1.3], angle=25)",
	"rq(length=[2, 0.5], alpha=2, angle=-70)",
	"2*select([1, 0], warp(rbf(length=[1, 2]), knots=[[], [[0.1, 0.5, 2], [0, 1, 1.5]]])) + warp(matern32(length=1), knots=[[[0, 1], [0, 3]], []])",
	"same",
	"hamming(length=0.7)",
	"hamming(length=[0.5, 30])",
	"category(levels=3, rank=2, loadings=[0.5, -1, 0, 0.3, 2, 0.7], variances=[0.2, 1, 0.6])",
	"select([0], after(location=0, width=2)*rbf(length=1))*select([1], 0.5 + same)",
	"basis(polynomial(degree=2))",
	"2*rbf(length=3)*periodic(length=1, period=0.5) + 0.3*matern32(length=0.4) + 1.5",
	"1.2*select([0], matern52(length=0.6))*(0.4 + select([2, 1], rbf(length=[0.5, 2])))",
}

func parse(t require.TestingT, text string) kernels.Kernel {
	k, err := kernels.Parse(text)
	require.NoError(t, err)
	return k
}

func TestEveryKernelConforms(t *testing.T) {
	for _, text := range samples {
		t.Run(text, func(t *testing.T) { assert.NoError(t, kerneltest.Check(parse(t, text), nil)) })
	}
	for _, entry := range kernels.Catalog() {
		if entry.Name != "constant" {
			assert.Contains(t, strings.Join(samples, " "), entry.Name, "a kernel has no sample")
		}
	}
}

func TestReferenceValues(t *testing.T) {
	for _, c := range reference.Load[struct {
		Kernel            string
		Left, Right, Want reference.Rows
		Tolerance         float64
	}](t, "kernels.json") {
		k := parse(t, c.Kernel)
		cross, err := kernels.Cross(k, c.Left.Matrix(), c.Right.Matrix())
		require.NoError(t, err)
		reference.Match(t, c.Kernel, c.Want.Flat(), reference.Flat(cross), c.Tolerance)
		cross.Apply(func(i, j int, _ float64) float64 { return k.Eval(c.Left[i], c.Right[j]) }, cross)
		reference.Match(t, c.Kernel+" by Eval", c.Want.Flat(), reference.Flat(cross), c.Tolerance)
	}
}

func TestGeneralMaternMeetsItsClosedForms(t *testing.T) {
	for nu, closed := range map[float64]kernels.Kernel{
		0.5: kernels.Matern12(), 1.5: kernels.Matern32(), 2.5: kernels.Matern52(), 1e17: kernels.RBF(), 1e200: kernels.RBF(),
	} {
		general := kernels.Matern(nu)
		for r := 1e-12; r < 100; r *= 1.3 {
			x, y := []float64{0}, []float64{r}
			assert.InDelta(t, closed.Eval(x, y), general.Eval(x, y), 2e-15, "nu %v, r %v", nu, r)
		}
	}
}

func TestExtremeInputsStayFiniteAndExact(t *testing.T) {
	x := mat.NewDense(3, 1, []float64{1.7e9, 1.7e9 + 240e6, 1.7e9 + 60})
	gram, err := kernels.Gram(kernels.Periodic(1, 240), x)
	require.NoError(t, err)
	assert.Equal(t, 1.0, gram.At(0, 1), "a million whole periods")
	assert.InDelta(t, math.Exp(-1), gram.At(1, 2), 1e-15)

	for _, text := range []string{"rbf(1e-200)", "matern12(1e-200)", "matern52(1e-200)", "rq(1e-200)", "periodic(1e-200, 7)"} {
		gram, err := kernels.Gram(parse(t, text), x)
		require.NoError(t, err)
		reference.Match(t, text, []float64{1, 0, 0, 0, 1, 0, 0, 0, 1}, reference.Flat(gram), 1e-15)
	}
	// Far from the origin, 1 − k is (2/π)·√(4·weight·x²)/(2·weight·x²).
	assert.InEpsilon(t, 2/math.Pi/1e9, 1-kernels.Arcsine(1, 1).Eval([]float64{1e9}, []float64{1e9}), 1e-6)
}

func TestGramSpansManyTiles(t *testing.T) {
	x := mat.NewDense(300, 2, nil)
	x.Apply(func(i, d int, _ float64) float64 { return math.Sin(float64(i * (d + 2))) }, x)
	k := parse(t, "2*matern32(length=[1, 2]) + linear")
	gram, err := kernels.Gram(k, x)
	require.NoError(t, err)
	want := mat.NewDense(300, 300, nil)
	want.Apply(func(i, j int, _ float64) float64 { return k.Eval(x.RawRowView(i), x.RawRowView(j)) }, want)
	assert.True(t, mat.EqualApprox(want, gram, 1e-14))
}

func TestCheckNamesTheCause(t *testing.T) {
	x := mat.NewDense(2, 2, []float64{1, 2, -3, 4})
	for want, k := range map[string]kernels.Kernel{
		"rbf.length is -1":                    kernels.RBF(-1),
		"rbf.length[1] is NaN":                kernels.Scale(2, kernels.RBF(1, math.NaN())),
		"3 values for 2 input columns":        kernels.Matern32(1, 2, 3),
		"matern.nu is 0":                      kernels.Matern(0),
		"polynomial.degree is -2":             kernels.Polynomial(-2, 1),
		"constant.variance is -2":             kernels.Constant(-2),
		"brownian takes one column":           kernels.Brownian(),
		"x is -3 in row 1":                    kernels.Select([]int{0}, kernels.Brownian()),
		"select has column 2":                 kernels.Select([]int{2}, kernels.RBF()),
		"select needs at least one":           kernels.Select(nil, kernels.RBF()),
		"a kernel is nil":                     kernels.Sum(kernels.RBF(), nil),
		"parameter 0 of a custom kernel need": kernels.Custom(func(_, _, _ []float64) float64 { return 1 }, kernels.Param{Value: 1}),
	} {
		_, err := kernels.Gram(k, x)
		assert.ErrorIs(t, err, kernels.ErrModel, want)
		assert.ErrorContains(t, err, want)
	}
	_, err := kernels.Diag(kernels.RBF(), mat.NewDense(2, 1, []float64{0, math.Inf(1)}))
	assert.ErrorContains(t, err, "x is +Inf in row 1")
	_, err = kernels.Cross(kernels.RBF(), x, mat.NewDense(1, 3, nil))
	assert.ErrorIs(t, err, kernels.ErrData)
	_, err = kernels.Gram(kernels.RBF(), mat.NewDense(70_000, 1, nil))
	assert.ErrorIs(t, err, kernels.ErrTooLarge)
}

func TestNoRowsGiveEmptyResults(t *testing.T) {
	gram, err := kernels.Gram(kernels.RBF(), nil)
	require.NoError(t, err)
	assert.True(t, gram.IsEmpty())
	cross, err := kernels.Cross(kernels.RBF(), mat.NewDense(2, 1, nil), (*mat.Dense)(nil))
	require.NoError(t, err)
	assert.True(t, cross.IsEmpty())
}
