package kernels_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/kernels"
	"example.com/covary/kernels/kerneltest"
)

func TestParamsAreNamedLeftToRight(t *testing.T) {
	var got []string
	for _, p := range kernels.Params(parse(t, "2*rbf([3, 4]) + 5*select(0, rbf(6))*periodic(7, 8) + 9 + 10*(11*rq(12, 13) + linear)")) {
		got = append(got, fmt.Sprint(p.Name, " ", p.Value, " ", p.Kind))
	}
	assert.Equal(t, []string{
		"rbf#1.variance 2 variance", "rbf#1.length[0] 3 length", "rbf#1.length[1] 4 length",
		"rbf#2.variance 5 variance", "rbf#2.length 6 length", "periodic.length 7 unitless", "periodic.period 8 period",
		"constant#1.variance 9 variance", "constant#2.variance 10 variance",
		"rq.variance 11 variance", "rq.length 12 length", "rq.alpha 13 unitless",
	}, got)
}

func TestEditsReturnCopies(t *testing.T) {
	k := parse(t, "2*rbf([3, 4]) + periodic")
	fixed, err := kernels.Fix(k, "rbf.length", "period")
	require.NoError(t, err)
	moved, err := kernels.WithParams(fixed, []float64{5, 6, 7, 8, 9})
	require.NoError(t, err)
	assert.Equal(t, "5*rbf(length=[fixed(6), fixed(7)]) + periodic(length=8, period=fixed(9))", fmt.Sprint(moved))
	assert.Equal(t, "2*rbf(length=[3, 4]) + periodic(length=1, period=1)", fmt.Sprint(k))

	_, err = kernels.Fix(k, "alpha")
	assert.ErrorContains(t, err, `no parameter "alpha" among ["rbf.variance"`)
	_, err = kernels.WithParams(k, []float64{1})
	assert.ErrorIs(t, err, kernels.ErrModel)
	bounded, err := kernels.Bound(kernels.RBF(), "length", 10, 100)
	require.NoError(t, err)
	assert.Equal(t, "rbf(length=bounded(10, 10, 100))", fmt.Sprint(bounded))
	_, err = kernels.Bound(k, "variance", 4, 3)
	assert.ErrorContains(t, err, "must be in order")
}

// slope is a user's kernel with every optional interface. Its error is a
// fraction by which the named fast path is wrong.
type slope struct{ scale, blockError, gradientError float64 }

func (k slope) Eval(x, y []float64) float64 {
	return k.scale * mat.Dot(mat.NewVecDense(len(x), x), mat.NewVecDense(len(y), y))
}

func (k slope) Params() []kernels.Param { return []kernels.Param{{Name: "scale", Value: k.scale}} }

func (k slope) WithParams(values []float64) kernels.Kernel {
	k.scale = values[0]
	return k
}

func (k slope) Block(dst, x, y *mat.Dense) {
	dst.Mul(x, y.T())
	dst.Scale(k.scale*(1+k.blockError), dst)
}

func (k slope) AddGradient(grad []float64, w, x, y *mat.Dense) {
	var terms mat.Dense
	terms.Mul(x, y.T())
	terms.MulElem(&terms, w)
	grad[0] += mat.Sum(&terms) * (1 + k.gradientError)
}

func TestUsersKernelsConformAndCompose(t *testing.T) {
	cauchy := kernels.Custom(func(p, x, y []float64) float64 { return 1 / (1 + (x[0]-y[0])*(x[0]-y[0])/(p[0]*p[0])) },
		kernels.Param{Name: "length", Value: 0.7, Kind: kernels.Length})
	plain := kernels.Func(func(x, y []float64) float64 { return x[0] * y[0] })
	k := kernels.Sum(kernels.Product(cauchy, kernels.RBF(2), slope{scale: 3}), plain)
	require.NoError(t, kerneltest.Check(k, nil))

	_, err := kernels.Format(k)
	assert.ErrorIs(t, err, kernels.ErrUnsupported)
	assert.Equal(t, "custom(length=0.7)*rbf(length=2)*custom(scale=3) + custom", fmt.Sprint(k))
	moved, err := kernels.WithParams(slope{scale: 3}, []float64{4})
	require.NoError(t, err)
	assert.Equal(t, slope{scale: 4}, kernels.Describe(moved).Custom)
}

func TestKerneltestRejectsBadKernels(t *testing.T) {
	for want, k := range map[string]kernels.Kernel{
		"not symmetric":              kernels.Func(func(x, y []float64) float64 { return x[0] * y[0] * y[0] }),
		"not positive semi-definite": kernels.Func(func(x, y []float64) float64 { return math.Exp(-math.Pow(math.Abs(x[0]-y[0]), 2.1)) }),
		"not finite":                 kernels.Func(func(x, y []float64) float64 { return math.Sin(x[0]-y[0]) / (x[0] - y[0]) }),
		"Gram differs from Eval":     slope{scale: 1, blockError: 1e-9},
		"gradient by ln custom":      slope{scale: 1, gradientError: 1e-4},
		"takes no inputs":            kernels.Select([]int{7}, kernels.RBF()),
		// The cosine of the distance is a valid kernel on a line only.
		"with 2 input columns: not positive": kernels.Func(func(x, y []float64) float64 {
			return math.Cos(3 * math.Sqrt(kernels.Linear(y...).Eval(x, x)))
		}),
	} {
		assert.ErrorContains(t, kerneltest.Check(k, nil), want)
	}
}

func TestKerneltestAcceptsAwkwardKernels(t *testing.T) {
	for name, k := range map[string]kernels.Kernel{
		"needs two columns": kernels.Func(func(x, y []float64) float64 { return x[0]*y[0] + x[1]*y[1] }),
		"tiny period":       kernels.Cosine(1e-3),
		"ends at its bound": kernels.Custom(func(p, x, y []float64) float64 { return 1 + math.Pow(1-p[0], 1.5)*x[0]*y[0] },
			kernels.Param{Name: "share", Value: 1, Max: 1}),
	} {
		assert.NoError(t, kerneltest.Check(k, nil), name)
		grad, err := kernels.Gradient(k, mat.NewDense(1, 1, []float64{1}), mat.NewDense(1, 2, []float64{1, 2}), mat.NewDense(1, 2, []float64{2, 3}))
		require.NoError(t, err)
		assert.False(t, floats.HasNaN(grad), name)
	}
}
