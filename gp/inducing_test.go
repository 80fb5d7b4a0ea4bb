package gp_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/covary/gp"
	"example.com/covary/internal/testkit/reference"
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

func TestInducingGradientMatchesDifferences(t *testing.T) {
	d := waves(3000, 2, 1)
	var repeated mat.Dense
	z := waves(40, 2, 2).X.(*mat.Dense)
	repeated.Apply(func(_, _ int, v float64) float64 { return v + 1e-6 }, z)
	var withDuplicates mat.Dense
	withDuplicates.Stack(z, &repeated)
	for _, points := range []mat.Matrix{z, &withDuplicates} {
		for _, text := range []string{"2*rbf(length=[0.4, 0.6])", "2*matern32 + 0.1*linear"} {
			m := gp.Model{Kernel: parse(t, text), Noise: gp.NoiseVariance(0.02), Trend: gp.LinearTrend(), Solver: gp.Inducing{Points: points}}
			e, values := must(m.Evaluator(t.Context(), d)), valuesOf(m)
			_, grad, err := e.Gradient(t.Context(), values)
			require.NoError(t, err)
			byLogarithms := fd.Gradient(nil, func(steps []float64) float64 {
				moved := slices.Clone(values)
				for i, step := range steps {
					moved[i] *= math.Exp(step)
				}
				return must(e.Evidence(t.Context(), moved)).Log
			}, make([]float64, len(values)), &fd.Settings{Formula: fd.Central, Step: 3e-4})
			reference.Match(t, text, byLogarithms, floats.MulTo(grad, grad, values), 1e-5)
		}
	}
}

func TestMorePointsThanTheKernelNeedsGiveTheExactAnswer(t *testing.T) {
	d, x := waves(400, 2, 1), waves(9, 2, 2).X
	for _, length := range []float64{1.2, 30} {
		m := gp.Model{Kernel: kernels.Scale(2, kernels.RBF(length)), Noise: gp.NoiseVariance(0.02), Trend: gp.ConstantTrend()}
		sameResults(t, condition(t, m, d), condition(t, withSolver(m, gp.Inducing{Count: 300}), d), x, 1e-6)
	}
}

func TestUnexplainedIsTheShareThatThePointsMiss(t *testing.T) {
	d, z, k := waves(50, 2, 1), waves(9, 2, 2).X, parse(t, "3*matern52")
	var solved, explained mat.Dense
	cross := must(kernels.Cross(k, z, d.X))
	require.NoError(t, solved.Solve(must(kernels.Gram(k, z)), cross))
	explained.MulElem(cross, &solved)
	for _, d.NoiseVar = range [][]float64{nil, d.Y} {
		e := condition(t, gp.Model{Kernel: k, Noise: gp.NoiseVariance(0.1), Solver: gp.Inducing{Points: z}}, d).Evidence()
		assert.InDelta(t, 1-mat.Sum(&explained)/(3*50), e.Unexplained, 1e-13)
	}
}

func TestChosenPointsCoverTheData(t *testing.T) {
	d := signal(6000, 0, 0.1)
	for _, length := range []float64{0.01, 20, 1e5} {
		p := condition(t, gp.Model{Kernel: kernels.RBF(length), Noise: gp.NoiseVariance(0.01), Solver: gp.Inducing{Count: 50}}, d)
		chosen := mat.Col(nil, 0, p.Solver().(gp.Inducing).Points)
		require.Len(t, chosen, 50)
		edges := slices.Sorted(slices.Values(append(chosen, 0, 600)))
		for i := 1; i < len(edges); i++ {
			assert.Less(t, edges[i]-edges[i-1], 2.5*600/50, "length %v", length)
		}
	}
	few := gp.Series([]float64{1, 2, 1, 2, 3}, make([]float64, 5))
	p := condition(t, gp.Model{Kernel: kernels.RBF(), Noise: gp.NoiseVariance(0.01), Solver: gp.Inducing{}}, few)
	assert.ElementsMatch(t, []float64{1, 2, 3}, mat.Col(nil, 0, p.Solver().(gp.Inducing).Points))
}

func TestInducingUpdateKeepsGivenPoints(t *testing.T) {
	d, x := waves(400, 2, 1), waves(6, 2, 2).X
	m := gp.Model{Kernel: parse(t, "rbf"), Noise: gp.NoiseVariance(0.01), Trend: gp.ConstantTrend(), Solver: gp.Inducing{Count: 20}}
	m.Solver = gp.Inducing{Points: condition(t, m, rows(d, 0, 100)).Solver().(gp.Inducing).Points}
	p := condition(t, m, rows(d, 0, 100))
	for _, cut := range [][2]int{{100, 101}, {101, 300}, {300, 400}} {
		more := rows(d, cut[0], cut[1])
		if cut[0] == 300 {
			more.NoiseVar = more.Y
		}
		p = must(p.Update(t.Context(), more))
		sameResults(t, condition(t, m, p.Data()), p, x, 1e-9)
	}
}

func TestInducingPointsAreCopied(t *testing.T) {
	z, d := mat.NewDense(3, 1, []float64{0, 1, 2}), waves(20, 1, 1)
	p := condition(t, gp.Model{Kernel: kernels.RBF(), Noise: gp.NoiseVariance(0.01), Solver: gp.Inducing{Points: z}}, d)
	z.Zero()
	p.Solver().(gp.Inducing).Points.(*mat.Dense).Zero()
	for _, solver := range []gp.Solver{p.Solver(), p.Model().Solver} {
		assert.Equal(t, []float64{0, 1, 2}, mat.Col(nil, 0, solver.(gp.Inducing).Points))
	}
}

func TestInducingRefusesAnInvalidKernel(t *testing.T) {
	growing := kernels.Func(func(x, y []float64) float64 { return 1 + math.Abs(x[0]-y[0]) })
	_, err := gp.Model{Kernel: growing, Noise: gp.NoiseVariance(0.1), Solver: gp.Inducing{Count: 4}}.Condition(t.Context(), waves(20, 1, 1))
	assert.ErrorIs(t, err, gp.ErrNotPositiveDefinite)
}
