package inducing

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// eachRows calls visit, in parallel, with the features of each block of the
// problem's own rows. It may overwrite them.
func (s *solution) eachRows(ctx context.Context, visit func(ctx context.Context, from int, v linalg.Matrix) error) error {
	return eachBlockInParallel(ctx, s.problem.X.Len, func(ctx context.Context, from, to int) error {
		v := linalg.Borrow(to-from, s.z.Len)
		defer v.Release()
		if err := s.fillRows(ctx, v.Matrix, s.problem.X, from, s.z.Len); err != nil {
			return err
		}
		return visit(ctx, from, v.Matrix)
	})
}

// Solved returns D⁻¹·(Y − V·μ).
func (s *solution) Solved(ctx context.Context) (linalg.Matrix, error) {
	p := &s.problem
	solved := linalg.New(p.Y.Dim, p.Y.Len)
	return solved, s.eachRows(ctx, func(_ context.Context, from int, v linalg.Matrix) error {
		for i := range v.Rows {
			for c := range p.Y.Dim {
				solved.Set(c, from+i, (p.Y.At(from+i, c)-vecmath.Dot(v.Row(i), s.weights.Row(c)))/p.NoiseAt(from+i))
			}
		}
		return nil
	})
}

// InverseDiagonal returns (1 − v·B⁻¹·v/D)/D.
func (s *solution) InverseDiagonal(ctx context.Context) (diagonal, missing []float64, err error) {
	p := &s.problem
	missing, err = kernels.Diag(p.Kernel, p.X)
	if err != nil {
		return nil, nil, err
	}
	diagonal = make([]float64, p.X.Len)
	return diagonal, missing, s.eachRows(ctx, func(ctx context.Context, from int, v linalg.Matrix) error {
		addSquares(missing[from:], -1, v)
		err := linalg.SolveRows(ctx, s.inner, v)
		addSquares(diagonal[from:], 1, v)
		for i := from; i < from+v.Rows; i++ {
			noise := p.NoiseAt(i)
			diagonal[i] = solver.CapPrecision((1-diagonal[i]/noise)/noise, noise)
			missing[i] = max(0, missing[i])
		}
		return err
	})
}

// Weights returns v·B⁻¹·Vᵀ·D⁻¹ for the features v of x.
func (s *solution) Weights(ctx context.Context, x points.Set) (linalg.Matrix, error) {
	p := &s.problem
	weights, left := linalg.New(x.Len, p.X.Len), linalg.New(x.Len, s.z.Len)
	if err := s.at(ctx, left, s.kernel, x); err != nil {
		return weights, err
	}
	if err := linalg.SolveRows(ctx, s.inner, left); err != nil {
		return weights, err
	}
	if err := linalg.SolveRowsTransposed(ctx, s.inner, left); err != nil {
		return weights, err
	}
	return weights, s.eachRows(ctx, func(ctx context.Context, from int, v linalg.Matrix) error {
		for i := range v.Rows {
			vecmath.Scale(v.Row(i), v.Row(i), 1/p.NoiseAt(from+i))
		}
		return linalg.MulAdd(ctx, weights.View(0, from, x.Len, v.Rows), 1, left, linalg.Plain, v, linalg.Transposed)
	})
}
