package gp_test

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/testkit/reference"
	"example.com/covary/kernels"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(t require.TestingT, text string) kernels.Kernel {
	k, err := kernels.Parse(text)
	require.NoError(t, err)
	return k
}

func condition(t require.TestingT, m gp.Model, d gp.Data) *gp.Posterior {
	p, err := m.Condition(context.Background(), d)
	require.NoError(t, err)
	return p
}

func valuesOf(m gp.Model) (values []float64) {
	for _, p := range m.Params() {
		values = append(values, p.Value)
	}
	return values
}

// waves returns n noisy, positive observations with inputs in [0, 3).
func waves(n, columns int, seed uint64) gp.Data {
	rng := rand.New(rand.NewPCG(seed, 1))
	x, y := mat.NewDense(n, columns, nil), make([]float64, n)
	x.Apply(func(int, int, float64) float64 { return 3 * rng.Float64() }, x)
	for i := range y {
		y[i] = 3 + math.Sin(2*mat.Sum(x.RowView(i))) + 0.1*rng.NormFloat64()
	}
	return gp.Data{X: x, Y: y}
}

// rows returns the rows of d from index from up to to.
func rows(d gp.Data, from, to int) gp.Data {
	indices := make([]int, to-from)
	for i := range indices {
		indices[i] = from + i
	}
	return must(d.Rows(indices))
}

// samePredictions asserts that two predictors agree at x.
func samePredictions(t require.TestingT, want, got gp.Predictor, x mat.Matrix, tolerance float64) {
	a, b := must(want.Predict(context.Background(), x)), must(got.Predict(context.Background(), x))
	reference.Match(t, "mean", a.Mean, b.Mean, tolerance)
	reference.Match(t, "latent variance", a.LatentVar, b.LatentVar, tolerance)
	reference.Match(t, "observed variance", a.ObservedVar, b.ObservedVar, tolerance)
}
