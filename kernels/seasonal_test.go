package kernels_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/kernels"
)

func TestSeasonalIsItsSumOfCosines(t *testing.T) {
	x := mat.NewDense(5, 1, []float64{-3.3, 0, 0.5, 7, 19001.25})
	got, err := kernels.Gram(kernels.Seasonal(3, 1, 6), x)
	require.NoError(t, err)
	want, err := kernels.Gram(kernels.Sum(
		kernels.Scale(6.0/11, kernels.Cosine(6)), kernels.Scale(3.0/11, kernels.Cosine(3)), kernels.Scale(2.0/11, kernels.Cosine(2))), x)
	require.NoError(t, err)
	assert.True(t, mat.EqualApprox(got, want, 1e-14))

	assert.ErrorContains(t, kernels.Check(kernels.Seasonal(3, 1, 6), mat.NewDense(1, 2, nil)), "seasonal takes one input column")
	assert.ErrorContains(t, kernels.Check(kernels.Seasonal(0, 1, 6), nil), "a whole number from 1 to 1000")
}
