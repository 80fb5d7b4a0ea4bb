package inducing

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

func TestChosenPointsAreNotSpentOnTheTails(t *testing.T) {
	const rows, count = 2000, 50
	x, random := points.New(rows, 5), rand.New(rand.NewPCG(1, 2))
	for d := range x.Dim {
		for i := range rows {
			x.Column(d)[i] = math.Exp(random.NormFloat64())
		}
	}
	p := solver.Problem{Kernel: kernels.Matern52(4), X: x, Y: points.New(rows, 1), Noise: 1, Memory: 1 << 30}
	unexplained := func(z points.Set) float64 {
		s, err := Solver{Points: z}.Solve(t.Context(), p)
		require.NoError(t, err)
		return s.Summary().Unexplained
	}
	priors, err := kernels.Diag(p.Kernel, x)
	require.NoError(t, err)
	_, greedy, err := linalg.PivotedCholesky(t.Context(), priors, func(dst []float64, j int) error {
		return tile.Cross(t.Context(), linalg.Wrap(1, rows, dst), solver.Tiled(p.Kernel), x.Slice(j, j+1), x)
	}, 0, count)
	require.NoError(t, err)
	chosen, err := Choose(t.Context(), p, count)
	require.NoError(t, err)
	assert.Less(t, unexplained(chosen), 0.75*unexplained(x.Pick(greedy)))
}
