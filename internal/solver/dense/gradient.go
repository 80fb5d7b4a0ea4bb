package dense

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

func (s *solution) Gradient(ctx context.Context, mix linalg.Matrix) ([]float64, error) {
	if err := allow(s.problem, 2); err != nil {
		return nil, err
	}
	factor := linalg.Borrow(s.factor.Rows, s.factor.Rows)
	defer factor.Release()
	if err := linalg.CopyLower(ctx, factor.Matrix, s.factor); err != nil {
		return nil, err
	}
	return s.gradientIn(ctx, mix, factor.Matrix)
}

// gradientIn returns ½ Σᵢⱼ Wᵢⱼ ∂Aᵢⱼ, with W = Σᵣ aᵣaᵣᵀ − A⁻¹ and aᵣ = A⁻¹Y·mixᵣ.
// It turns factor, which holds L, into A⁻¹; W itself exists only tile by tile.
func (s *solution) gradientIn(ctx context.Context, mix, factor linalg.Matrix) ([]float64, error) {
	p, a := s.problem, solver.Mixed(mix, s.solved())
	if err := linalg.Inverse(ctx, factor); err != nil {
		return nil, err
	}
	weights := func(dst []float64, i, j int) {
		vecmath.Scale(dst, factor.Row(i)[j:][:len(dst)], -1)
		for r := range a.Rows {
			vecmath.Axpy(dst, a.Row(r)[j:][:len(dst)], a.At(r, i))
		}
		if j+len(dst) > i {
			dst[i-j] *= 1 + s.summary.Jitter
		}
	}
	noise := len(kernels.Params(p.Kernel))
	grad := make([]float64, noise+1)
	var diagonal [1]float64
	for i := range p.X.Len {
		weights(diagonal[:], i, i)
		grad[noise] += diagonal[0] / 2
	}
	return grad, tile.AddLowerGradient(ctx, grad[:noise], solver.Tiled(p.Kernel), p.X, weights)
}

// NewWorkspace implements solver.Solver.
func (s Solver) NewWorkspace() solver.Workspace { return &workspace{solver: s} }

// workspace keeps the one N×N matrix that is A, then L, then A⁻¹.
type workspace struct {
	solver Solver
	matrix linalg.Matrix
}

func (w *workspace) Evaluate(ctx context.Context, p solver.Problem, mix func(solver.Summary) (linalg.Matrix, error),
) (_ solver.Summary, grad []float64, err error) {
	if w.matrix.Rows != p.X.Len {
		if w.matrix, err = allocate(p, 1); err != nil {
			return solver.Summary{}, nil, err
		}
	}
	s, err := w.solver.solveIn(ctx, p, w.matrix)
	if err != nil {
		return solver.Summary{}, nil, err
	}
	if mix == nil {
		return s.summary, nil, nil
	}
	rows, err := mix(s.summary)
	if err == nil {
		grad, err = s.gradientIn(ctx, rows, w.matrix)
	}
	return s.summary, grad, err
}
