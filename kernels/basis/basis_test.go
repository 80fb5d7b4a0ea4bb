package basis_test

import (
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"example.com/covary/internal/fault"
	"example.com/covary/kernels/basis"
)

func values(b basis.Basis, x ...float64) []float64 {
	dst := make([]float64, b.Len(len(x)))
	b.Eval(dst, x)
	return dst
}

var negated = basis.Func(1, func(dst, x []float64) { dst[0] = -x[0] })

func TestValues(t *testing.T) {
	half := math.Exp(-0.5)
	for name, c := range map[string]struct{ got, want []float64 }{
		"constant":      {values(basis.Polynomial(0), 2, 3), []float64{1}},
		"plane":         {values(basis.Polynomial(1), 2, 3), []float64{1, 2, 3}},
		"powers":        {values(basis.Polynomial(4), 2), []float64{1, 2, 4, 8, 16}},
		"monomials":     {values(basis.Polynomial(3), 2, 3), []float64{1, 2, 3, 4, 6, 9, 8, 12, 18, 27}},
		"gaussian":      {values(basis.Gaussian(3, 1, 5, 2), 3), []float64{1, half, 1, half}},
		"one bump":      {values(basis.Gaussian(1, 1, 5, 2), 3), []float64{1, half}},
		"sigmoid":       {values(basis.Sigmoid(2, 1, 3, 2), 3), []float64{1, 1 / (1 + 1/math.E), 0.5}},
		"far sigmoid":   {values(basis.Sigmoid(1, 0, 0, 1), -1e300), []float64{1, 0}},
		"fourier":       {values(basis.Fourier(2, 4), 1), []float64{1, 0, 1, -1, 0}},
		"far fourier":   {values(basis.Fourier(2, 4), 4e15+1), []float64{1, 0, 1, -1, 0}},
		"radial":        {values(basis.Radial(mat.NewDense(2, 2, []float64{0, 0, 3, 4}), 5), 3, 4), []float64{1, half, 1}},
		"concatenation": {values(basis.Concat(basis.Polynomial(1), negated, basis.Polynomial(0)), 2), []float64{1, 2, -2, 1}},
		"without bias":  {values(basis.WithoutBias(basis.Concat(basis.Polynomial(2), negated)), 2), []float64{2, 4, -2}},
	} {
		require.Len(t, c.got, len(c.want), name)
		assert.InDeltaSlice(t, c.want, c.got, 1e-15, name)
	}
}

// At distinct primes, distinct monomials have distinct values.
func TestPolynomialHasEachMonomialOnce(t *testing.T) {
	primes := []float64{2, 3, 5, 7, 11}
	for columns := 1; columns <= len(primes); columns++ {
		for degree := range 6 {
			seen := map[float64]bool{}
			for _, v := range values(basis.Polynomial(degree), primes[:columns]...) {
				seen[v] = true
			}
			assert.Len(t, seen, combin.Binomial(columns+degree, degree))
			assert.NotContains(t, seen, 0.0)
		}
	}
}

func TestEvalAllocatesNothing(t *testing.T) {
	b := basis.Concat(basis.Polynomial(3), basis.Gaussian(3, 0, 1, 1), basis.Fourier(2, 1))
	dst, x := make([]float64, b.Len(1)), []float64{0.3}
	assert.Zero(t, testing.AllocsPerRun(10, func() { b.Eval(dst, x) }))
}

func TestRadialCopiesItsCenters(t *testing.T) {
	centers := mat.NewDense(1, 1, []float64{2})
	b := basis.Radial(centers, 1)
	centers.Set(0, 0, 50)
	assert.Equal(t, []float64{1, 1}, values(b, 2))
}

type picky struct{ basis.Basis }

func (picky) Check(int) error { return errors.New("never suits") }

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		basis   basis.Basis
		columns int
		want    string
	}{
		{nil, 1, "is nil"},
		{basis.Concat(basis.Polynomial(1), nil), 1, "is nil"},
		{basis.Concat(), 1, "no functions"},
		{basis.WithoutBias(basis.Polynomial(0)), 0, "no functions"},
		{basis.Polynomial(-1), 1, "degree is -1"},
		{basis.Polynomial(math.MaxInt), 1, "degree is"},
		{basis.Polynomial(9000), 9000, "more than 10000"},
		{basis.Concat(basis.Fourier(3000, 1), basis.Fourier(3000, 2)), 1, "more than 10000"},
		{basis.Gaussian(0, 0, 1, 1), 1, "count is 0"},
		{basis.Gaussian(3, 1, 0, 1), 1, "min is 1"},
		{basis.Gaussian(3, 0, math.Inf(1), 1), 1, "max is +Inf"},
		{basis.Sigmoid(3, 0, 1, math.NaN()), 1, "width is NaN"},
		{basis.Sigmoid(3, 0, 1, 1), 2, "one input column"},
		{basis.Fourier(1, 0), 1, "period is 0"},
		{basis.Radial(nil, 1), 1, "no centers"},
		{basis.Radial(mat.NewDense(1, 2, nil), 1), 3, "2 coordinates, not 3"},
		{basis.Radial(mat.NewDense(1, 1, []float64{math.NaN()}), 1), 1, "must be finite"},
		{basis.Func(2, nil), 1, "nil function"},
		{basis.Func(-2, negated.Eval), 1, "negative"},
		{basis.Concat(negated, picky{negated}), 1, "never suits"},
	} {
		err := basis.Check(c.basis, c.columns)
		require.ErrorIs(t, err, fault.ErrModel, c.want)
		assert.ErrorContains(t, err, c.want)
	}
	assert.NoError(t, basis.Check(basis.Radial(mat.NewDense(1, 2, nil), 1), 0))
}
