package dense

import (
	"context"
	"errors"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// jitters are the fractions of itself by which the diagonal is raised, in turn.
// Rounding never needs more than the last, so what fails then is not a covariance.
var jitters = [...]float64{0, 1e-10, 1e-8, 1e-6}

// filler stores the lower triangle of k(X, X) in a.
type filler func(ctx context.Context, a linalg.Matrix, p solver.Problem) error

func evaluateKernel(ctx context.Context, a linalg.Matrix, p solver.Problem) error {
	return tile.Lower(ctx, a, solver.Tiled(p.Kernel), p.X)
}

// factorise stores the Cholesky factor of A in a, and returns the jitter it took.
func (s Solver) factorise(ctx context.Context, p solver.Problem, a linalg.Matrix, fill filler) (jitter float64, err error) {
	var pivot *linalg.PivotError
	for _, jitter = range jitters {
		if err := fill(ctx, a, p); err != nil {
			return 0, err
		}
		if err := addNoise(a, p, 0, jitter); err != nil {
			return 0, err
		}
		if err := linalg.Cholesky(ctx, a); !errors.As(err, &pivot) {
			return jitter, err
		}
		if s.NoJitter {
			return 0, fault.InRows(fault.ErrNotPositiveDefinite, "%v is, to rounding, determined by the rows before it, "+
				"or the kernel is not positive semi-definite; add noise or allow jitter", fault.Row(pivot.Row))
		}
	}
	return 0, diagnose(ctx, p, a, pivot.Row)
}

// addNoise turns the rows of k(X, X) from the given one on into those of A.
func addNoise(a linalg.Matrix, p solver.Problem, from int, jitter float64) error {
	for i := from; i < a.Rows; i++ {
		row := a.Row(i)
		if p.NoiseCov.Rows > 0 {
			vecmath.Add(row[:i], row[:i], p.NoiseCov.Row(i)[:i])
		}
		row[i] = (row[i] + p.NoiseAt(i)) * (1 + jitter)
		if row[i] == 0 {
			return fault.InRows(fault.ErrNotPositiveDefinite, "%v has no variance, from the kernel or from noise; add noise", fault.Row(i))
		}
	}
	return nil
}

// diagnose says why no jitter helped, using a as scratch space.
func diagnose(ctx context.Context, p solver.Problem, a linalg.Matrix, row int) error {
	values := a.View(0, 0, 1, row+1)
	if err := tile.Cross(ctx, values, solver.Tiled(p.Kernel), p.X.Slice(row, row+1), p.X.Slice(0, row+1)); err != nil {
		return err
	}
	if j := points.FirstNotFinite(values.Row(0)); j >= 0 {
		return fault.InRows(fault.ErrModel, "the kernel is %v between %v; check its parameters and the size of x",
			values.At(0, j), fault.Pair{j, row})
	}
	culprit := "the kernel"
	if p.NoiseCov.Rows > 0 {
		culprit = "the kernel or the noise covariance"
	}
	return fault.InRows(fault.ErrNotPositiveDefinite, "%s is not positive semi-definite on the rows up to %v, by more than "+
		"rounding explains; check a custom kernel with kerneltest", culprit, fault.Row(row))
}

// Extend borders the factor with the new rows, in O(N²) time for each.
func (s *solution) Extend(ctx context.Context, p solver.Problem) (solver.Solution, error) {
	factor, err := s.copyFactor(ctx, p)
	if err != nil {
		return nil, err
	}
	var pivot *linalg.PivotError
	if err := s.border(ctx, p, factor); errors.As(err, &pivot) {
		return s.solver.solveIn(ctx, p, factor, evaluateKernel)
	} else if err != nil {
		return nil, err
	}
	return s.solver.newSolution(ctx, p, factor, s.summary.Jitter)
}

func (s *solution) border(ctx context.Context, p solver.Problem, factor linalg.Matrix) error {
	old, n := s.factor.Rows, factor.Rows
	side, corner := factor.View(old, 0, n-old, old), factor.View(old, old, n-old, n-old)
	if err := tile.Cross(ctx, factor.View(old, 0, n-old, n), solver.Tiled(p.Kernel), p.X.Slice(old, n), p.X); err != nil {
		return err
	}
	if err := addNoise(factor, p, old, s.summary.Jitter); err != nil {
		return err
	}
	diagonal := make([]float64, corner.Rows)
	for i := range diagonal {
		diagonal[i] = corner.At(i, i)
	}
	if err := linalg.SolveRows(ctx, s.factor, side); err != nil {
		return err
	}
	if err := linalg.RankUpdate(ctx, corner, -1, side, linalg.Plain); err != nil {
		return err
	}
	if err := linalg.Cholesky(ctx, corner); err != nil {
		return err
	}
	// Cholesky judged the pivots against the corner alone; judge them against A.
	for i, entry := range diagonal {
		root := corner.At(i, i)
		if !(root*root > linalg.PivotFloor(n, entry)) {
			return &linalg.PivotError{Row: old + i}
		}
	}
	return nil
}
