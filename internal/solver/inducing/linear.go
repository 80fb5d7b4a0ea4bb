package inducing

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// Linear implements solver.Solution.
func (s *solution) Linear() solver.Linear {
	return solver.Conditioner{Kernel: s.problem.Kernel, Anchors: s.z, Columns: s.weights.Rows, Condition: s.condition}
}

// condition is solver.Conditioner.Condition for covariances with the inducing
// points. Whitened, they are features v, which Predict explains.
func (s *solution) condition(ctx context.Context, v, means linalg.Matrix, variances []float64) error {
	if err := s.whiten(ctx, v, s.z.Len); err != nil {
		return err
	}
	for i := range v.Rows {
		for c := range s.weights.Rows {
			means.Set(i, c, vecmath.Dot(v.Row(i), s.weights.Row(c)))
		}
	}
	addSquares(variances, -1, v)
	err := linalg.SolveRows(ctx, s.inner, v)
	addSquares(variances, 1, v)
	return err
}
