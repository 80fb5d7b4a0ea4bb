package basis_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/covary/internal/fault"
	"example.com/covary/kernels/basis"
)

func TestTextRoundTrip(t *testing.T) {
	positive, count := rapid.Float64Range(1e-300, 1e300), rapid.IntRange(1, 6)
	part := rapid.Custom(func(t *rapid.T) basis.Basis {
		n, a, b := count.Draw(t, "n"), positive.Draw(t, "a"), positive.Draw(t, "b")
		chosen := rapid.SampledFrom([]basis.Basis{
			basis.Polynomial(n), basis.Gaussian(n, -a, b, a), basis.Sigmoid(n, -b, a, b), basis.Fourier(n, a),
			basis.Radial(mat.NewDense(1, 2, []float64{a, -b}), b), basis.Radial(mat.NewDense(2, 1, []float64{a, -b}), b),
			basis.Radial(mat.NewDense(1, 1, []float64{a}), b),
		}).Draw(t, "basis")
		if rapid.Bool().Draw(t, "bias") {
			return chosen
		}
		return basis.WithoutBias(chosen)
	})
	rapid.Check(t, func(t *rapid.T) {
		b := basis.Concat(rapid.SliceOfN(part, 1, 3).Draw(t, "parts")...)
		text, err := basis.Format(b)
		require.NoError(t, err)
		again, err := basis.Parse(text)
		require.NoError(t, err)
		assert.Equal(t, b, again)
	})
}

func TestOmittedSettings(t *testing.T) {
	x := mat.NewDense(3, 1, []float64{14, 10, 18})
	for _, c := range []struct {
		text string
		x    mat.Matrix
		want basis.Basis
	}{
		{"polynomial", nil, basis.Polynomial(3)},
		{"gaussian", nil, basis.Gaussian(9, 0, 1, 0.125)},
		{"fourier(2)", nil, basis.Fourier(2, 1)},
		{"gaussian(5)", x, basis.Gaussian(5, 10, 18, 2)},
		{"sigmoid(3, min=0)", x, basis.Sigmoid(3, 0, 18, 9)},
		{"fourier", x, basis.Fourier(3, 16)},
		{"gaussian(2) + fourier", x.Slice(0, 1, 0, 1), basis.Concat(basis.Gaussian(2, 14, 14, 1), basis.Fourier(3, 1))},
	} {
		got, err := basis.Complete(c.text, c.x)
		require.NoError(t, err)
		assert.Equal(t, c.want, got, c.text)
	}
}

func TestTextErrors(t *testing.T) {
	for text, want := range map[string]string{
		"gausian":                     `did you mean "gaussian"`,
		"gaussian(widht=1)":           `did you mean "width"`,
		"polynomial(2.5)":             "whole number",
		"polynomial(2, bias=0)":       "true or false",
		"polynomial + 2*fourier":      "expected a basis",
		"gaussian(count=2000000000)":  "from 1 to 10000",
		"radial":                      "no centers",
		"radial(centers=[[1, 2], 3])": "1 coordinates, not 2",
		"radial(centers=[a])":         "plain number",
	} {
		_, err := basis.Parse(text)
		assert.ErrorContains(t, err, want, text)
	}
	_, err := basis.Complete("gaussian", mat.NewDense(2, 2, nil))
	require.ErrorIs(t, err, fault.ErrModel)
	_, err = basis.Complete("gaussian", mat.NewDense(1, 1, []float64{math.NaN()}))
	require.ErrorIs(t, err, fault.ErrData)
	_, err = basis.Format(basis.Concat(basis.Polynomial(0), negated))
	require.ErrorIs(t, err, fault.ErrUnsupported)
}

func FuzzParse(f *testing.F) {
	f.Add("gaussian(3, -1, 1, 0.5, bias=false) + radial(centers=[1, 2])")
	f.Add("polynomial(9999)")
	f.Fuzz(func(t *testing.T, text string) {
		b, err := basis.Parse(text)
		if err != nil {
			return
		}
		formatted, err := basis.Format(b)
		require.NoError(t, err)
		again, err := basis.Parse(formatted)
		require.NoError(t, err)
		assert.Equal(t, b, again)
	})
}

func TestBasesOfChosenColumns(t *testing.T) {
	for text, want := range map[string][]float64{
		"linear(columns=[2, 0])":                 {1, 7, 5},
		"onehot(column=1, levels=3)":             {0, 1, 0},
		"onehot(column=1, levels=2, slopes=[2])": {0, 0, 1, 7},
		"onehot(column=0, levels=2)":             {0, 0},
	} {
		b, err := basis.Parse(text)
		require.NoError(t, err)
		got := make([]float64, b.Len(3))
		b.Eval(got, []float64{5, 1, 7})
		assert.Equal(t, want, got, text)
		again, err := basis.Format(b)
		require.NoError(t, err)
		assert.Equal(t, text, again)
	}
	assert.ErrorContains(t, basis.Check(basis.Linear(0, 3), 3), "no column 3")
}
