package statespace

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/solver"
	"example.com/covary/internal/solver/dense"
	"example.com/covary/kernels"
)

// hourly returns a problem with seasons, a shift and a regressor, on hours of which three are missing.
func hourly(rows int) solver.Problem {
	rng := rand.New(rand.NewPCG(1, 2))
	x, y := points.New(rows, 2), points.New(rows, 2)
	for i := range rows {
		hour := i + i/100
		x.Column(0)[i], x.Column(1)[i] = 17000+float64(hour)/24, rng.NormFloat64()
		y.Column(0)[i], y.Column(1)[i] = math.Sin(float64(hour)/4)+rng.NormFloat64(), 1
	}
	inTime := func(k kernels.Kernel) kernels.Kernel { return kernels.Select([]int{0}, k) }
	kernel := kernels.Sum(
		kernels.Scale(0.01, inTime(kernels.Linear(17005))),
		kernels.Scale(2, inTime(kernels.Matern32(3))),
		kernels.Scale(4, inTime(kernels.After(17004.1, 0.3))),
		inTime(kernels.Product(kernels.Matern12(20), kernels.Seasonal(30, 1.5, 7))),
		kernels.Scale(3, kernels.Select([]int{1}, kernels.Linear(0.2))),
	)
	return solver.Problem{Kernel: kernel, X: x, Y: y, Noise: 0.3, Memory: 1 << 30}
}

func TestEvenStepsAgreeWithTheDenseSolver(t *testing.T) {
	p, mix := hourly(350), linalg.Wrap(2, 2, []float64{1, -0.3, 0, 0.7})
	results := func(s solver.Solver) (solver.Evaluation, [][]float64) {
		e, err := s.NewWorkspace().Solve(t.Context(), p, solver.Need{Gradient: true, Residuals: true})
		require.NoError(t, err)
		solved, err := e.Solved(t.Context())
		require.NoError(t, err)
		diagonal, _, err := e.InverseDiagonal(t.Context())
		require.NoError(t, err)
		summary, byRow := e.Summary(), make([]float64, p.X.Len)
		all := [][]float64{{summary.LogDet}, summary.Quadratic.Row(0), summary.Quadratic.Row(1), solved.Clone().Row(0), append([]float64{}, diagonal...)}
		gradient, err := e.Gradient(t.Context(), mix, byRow)
		require.NoError(t, err)
		return e, append(all, gradient, byRow)
	}
	e, got := results(Solver{})
	require.IsType(t, &even{}, e)
	_, want := results(dense.Solver{})
	for i := range want {
		assert.InDeltaSlice(t, want[i], got[i], 1e-7, "result %d", i)
	}
}

func TestSummandsAtTheRowsAgreeWithTheDenseSolver(t *testing.T) {
	p := hourly(300)
	quick, err := Solver{}.Solve(t.Context(), p)
	require.NoError(t, err)
	exact, err := dense.Solver{}.Solve(t.Context(), p)
	require.NoError(t, err)
	for summand := range kernels.Summands(p.Kernel) {
		q := solver.Query{X: p.X, Summand: summand}
		require.True(t, quick.(*solution).isOfSummandAtRows(q))
		got, err := quick.Predict(t.Context(), q)
		require.NoError(t, err)
		want, err := exact.Predict(t.Context(), q)
		require.NoError(t, err)
		for i := range p.X.Len {
			require.InDeltaSlice(t, want.Means.Row(i), got.Means.Row(i), 1e-8)
		}
	}
}
