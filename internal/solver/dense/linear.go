package dense

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// Linear implements solver.Solution.
func (s *solution) Linear() solver.Linear {
	return solver.Conditioner{Kernel: s.problem.Kernel, Anchors: s.problem.X, Columns: s.problem.Y.Dim, Condition: s.condition}
}

// condition is solver.Conditioner.Condition for covariances with the data.
// Without variances it skips the solve, and with them it leaves cross·L⁻ᵀ in cross.
func (s *solution) condition(ctx context.Context, cross, means linalg.Matrix, variances []float64) error {
	solved := s.solved()
	for i := range cross.Rows {
		for c := range solved.Rows {
			means.Set(i, c, vecmath.Dot(cross.Row(i), solved.Row(c)))
		}
	}
	if variances == nil {
		return nil
	}
	if err := linalg.SolveRows(ctx, s.factor, cross); err != nil {
		return err
	}
	for i := range cross.Rows {
		variances[i] -= vecmath.Dot(cross.Row(i), cross.Row(i))
	}
	return nil
}
