package gp_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/covary/gp"
	"example.com/covary/internal/reference"
	"example.com/covary/kernels"
)

func TestInducingMatchesReference(t *testing.T) {
	var checked int
	for _, c := range reference.Load[regressionCase](t, "regression.json") {
		if c.Inducing != nil {
			checked++
			t.Run(c.Name, func(t *testing.T) { c.check(t, gp.Inducing{Points: c.Inducing.Matrix()}) })
		}
	}
	assert.Equal(t, 2, checked)
}

func TestInducingOnEveryRowEqualsDense(t *testing.T) {
	for _, text := range []string{"2*matern32(length=[0.5, 1]) + 0.3*rbf(length=0.4)", "matern12 + 3*linear + 5", "0*rbf"} {
		for _, errorBars := range []bool{false, true} {
			d := waves(260, 2, 1)
			for i := 0; errorBars && i < len(d.Y); i++ {
				d.NoiseVar = append(d.NoiseVar, 0.01*float64(i%5))
			}
			m := gp.Model{Kernel: parse(t, text), Noise: gp.NoiseVariance(0.02), Trend: gp.ConstantTrend()}
			got := condition(t, withSolver(m, gp.Inducing{Points: d.X}), d)
			sameResults(t, condition(t, m, d), got, waves(9, 2, 2).X, 1e-9)
			assert.Less(t, got.Evidence().Unexplained, 1e-12)
		}
	}
}

func TestInducingBoundsTheEvidence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed, columns := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, 3).Draw(t, "columns")
		rng := rand.New(rand.NewPCG(seed, 0))
		length := logUniform(rng, 0.1, 100)
		k := rapid.SampledFrom([]kernels.Kernel{
			kernels.RBF(length), kernels.Matern12(length), kernels.Matern52(length), kernels.Linear(), kernels.Polynomial(2, 1),
			kernels.Sum(kernels.Periodic(1, length), kernels.Constant(100)),
		}).Draw(t, "kernel")
		m := gp.Model{Kernel: k, Noise: gp.NoiseVariance(logUniform(rng, 1e-3, 1))}
		m.Trend = trends[rapid.SampledFrom([]string{"none", "constant", "linear"}).Draw(t, "trend")]
		d, z := waves(60, columns, seed), waves(rapid.IntRange(1, 80).Draw(t, "points"), columns, seed+1).X
		exact, bound := condition(t, m, d).Evidence(), condition(t, withSolver(m, gp.Inducing{Points: z}), d).Evidence()
		rounding := 1e-8 * (60 + math.Abs(exact.Log))
		require.LessOrEqual(t, bound.Log, exact.Log+rounding)

		var near, both mat.Dense
		offset := logUniform(rng, 1e-15, 1e-2)
		near.Apply(func(_, _ int, v float64) float64 { return v + offset*rng.Float64() }, z)
		both.Stack(z, &near)
		doubled := condition(t, withSolver(m, gp.Inducing{Points: &both}), d).Evidence()
		require.LessOrEqual(t, doubled.Log, exact.Log+rounding)
		require.GreaterOrEqual(t, doubled.Log, bound.Log-1e-3*(1+exact.Log-bound.Log))
	})
}
